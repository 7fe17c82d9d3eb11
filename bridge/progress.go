package bridge

import (
	"context"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// progress is one $/progress sequence. Its methods never block, and a nil one,
// for an editor that shows no progress, does nothing.
type progress struct {
	wake chan struct{}

	mu      sync.Mutex
	latest  progressValue
	reports int
	ended   bool
}

type progressValue struct {
	Kind        string `json:"kind"`
	Title       string `json:"title,omitzero"`
	Message     string `json:"message,omitzero"`
	Percentage  *int   `json:"percentage,omitzero"`
	Cancellable bool   `json:"cancellable,omitzero"`
}

type progressParams struct {
	Token any            `json:"token"`
	Value *progressValue `json:"value,omitzero"`
}

// beginProgress shows work under way. If stop is set, the user may cancel it.
func (s *server) beginProgress(title, message string, fraction *float64, stop context.CancelFunc) *progress {
	if !s.client.progress {
		return nil
	}
	p, token := &progress{wake: make(chan struct{}, 1)}, s.newID("reasonix-ls/")
	first := report(message, fraction)
	first.Kind, first.Title, first.Cancellable = "begin", display.Line(title, maxTitleLen), stop != nil
	s.background(func() {
		if stop != nil {
			s.progress.Store(token, stop)
			defer s.progress.Delete(token)
		}
		ctx, cancel := context.WithTimeout(s.ctx, replyLimit)
		defer cancel()
		if s.call(ctx, protocol.MethodWindowWorkDoneProgressCreate, progressParams{Token: token}, nil) == nil {
			p.relay(s.ctx, first, func(v progressValue) {
				s.notify(protocol.MethodProgress, progressParams{token, &v})
				s.restoreMessage()
			})
		}
	})
	return p
}

func report(message string, fraction *float64) progressValue {
	value := progressValue{Kind: "report", Message: display.Line(message, maxTitleLen)}
	if fraction != nil {
		value.Percentage = new(int(min(max(*fraction, 0), 1)*100 + 0.5))
	}
	return value
}

func (p *progress) relay(ctx context.Context, first progressValue, send func(progressValue)) {
	send(first)
	for sent, ended := 0, false; !ended; {
		select {
		case <-p.wake:
		case <-ctx.Done():
			return
		}
		p.mu.Lock()
		latest, reports := p.latest, p.reports
		ended = p.ended
		p.mu.Unlock()
		if reports > sent {
			send(latest)
			sent = reports
		}
	}
	send(progressValue{Kind: "end"})
}

func (p *progress) report(message string, fraction *float64) {
	p.change(func() { p.latest, p.reports = report(message, fraction), p.reports+1 })
}

func (p *progress) end() { p.change(func() { p.ended = true }) }

func (p *progress) change(apply func()) {
	if p == nil {
		return
	}
	p.mu.Lock()
	apply()
	p.mu.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (s *server) cancelProgress(p progressParams) {
	token, _ := p.Token.(string)
	if stop, ok := s.progress.Load(token); ok {
		stop.(context.CancelFunc)()
	}
}
