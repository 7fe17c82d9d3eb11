package bridge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// maxAnnounced bounds the memory of which cards the user has been told of.
const maxAnnounced = 4096

type surfaceKey struct {
	Plugin    string `json:"plugin"`
	SurfaceID string `json:"surfaceId"`
}

// surface is a sidecar's surface as the editor shows it.
type surface struct {
	host.Surface
	progress *progress          // of a status, in a plain client
	withdraw context.CancelFunc // of a form, in a plain client
	opened   bool               // a card has a file
}

// surfaces holds what is on screen, in order of first appearance.
type surfaces struct {
	mu        sync.Mutex
	shown     []surface
	announced map[surfaceKey]bool // outlives restarts and reloads
}

func (s surface) key() surfaceKey { return surfaceKey{s.Plugin, s.ID} }

func (all *surfaces) list() []surface {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.shown)
}

// update stores what change makes of a surface; a removed one stands for none.
func (all *surfaces) update(key surfaceKey, change func(*surface)) {
	all.mu.Lock()
	defer all.mu.Unlock()
	i := slices.IndexFunc(all.shown, func(s surface) bool { return s.key() == key })
	if i < 0 {
		i, all.shown = len(all.shown), append(all.shown, surface{})
	}
	if change(&all.shown[i]); all.shown[i].Removed() {
		all.shown = slices.Delete(all.shown, i, i+1)
	}
}

func (all *surfaces) firstTime(key surfaceKey) bool {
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

// surfaceParams is the body of reasonix/surface.
type surfaceParams struct {
	surfaceKey
	Kind    string `json:"kind"` // status, card, form or removed
	Payload any    `json:"payload,omitzero"`
}

func (s surface) params() surfaceParams {
	switch {
	case s.Status != nil:
		return surfaceParams{s.key(), extension.SurfaceStatus, s.Status}
	case s.Card != nil:
		return surfaceParams{s.key(), extension.SurfaceCard, s.Card}
	case s.Form != nil:
		return surfaceParams{s.key(), extension.SurfaceForm, s.Form}
	}
	return surfaceParams{surfaceKey: s.key(), Kind: "removed"}
}

func (s *server) showSurface(published host.Surface) {
	now := surface{Surface: published}
	s.surfaces.update(now.key(), func(old *surface) {
		if !s.client.rich {
			s.carryOver(old, &now)
		}
		*old = now
	})
	switch {
	case s.client.rich:
		s.notify(methodSurface, now.params())
	case now.Status != nil && now.progress == nil:
		line := display.Line(joined(": ", now.Plugin, now.Status.Label, now.Status.Detail), maxMessageLen)
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: messageType(now.Status.Severity), Message: line})
	case now.Card != nil && s.surfaces.firstTime(now.key()) && !now.Quiet:
		s.showMessage(extension.SeverityInfo, fmt.Sprintf("%s: %s (a panel; see the code actions)", now.Plugin, now.title()))
	case now.Card != nil && now.opened:
		_, _ = s.views.write(now.viewName(), now.markdown())
	}
}

// carryOver moves a plain client's stand-ins from one version of a surface to
// the next. It does not block.
func (s *server) carryOver(old, now *surface) {
	now.opened = old.opened
	if status := now.Status; status != nil && status.Progress != nil {
		if now.progress = old.progress; now.progress == nil {
			now.progress = s.beginProgress(now.Plugin+": "+status.Label, status.Detail, status.Progress, nil)
		} else {
			now.progress.report(joined(": ", status.Label, status.Detail), status.Progress)
		}
		if *status.Progress >= 1 {
			now.progress.end()
			now.progress = nil
		}
	} else {
		old.progress.end()
	}
	if old.Form != nil && now.Form != nil && formFile(old.Plugin, *old.Form) == formFile(now.Plugin, *now.Form) {
		now.withdraw = old.withdraw // The user may be filling it in.
		return
	}
	if old.withdraw != nil {
		old.withdraw()
	}
	if now.Form != nil {
		now.withdraw = s.offerForm(*now)
	}
}

// offerForm lets a plain client's user answer a published form at leisure.
func (s *server) offerForm(form surface) context.CancelFunc {
	ctx, withdraw := context.WithCancel(s.ctx)
	s.background(func() {
		values := s.askByFile(ctx, &question{Plugin: form.Plugin, Form: *form.Form, unhurried: true, quiet: form.Quiet})
		if ctx.Err() == nil {
			s.reportFailure(s.app.Host.Current().Submit(s.ctx, form.Plugin, form.ID, values))
		}
	})
	return withdraw
}

func (s surface) title() string    { return cmp.Or(s.Card.Title, s.ID) }
func (s surface) viewName() string { return viewName("panel", s.Plugin+" "+s.ID) }

func (s surface) markdown() string {
	card := s.Card
	parts := []string{"# " + display.Inline(s.title()), "From the plugin " + display.Inline(s.Plugin) + "."}
	if card.Markdown != "" {
		parts = append(parts, strings.TrimSpace(card.Markdown))
	} else if card.Text != "" {
		parts = append(parts, display.Fenced("text", card.Text))
	}
	var rows, buttons []string
	for _, field := range card.Fields {
		rows = append(rows, "- "+display.Inline(field.Key)+": "+display.Inline(field.Value))
	}
	if card.Progress != nil {
		rows = append(rows, fmt.Sprintf("- Progress: %d%%", *report("", card.Progress).Percentage))
	}
	for _, action := range card.Actions {
		buttons = append(buttons, display.Inline(action.Label))
	}
	if parts = append(parts, strings.Join(rows, "\n")); len(buttons) > 0 {
		parts = append(parts, "Code actions: "+strings.Join(buttons, ", ")+".")
	}
	return joined("\n\n", parts...) + "\n"
}

// openPanel is the command that shows a card as a Markdown file.
func (s *server) openPanel(key surfaceKey) (job, error) {
	var card surface
	s.surfaces.update(key, func(shown *surface) {
		shown.opened = true
		card = *shown
	})
	if card.Card == nil {
		return nil, fmt.Errorf("plugin %s shows no panel %q", key.Plugin, key.SurfaceID)
	}
	return func(ctx context.Context) (any, error) {
		u, err := s.showView(ctx, card.viewName(), card.markdown())
		return documentID{u}, err
	}, nil
}

type submitArgs struct {
	surfaceKey
	Values *table[map[string]any] `json:"values"` // absent dismisses the form
}

// submit is the command with which a rich client answers a published form.
func (s *server) submit(args submitArgs) (job, error) {
	var values map[string]any
	if args.Values != nil {
		if values = args.Values.V; values == nil {
			values = map[string]any{}
		}
	}
	return func(ctx context.Context) (any, error) {
		return nil, s.app.Host.Current().Submit(ctx, args.Plugin, args.SurfaceID, values)
	}, nil
}
