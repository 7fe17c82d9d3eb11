package inference

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Sent is a request as it went to a model, after every hook.
type Sent struct {
	Time    time.Time
	Purpose string
	Model   string // a ref
	Request extension.Request
}

// Last returns the latest request of this process, whether or not it was
// answered. The caller must not change its slices.
func (s *Service) Last() (Sent, bool) {
	if last := s.last.Load(); last != nil {
		return *last, true
	}
	return Sent{}, false
}

// withoutKeys returns request with the values of known keys masked, in a copy.
// A key is known once it has been looked up, so that of model, which may be
// nil, is looked up first.
func withoutKeys(ctx context.Context, model *Model, request extension.Request) extension.Request {
	if model != nil && model.key != nil {
		key, _ := model.key(ctx) // the provider reports a failure
		redact.Remember(key.Value)
	}
	masked := false
	for i := range request.Messages {
		if !holdsKey(&request.Messages[i]) {
			continue
		}
		if !masked {
			request.Messages, masked = slices.Clone(request.Messages), true
		}
		m := &request.Messages[i]
		m.Content, m.ReasoningContent = redact.Known(m.Content), redact.Known(m.ReasoningContent)
		m.ToolCalls = slices.Clone(m.ToolCalls)
		for j, call := range m.ToolCalls {
			m.ToolCalls[j].Arguments = redact.Known(call.Arguments)
		}
	}
	return request
}

func holdsKey(m *extension.Message) bool {
	return redact.HasKnown(m.Content) || redact.HasKnown(m.ReasoningContent) ||
		slices.ContainsFunc(m.ToolCalls, func(call extension.ToolCall) bool { return redact.HasKnown(call.Arguments) })
}

// once keeps find's first result, so that one call runs a key command only once.
func once(find providers.KeyFunc) providers.KeyFunc {
	var (
		first sync.Once
		key   providers.Key
		err   error
	)
	return func(ctx context.Context) (providers.Key, error) {
		first.Do(func() { key, err = find(ctx) })
		return key, err
	}
}
