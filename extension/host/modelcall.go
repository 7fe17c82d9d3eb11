package host

import (
	"context"
	"slices"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// ModelCall is the circumstances of a sidecar's call to the user's model.
type ModelCall struct {
	// InAction says that it came while the sidecar worked on an action or a form of the user's.
	InAction bool
	// Hears says that the sidecar is told of model calls, so that one may set off the next.
	Hears bool
	// Stop ends the call.
	Stop func()
	// Asking stops the sidecar's clocks while the user is asked something, until end is called.
	Asking func(context.Context) (_ context.Context, end func())
}

// modelCalls holds the one model call that a run may have under way.
type modelCalls struct {
	mu      sync.Mutex
	actions int    // of the user's, that the run has yet to answer
	stop    func() // nil while there is no call
	byUser  bool
}

// beginAction records an action of the user's until end is called. If they have
// stopped it by then, a model call that can belong to no other action stops too.
func (m *modelCalls) beginAction(ctx context.Context) (end func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.actions++
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.actions--
		if m.stop != nil && m.byUser && m.actions == 0 && ctx.Err() != nil {
			m.stop()
		}
	}
}

func (m *modelCalls) inAction() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.actions > 0
}

func (m *modelCalls) cancel() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil {
		m.stop()
	}
}

// beginModelCall runs on the reader, so a call that is sent before an action's answer belongs to that action.
func (r *run) beginModelCall() (ctx context.Context, call ModelCall, end func(), err error) {
	m := &r.modelCalls
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil {
		return nil, call, nil, extension.ReasonBusy.Errorf("plugin %s is busy with a model call; it may make one at a time", r.name)
	}
	ctx, stop := context.WithCancel(r.ctx)
	m.stop, m.byUser = stop, m.actions > 0
	call = ModelCall{InAction: m.byUser, Hears: r.snapshot().offer.hearsModelCalls(), Stop: stop, Asking: r.work.beginQuestion}
	return ctx, call, func() {
		stop()
		m.mu.Lock()
		defer m.mu.Unlock()
		m.stop = nil
	}, nil
}

// hearsModelCalls reports whether a plugin's model call can reach this sidecar.
func (o offer) hearsModelCalls() bool {
	points := []string{extension.PointResourceLoad, extension.PointInferenceRequest, extension.PointProviderRequest,
		extension.PointProviderResponse, extension.PointInferenceDone}
	return slices.ContainsFunc(points, o.listens) || len(o.models) > 0 ||
		slices.Contains(o.slots, extension.SlotProviderRequest) || slices.Contains(o.slots, extension.SlotProviderResponse)
}
