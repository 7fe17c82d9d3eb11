package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// askWindowAt is the size of the messages, in bytes, from which a window that the
// config doesn't give is worth a request for the server's list of models.
const askWindowAt = 6 << 10

var errNearlyFull = fmt.Errorf("%w: the conversation must be summarised first", inference.ErrWithdrawn)

func overflowed(err error) bool { return inference.Classify(err).Cause == providers.CauseTooLong }

// stepWithinWindow is [dialogue.step], after a summary if the window of the model
// that answers is nearly full, or once its server says that it has overflowed.
func (d *dialogue) stepWithinWindow(ctx context.Context) (*inference.Result, error) {
	routed := host.InferenceRequest.Heard(d.gen) // Then the model is known only once the call has begun.
	if model, err := d.Models.Model(d.gen, d.model); err == nil && !routed && d.nearlyFull(ctx, model) {
		d.compact(ctx, model.Window())
	}
	result, err := d.step(ctx, routed)
	if errors.Is(err, errNearlyFull) {
		d.compact(ctx, d.window())
		result, err = d.step(ctx, false)
	}
	if !overflowed(err) {
		return result, err
	}
	room := d.estimate() / 2
	if window := d.window(); window > 0 {
		room = min(room, window)
	}
	summarised := d.compact(ctx, room)
	if !summarised {
		return nil, err
	}
	return d.step(ctx, false)
}

// nearlyFull reports whether a summary is due for a model, and can be made.
func (d *dialogue) nearlyFull(ctx context.Context, model *inference.Model) bool {
	window := model.Window()
	if window == 0 && inference.SizeOf(d.messages...) >= askWindowAt {
		window = model.FindWindow(ctx)
	}
	return window > 0 && float64(d.estimate()) >= compactAt*float64(window) && d.foldable() != nil
}

// window is the context window of the model that was last called, or 0.
func (d *dialogue) window() int {
	if d.called == nil {
		return 0
	}
	return d.called.Window()
}
