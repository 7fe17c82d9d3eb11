package plain

import (
	"context"
	"fmt"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// maxAnnounced bounds the memory of which cards the user has been told of.
const maxAnnounced = 4096

type surfaceKey struct{ plugin, id string }

// standIn is what shows one surface in an editor that can't draw it.
type standIn struct {
	progress *client.Progress   // of a status
	form     string             // the text of a form's file
	withdraw context.CancelFunc // of that form
	opened   bool               // a card has a file
}

type standIns struct {
	mu        sync.Mutex
	shown     map[surfaceKey]*standIn
	announced map[surfaceKey]bool // outlives restarts and reloads
}

// of needs all.mu.
func (all *standIns) of(key surfaceKey) *standIn {
	if all.shown == nil {
		all.shown = map[surfaceKey]*standIn{}
	}
	if all.shown[key] == nil {
		all.shown[key] = &standIn{}
	}
	return all.shown[key]
}

func (all *standIns) firstTime(key surfaceKey) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.announced[key] {
		return false
	}
	if all.announced == nil || len(all.announced) >= maxAnnounced {
		all.announced = map[surfaceKey]bool{}
	}
	all.announced[key] = true
	return true
}

// ShowSurface shows a status as progress or in the log, announces a card, and offers a form.
func (p *Presenter) ShowSurface(s ui.Surface) {
	if !p.Client.AwaitReady(p.Client.Ctx) {
		return
	}
	key := surfaceKey{s.Plugin, s.ID}
	now := p.updateStandIn(key, s)
	switch {
	case s.Status != nil && now.progress == nil:
		p.Client.LogMessage(s.Status.Severity, display.Join(": ", s.Plugin, s.Status.Label, s.Status.Detail))
	case s.Card != nil && p.standIns.firstTime(key) && !s.Quiet:
		p.Notify(ui.Info(fmt.Sprintf("%s: %s (a panel; see the code actions)", s.Plugin, s.CardTitle())))
	case s.Card != nil && now.opened:
		_, _ = p.views.write(panelName(s), panelPage(s))
	}
}

// updateStandIn carries progress and a form from one version of a surface to the next.
func (p *Presenter) updateStandIn(key surfaceKey, s ui.Surface) standIn {
	p.standIns.mu.Lock()
	defer p.standIns.mu.Unlock()
	shown := p.standIns.of(key)
	shown.progress = p.updateProgress(shown.progress, s)
	form := ""
	if s.Form != nil {
		form = formFile(s.Plugin, *s.Form)
	}
	if form != shown.form { // The same form stays, as the user may be filling it in.
		if shown.withdraw != nil {
			shown.withdraw()
		}
		shown.form, shown.withdraw = form, p.offerForm(s)
	}
	if s.Removed() {
		delete(p.standIns.shown, key)
	}
	return *shown
}

func (p *Presenter) updateProgress(progress *client.Progress, s ui.Surface) *client.Progress {
	status := s.Status
	if status == nil || status.Progress == nil {
		progress.End()
		return nil
	}
	if progress == nil {
		progress = p.Client.BeginProgress(s.Plugin+": "+status.Label, status.Detail, status.Progress, nil)
	} else {
		progress.Report(display.Join(": ", status.Label, status.Detail), status.Progress)
	}
	if *status.Progress >= 1 {
		progress.End()
		return nil
	}
	return progress
}

// offerForm lets the user answer a surface's form, if it has one, when they like.
func (p *Presenter) offerForm(s ui.Surface) (withdraw context.CancelFunc) {
	if s.Form == nil {
		return nil
	}
	ctx, withdraw := context.WithCancel(p.Client.Ctx)
	p.Client.Tasks.Go(func() {
		q := p.newQuestion(ui.Question{Plugin: s.Plugin, Form: *s.Form})
		q.published, q.quiet = true, s.Quiet
		q.submit = func(answers ui.Answers) error { return p.App.Plugins.Submit(p.Client.Ctx, s.Plugin, s.ID, answers) }
		p.askByFile(ctx, q)
	})
	return withdraw
}

// ShowPanel shows a card as a page, which follows the card from then on.
func (p *Presenter) ShowPanel(ctx context.Context, card ui.Surface) (uri.URI, error) {
	p.standIns.mu.Lock()
	p.standIns.of(surfaceKey{card.Plugin, card.ID}).opened = true
	p.standIns.mu.Unlock()
	return p.Standard.ShowPanel(ctx, card)
}
