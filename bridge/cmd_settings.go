package bridge

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

func (c *commands) status(args wire.StatusArgs) (job[wire.Status], error) {
	return func(ctx context.Context) (_ wire.Status, err error) {
		now := c.app.Status()
		result := wire.StatusOf(now)
		if args.Runtime {
			result.Runtime = measureRuntime()
		}
		if args.Show || c.client.HidesResults {
			err = c.presenter.ShowStatus(ctx, now)
		}
		return result, err
	}, nil
}

// measureRuntime collects garbage first, so it runs only on request.
func measureRuntime() *wire.Runtime {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return &wire.Runtime{Goroutines: runtime.NumGoroutine(), HeapBytes: stats.HeapAlloc}
}

func (c *commands) model(args wire.ModelArgs) (job[*wire.Model], error) {
	return func(ctx context.Context) (*wire.Model, error) {
		if args.Ref == "" {
			return nil, c.app.OfferModels(ctx)
		}
		ref, err := c.app.ChooseModel(ctx, args.Ref)
		return &wire.Model{Ref: ref}, err
	}, nil
}

func (c *commands) setKey(args wire.SetKeyArgs) (job[wire.Null], error) {
	return ready[wire.Null](nil), c.app.SetKey(args.Provider, args.Address, args.Key)
}

func (c *commands) completion(args wire.CompletionArgs) (job[wire.Completion], error) {
	if !slices.Contains([]wire.Trigger{"", wire.TriggerAuto, wire.TriggerManual, wire.TriggerOff}, args.Trigger) {
		return nil, client.InvalidParams("trigger is auto, manual or off")
	}
	return func(context.Context) (wire.Completion, error) {
		now, err := c.app.SetTrigger(string(args.Trigger))
		return wire.CompletionOf(now), err
	}, nil
}

func (c *commands) lastRequest(wire.NoArgs) (job[wire.LastRequestResult], error) {
	return func(ctx context.Context) (wire.LastRequestResult, error) {
		sent, ok := c.app.Models.Last()
		if !ok {
			return wire.LastRequestResult{}, errors.New("no request has been sent to a model yet")
		}
		u, err := c.presenter.ShowRequest(ctx, sent)
		return wire.LastRequestResult{Time: sent.Time, Purpose: sent.Purpose, Model: sent.Model, Request: sent.Request, URI: u}, err
	}, nil
}
