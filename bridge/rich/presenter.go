// Package rich is the presenter for clients that draw their own UI, from the
// reasonix/… messages of package wire.
//
// It is part of reasonix-ls and not for outside use.
package rich

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/plain"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Presenter sends what there is to show as reasonix/… messages.
type Presenter struct {
	*plain.Standard
	noChatFiles
	statusChanged chan struct{}
}

// New returns the presenter for a rich client.
func New(s *plain.Standard) *Presenter {
	p := &Presenter{Standard: s, statusChanged: make(chan struct{}, 1)}
	s.Client.Tasks.Go(p.sendStatus)
	return p
}

func notify[P any](c *client.Client, method wire.Notification[P], params P) {
	c.Notify(string(method), params)
}

func call[P, R any](ctx context.Context, c *client.Client, method wire.Request[P, R], params P) (result R, err error) {
	err = c.Call(ctx, string(method), params, &result)
	return result, err
}

// StatusChanged sends the status soon, once for any number of changes.
func (p *Presenter) StatusChanged() {
	select {
	case p.statusChanged <- struct{}{}:
	default:
	}
}

func (p *Presenter) sendStatus() {
	for p.Client.AwaitReady(p.Client.Ctx) {
		select {
		case <-p.statusChanged:
			now := p.App.Status()
			now.Surfaces = nil // Each is sent by itself.
			notify(p.Client, wire.MsgStatus, wire.StatusOf(now))
		case <-p.Client.Ctx.Done():
			return
		}
	}
}

// ShowSurface sends a surface.
func (p *Presenter) ShowSurface(s ui.Surface) { notify(p.Client, wire.MsgSurface, wire.SurfaceOf(s)) }

// ShowProposal sends a proposal.
func (p *Presenter) ShowProposal(proposal ui.Proposal) {
	notify(p.Client, wire.MsgProposal, wire.ProposalOf(proposal))
}

// BeginTurn returns a view that sends the turn's events.
func (p *Presenter) BeginTurn(t ui.Turn) (ui.TurnView, error) {
	return &turnView{presenter: p, turn: t}, nil
}

// Ask sends a question. A client that lacks the method is asked as a plain one.
func (p *Presenter) Ask(ctx context.Context, q ui.Question) ui.Answers {
	id := p.Client.NewID("q")
	answer, err := call(ctx, p.Client, wire.MsgQuestion, wire.QuestionOf(id, q))
	switch {
	case client.Unsupported(err):
		return p.Standard.Ask(ctx, q)
	case err == nil && !answer.Cancelled:
		return ui.Answers(answer.Values)
	case err != nil && ctx.Err() != nil && p.Client.Ctx.Err() == nil:
		notify(p.Client, wire.MsgWithdrawn, wire.Withdrawn{QuestionID: id})
	}
	return nil
}

// Menu keeps an automatic list short: the client asks at every move of the
// cursor, and lights a bulb for any answer.
func (p *Presenter) Menu(in uri.URI, automatic bool) client.Menu {
	if automatic {
		return client.Menu{Short: true}
	}
	return p.WaitingActions(in)
}

// Acknowledge does nothing: the status shows the change.
func (*Presenter) Acknowledge(string) {}

// ShowChanges does nothing: the client shows the reply.
func (*Presenter) ShowChanges(context.Context, []ui.FileChange) error { return nil }

// CommandFailed does nothing: the client shows the error in the reply.
func (*Presenter) CommandFailed(error) {}

// noChatFiles is the chat files of a client that draws its chats and its history itself.
type noChatFiles struct{}

func (noChatFiles) ShowChat(context.Context, string) error             { return nil }
func (noChatFiles) ForgetChat(context.Context, string)                 {}
func (noChatFiles) OfferHistory([]ui.Conversation)                     {}
func (noChatFiles) TakeDraft(string) (app.Prompt, error)               { return app.Prompt{}, plain.ErrNoChatFile }
func (noChatFiles) Opened(_ uri.URI, _ string, open func())            { open() }
func (noChatFiles) Closed(uri.URI)                                     {}
func (noChatFiles) PromptWord(*workspace.Document, int) (string, bool) { return "", false }
