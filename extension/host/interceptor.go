package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// interceptor is a link in a hook point's chain. [Generation.route] puts the
// links in order, and [dispatch] applies their rulings.
type interceptor interface {
	// pluginName names it to the user.
	pluginName() string
	// available reports whether it can be asked now. If not, it is passed by,
	// unless there is an error, which ends the chain.
	available() (bool, error)
	// intercept asks for a ruling. limit is the point's default time limit.
	intercept(ctx context.Context, point string, p *payload, limit time.Duration) (ruling, error)
	// failed applies its failure policy when it gave no valid ruling. It
	// returns the error that ends the chain, or nil to be passed by.
	failed(point string, err error) error
	// event sends it the point's final payload, and never waits.
	event(point string, p *payload)
}

// ruling is an interceptor's answer.
type ruling struct {
	decision extension.InterceptDecision
	reason   string
	// These are set when the decision is to modify. decode reads the replacement
	// as strictly as the interceptor's protocol asks.
	replacement json.RawMessage
	decode      func(data []byte, v any) error
}

var _ interceptor = (*sidecar)(nil)

func (s *sidecar) pluginName() string { return s.name }

func (s *sidecar) available() (bool, error) {
	now := s.snapshot()
	if now.run == nil && s.required() {
		return false, s.down(now.err)
	}
	return now.run != nil, nil
}

func (s *sidecar) intercept(ctx context.Context, point string, p *payload, limit time.Duration) (ruling, error) {
	now := s.snapshot()
	if now.run == nil {
		return ruling{}, lostError{s.down(now.err)}
	}
	if own := s.plugin.Runtime.Timeout; own > 0 {
		limit = own
	}
	result, err := now.run.callIntercept(ctx, point, p, limit)
	if err != nil {
		return ruling{}, err
	}
	answer := ruling{decision: result.Decision, reason: result.Reason, decode: now.run.decode}
	if result.Decision == extension.InterceptDecisionModify {
		answer.replacement, err = now.run.replacement(result)
		if err != nil {
			return ruling{}, invalidReplacement(err)
		}
	}
	return answer, nil
}

func (s *sidecar) failed(point string, err error) error {
	_, lost := errors.AsType[lostError](err)
	switch {
	case s.required():
		return fmt.Errorf("required plugin %s failed at %s: %w", s.name, point, err)
	case errors.Is(err, errTimeout):
		s.warnOnce("timeout", "was skipped at %s: %v", point, err)
	case !lost:
		s.warnOnce("ruling "+point, "was skipped at %s: %v", point, err)
	}
	return nil
}

func (s *sidecar) event(point string, p *payload) {
	if point == extension.PointInferenceDone && s.required() {
		s.deliver(p)
	} else if r := s.snapshot().run; r != nil {
		r.sendEvent(point, p)
	}
}
