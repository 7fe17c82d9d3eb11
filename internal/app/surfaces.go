package app

import (
	"context"
	"slices"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Surfaces holds the sidecars' surfaces that are on screen, in order of first appearance.
type Surfaces struct {
	mu    sync.Mutex
	shown []ui.Surface
}

// List returns the surfaces.
func (all *Surfaces) List() []ui.Surface {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.shown)
}

func (all *Surfaces) update(surface ui.Surface) {
	all.mu.Lock()
	defer all.mu.Unlock()
	i := slices.IndexFunc(all.shown, func(s ui.Surface) bool { return s.Plugin == surface.Plugin && s.ID == surface.ID })
	if i < 0 {
		all.shown = append(all.shown, surface)
	} else {
		all.shown[i] = surface
	}
	all.shown = slices.DeleteFunc(all.shown, ui.Surface.Removed)
}

// frontend passes what sidecars show to the presenter.
type frontend struct {
	presenter ui.Presenter
	surfaces  *Surfaces
}

func (f frontend) Notify(n host.Notice) { f.presenter.Notify(ui.Notice(n)) }
func (f frontend) Changed()             { f.presenter.StatusChanged() }

func (f frontend) Show(s host.Surface) {
	surface := ui.Surface{Plugin: s.Plugin, ID: s.ID, Status: s.Status, Card: s.Card, Form: s.Form, Quiet: s.Quiet}
	f.surfaces.update(surface)
	f.presenter.ShowSurface(surface)
}

func (f frontend) Ask(ctx context.Context, q host.Question) map[string]any {
	return f.presenter.Ask(ctx, ui.Question{Plugin: q.Plugin, Form: q.Form})
}
