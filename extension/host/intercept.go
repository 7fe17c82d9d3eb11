package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// timeoutLimit is how many intercepts in a row may time out before the sidecar
// is restarted.
const timeoutLimit = 3

// callIntercept asks this run for its ruling on one payload.
func (r *run) callIntercept(ctx context.Context, point string, p *payload, limit time.Duration) (*extension.InterceptResult, error) {
	if point == extension.PointUINotify {
		r.notifying.Add(1)
		defer r.notifying.Add(-1)
	}
	r.content.hold(p)
	defer r.content.release(p)
	seq := r.seq.Add(1)
	head := fmt.Appendf(nil, `{"event":"%s","seq":%d,"timeoutMillis":%d`, point, seq, limit.Milliseconds())
	began, streak := time.Now(), r.timeouts.Load()
	raw, err := r.callRaw(ctx, limit, extension.MethodIntercept, p.closeParams(head))
	if err != nil && (ctx.Err() != nil || errors.Is(err, errTimeout)) && r.takesCancel() {
		r.notify(extension.MethodInterceptCancel, fmt.Appendf(nil, `{"seq":%d}`, seq))
	}

	var ruling extension.InterceptResult
	if err == nil {
		r.timeouts.Store(0)
		err = r.decodeRuling(raw, &ruling)
	} else if errors.Is(err, errTimeout) {
		// Calls that overlap count once: they met the same stall.
		counted := r.timeouts.CompareAndSwap(streak, streak+1)
		if counted && streak+1 >= timeoutLimit {
			r.end(fmt.Errorf("it timed out %d times in a row, last at %s", timeoutLimit, point))
		}
	}
	if entry := r.log.Check(zap.DebugLevel, "intercept"); entry != nil {
		entry.Write(zap.String("point", point), zap.String("decision", string(ruling.Decision)),
			zap.Duration("time", time.Since(began)), zap.Error(err))
	}
	return &ruling, err
}

// takesCancel reports whether the manifest shows that the sidecar was written for this host.
func (r *run) takesCancel() bool {
	return r.plugin.Runtime.Open ||
		slices.ContainsFunc(r.plugin.Requires, func(need extension.Requirement) bool { return need.Namespace == extension.HostName })
}

func (r *run) decodeRuling(raw []byte, ruling *extension.InterceptResult) error {
	err := r.decode(raw, ruling)
	if err == nil {
		return nil
	}
	// A block counts even beside members that this host doesn't know.
	if jsonx.Unmarshal(raw, ruling) == nil && ruling.Decision == extension.InterceptDecisionConsume {
		return nil
	}
	return fmt.Errorf("its answer is malformed: %w", err)
}

func (r *run) sendEvent(point string, p *payload) {
	if r.frames.congested() {
		r.warnOnce("events", "is not keeping up with its input, so events for it are dropped")
		return
	}
	r.content.hold(p)
	r.content.release(p)
	r.notifyEvent(point, p)
}

func (r *run) notifyEvent(point string, p *payload) {
	r.notify(extension.MethodEvent, p.closeParams([]byte(`{"event":"`+point+`"`)))
}
