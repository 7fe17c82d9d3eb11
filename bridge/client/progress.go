package client

import (
	"context"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Progress is one $/progress sequence. Its methods never block, and a nil one,
// for an editor that shows no progress, does nothing.
type Progress struct {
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

// BeginProgress shows work under way. If stop is set, the user may cancel it.
func (c *Client) BeginProgress(title, message string, fraction *float64, stop func()) *Progress {
	if !c.Progress {
		return nil
	}
	p, token := &Progress{wake: make(chan struct{}, 1)}, c.NewID("reasonix-ls/")
	first := report(message, fraction)
	first.Kind, first.Title, first.Cancellable = "begin", display.Line(title, display.MaxTitle), stop != nil
	c.Tasks.Go(func() {
		if stop != nil {
			c.progress.Store(token, stop)
			defer c.progress.Delete(token)
		}
		ctx, cancel := context.WithTimeout(c.Ctx, ReplyLimit)
		defer cancel()
		if c.Call(ctx, lsp.MethodWindowWorkDoneProgressCreate, progressParams{Token: token}, nil) == nil {
			p.relay(c.Ctx, first, func(v progressValue) {
				c.Notify(lsp.MethodProgress, progressParams{token, &v})
				c.restoreMessage()
			})
		}
	})
	return p
}

func report(message string, fraction *float64) progressValue {
	value := progressValue{Kind: "report", Message: display.Line(message, display.MaxTitle)}
	if fraction != nil {
		value.Percentage = new(Percent(*fraction))
	}
	return value
}

// Percent turns a fraction into a whole number from 0 to 100.
func Percent(fraction float64) int { return int(min(max(fraction, 0), 1)*100 + 0.5) }

func (p *Progress) relay(ctx context.Context, first progressValue, send func(progressValue)) {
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

// Report updates the message and the fraction that is done.
func (p *Progress) Report(message string, fraction *float64) {
	p.change(func() { p.latest, p.reports = report(message, fraction), p.reports+1 })
}

// End takes the progress off the screen.
func (p *Progress) End() { p.change(func() { p.ended = true }) }

func (p *Progress) change(apply func()) {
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

// CancelProgress stops the work whose progress the user cancelled.
func (c *Client) CancelProgress(token string) {
	if stop, ok := c.progress.Load(token); ok {
		stop.(func())()
	}
}
