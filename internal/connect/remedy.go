package connect

import (
	"context"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// The labels of the ways on from a failed step.
const (
	tryAgain     = "Try again"
	enterKey     = "Enter a key"
	otherAddress = "Change the address"
	otherModel   = "Choose another model"
	typeName     = "Type a model's name"
	saveAnyway   = "Save it anyway"
)

// A remedy is one way on from a failed step.
type remedy struct {
	label string
	next  step
}

// offerAfterCall offers the ways on from a failed call to the server, the likeliest first.
func (f *flow) offerAfterCall(ctx context.Context, title string, cause error, again step, more ...remedy) (step, error) {
	remedies := []remedy{{tryAgain, again}, {enterKey, f.askKey}}
	if kind := providers.CauseOf(cause); kind == providers.CauseNoKey || kind == providers.CauseKeyRefused {
		slices.Reverse(remedies)
	}
	if f.hasAddressStep() {
		remedies = append(remedies, remedy{otherAddress, f.askAddress})
	}
	return f.offer(ctx, title, cause, append(remedies, more...)...)
}

func (f *flow) offer(ctx context.Context, title string, cause error, remedies ...remedy) (step, error) {
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var labels []string
	for _, r := range remedies {
		labels = append(labels, r.label)
	}
	i, err := f.Dialog.Pick(ctx, title, display.Line(redact.Known(cause.Error()), display.MaxMessage), append(labels, "Give up")...)
	if err != nil {
		return nil, err
	}
	if i == len(remedies) {
		return nil, ui.ErrDismissed
	}
	return remedies[i].next, nil
}
