package host

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	codeBusy     = -32099 // the peer has too many requests under way
	busyPause    = 10 * time.Millisecond
	envelopeRoom = 256 // what a frame needs beyond its params
)

var (
	errTimeout = errors.New("it timed out")
	// ErrTooLarge is the failure of a payload that no sidecar can take.
	ErrTooLarge = fmt.Errorf("the data is larger than the %d MiB that a plugin can be sent", extension.MaxFrameBytes>>20)
)

// lostError is a call's failure because the run went down. The supervisor has
// reported that already.
type lostError struct{ error }

func (e lostError) Unwrap() error { return e.error }

// call sends a request and decodes its result, if result is not nil.
func (r *run) call(ctx context.Context, limit time.Duration, method string, params, result any) error {
	body, err := jsonx.Marshal(params)
	if err != nil {
		return err
	}
	raw, err := r.callRaw(ctx, limit, method, body)
	if err != nil || result == nil {
		return err
	}
	if err := r.decode(raw, result); err != nil {
		return fmt.Errorf("its answer is malformed: %w", err)
	}
	return nil
}

// callRaw sends encoded params. A limit above 0 bounds the wait, not counting
// the time that the user takes to answer the sidecar's questions.
func (r *run) callRaw(ctx context.Context, limit time.Duration, method string, params []byte) ([]byte, error) {
	if len(params) > extension.MaxFrameBytes-envelopeRoom {
		return nil, ErrTooLarge
	}
	defer r.work.track(ctx)()
	timed, stop := r.withLimit(ctx, limit)
	defer stop()
	for {
		var raw jsonrpc2.RawMessage
		_, err := r.conn.Call(timed, method, jsonrpc2.RawMessage(params), &raw)
		answer, answered := errors.AsType[*jsonrpc2.Error](err)
		switch {
		case err == nil:
			return raw, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case timed.Err() != nil:
			return nil, fmt.Errorf("%w after %v", errTimeout, limit)
		case r.ctx.Err() != nil && (!answered || answer.Code == codeBusy): // An error that it sent before it ended is reported below.
			<-r.gone
			return nil, lostError{r.cause}
		case answered && answer.Code == codeBusy && limit > 0:
			// Reasonix's SDK answers "busy", without running the call, during a burst of events.
			waitFor(timed.Done(), busyPause)
		default:
			return nil, fmt.Errorf("it answered with an error: %s", display.Clip(redact.Text(err.Error()), maxLogLine))
		}
	}
}

func (r *run) withLimit(parent context.Context, limit time.Duration) (context.Context, func()) {
	if limit <= 0 {
		return parent, func() {}
	}
	ctx, cancel := context.WithCancel(parent)
	deadline := r.work.clock() + limit
	var timer atomic.Pointer[time.Timer]
	var check func()
	check = func() {
		if left := deadline - r.work.clock(); left > 0 && ctx.Err() == nil {
			timer.Store(time.AfterFunc(max(left, busyPause), check))
		} else {
			cancel()
		}
	}
	timer.CompareAndSwap(nil, time.AfterFunc(limit, check))
	return ctx, func() {
		cancel()
		timer.Load().Stop()
	}
}

// notify queues a notification. It fails only on a run that is going down.
func (r *run) notify(method string, params []byte) {
	_ = r.conn.Notify(context.Background(), method, jsonrpc2.RawMessage(params))
}
