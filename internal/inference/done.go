package inference

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// ErrWithdrawn is wrapped by the error with which a caller gives up a routed call, to make another.
var ErrWithdrawn = errors.New("the request was withdrawn")

// record is what plugins are told of one call. It fills in as the call goes on.
type record struct {
	extension.InferenceDonePayload
	began time.Time
}

func newRecord(call Call) *record {
	return &record{extension.InferenceDonePayload{Purpose: call.Purpose, Model: call.Model, Plugin: call.Plugin}, time.Now()}
}

// identify gives the call its id and its sources, when a plugin is first to hear of it.
func (r *record) identify(ctx context.Context) {
	if r.CallID != "" {
		return
	}
	r.CallID, r.Sources = rand.Text(), sources.Of(ctx)
	if r.Plugin != "" && len(r.Sources) == 0 {
		r.Sources = []extension.Source{{Via: extension.ViaUnknown}}
	}
}

// route fires InferenceRequest.
func (r *record) route(ctx context.Context, g *host.Generation, request *extension.InferenceRequestPayload) (err error) {
	if host.InferenceRequest.Heard(g) {
		r.identify(ctx)
		request.CallID, request.Sources = r.CallID, r.Sources
		_, err = host.InferenceRequest.Fire(ctx, g, request)
	}
	r.Model = request.Model
	return err
}

// used notes what the call used, before a plugin can replace that.
func (r *record) used(result *Result) {
	r.Usage, r.Estimated, r.Cost = *result.Usage, result.Used.Estimated > 0, result.Used.Cost
}

// announce sends InferenceDone for a call that ended with err.
func (r *record) announce(ctx context.Context, g *host.Generation, err error) {
	if !host.InferenceDone.Heard(g) {
		return
	}
	r.identify(ctx)
	r.Millis = time.Since(r.began).Milliseconds()
	switch blocked, byPlugin := errors.AsType[*host.Blocked](err); {
	case err == nil:
		r.Outcome = extension.OutcomeDone
	case byPlugin:
		r.Outcome, r.BlockedBy = extension.OutcomeBlocked, blocked.Plugin
	case errors.Is(err, ErrBudget):
		r.Outcome = extension.OutcomeBlocked
	case errors.Is(ctx.Err(), context.Canceled) || errors.Is(err, ErrWithdrawn):
		r.Outcome = extension.OutcomeStopped
	default:
		r.Outcome = extension.OutcomeFailed
	}
	_, _ = host.InferenceDone.Fire(ctx, g, &r.InferenceDonePayload) // Only an event.
}
