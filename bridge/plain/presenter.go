package plain

import (
	"context"
	"fmt"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Presenter shows chats, proposals and surfaces as files, messages and code actions.
type Presenter struct {
	*Standard
	chats    chats
	standIns standIns
}

// New returns the presenter for a plain client.
func New(s *Standard) *Presenter { return &Presenter{Standard: s} }

// Acknowledge shows a message, since no status is on screen.
func (p *Presenter) Acknowledge(text string) { p.Notify(ui.Info(text)) }

// StatusChanged does nothing: the status is shown only on request.
func (*Presenter) StatusChanged() {}

// CommandFailed shows the error, which has no reader but the editor. Some show nothing of it.
func (p *Presenter) CommandFailed(err error) { p.Client.ShowFailure(err) }

// Menu returns the code actions for what awaits the user, and for chat.
func (p *Presenter) Menu(in uri.URI, _ bool) client.Menu {
	menu := p.WaitingActions(in)
	if p.chats.at(in) != nil {
		menu.First = append(menu.First, p.chatActions(in)...)
	} else {
		menu.Last = append(p.chatActions(in), menu.Last...)
	}
	return menu
}

// OfferHistory asks the user which conversation to resume.
func (p *Presenter) OfferHistory(all []ui.Conversation) {
	if len(all) == 0 {
		p.Notify(ui.Info("No conversation is stored yet"))
		return
	}
	options := make([]string, len(all))
	for i, c := range all {
		options[i] = fmt.Sprintf("%d. %s (%s)", i+1, display.Line(c.Title, 60), c.Updated.Local().Format("2006-01-02 15:04"))
	}
	p.App.Pick("Resume a conversation", options, func(ctx context.Context, i int) error { return p.ShowChat(ctx, all[i].ID) })
}
