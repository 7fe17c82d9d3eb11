package host

import (
	"context"
	"errors"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// FileVerdict waits for the events about a file and returns why it is
// withheld, or nil.
func (h *Host) FileVerdict(ctx context.Context, uri string) error {
	fs, refreshed := h.files, false
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byURI[uri]
	if f == nil {
		if !fs.withheld.mayHaveForgotten(uri) {
			return nil
		}
		f = &file{uri: uri, pending: []string{extension.ChangeChanged}}
		fs.byURI[uri], refreshed = f, true
	}
	for {
		// If f has left the map, it is idle and holds the last verdict.
		latest := fs.byURI[uri]
		if latest == nil {
			return f.verdict
		}
		f = latest
		if known, verdict := f.verdictDuringRuling(ctx); known {
			return verdict
		}
		if !f.busy && len(f.pending) == 0 {
			change := f.stale(h.Current())
			if change == "" || refreshed {
				return f.verdict
			}
			f.pending, refreshed = append(f.pending, change), true
		}
		if !f.busy { // A caller is waiting, so this file goes ahead of the queue.
			started := h.background(func() { fs.mu.Lock(); defer fs.mu.Unlock(); fs.flush(latest) })
			if !started {
				return errClosed
			}
			f.busy, f.idle = true, make(chan struct{})
		}
		idle := f.idle
		fs.mu.Unlock()
		select {
		case <-idle:
			fs.mu.Lock()
		case <-ctx.Done():
			fs.mu.Lock()
			return ctx.Err()
		}
	}
}

// stale returns the event to deliver again before f's verdict can be trusted:
// the last one failed, the sidecar that withheld the file has left the chain, or
// a new sidecar has not seen the file.
func (f *file) stale(g *Generation) string {
	chain := g.routes.Load().fileWatchers
	if blocked, ok := errors.AsType[*Blocked](f.verdict); ok {
		if slices.Contains(chain, g.find(blocked.Plugin)) {
			return ""
		}
	}
	if f.verdict != nil {
		return f.last
	}
	for _, s := range chain {
		r := s.snapshot().run
		if f.open && r != nil && !f.views[r].opened {
			return extension.ChangeOpened
		}
	}
	return ""
}
