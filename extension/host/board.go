package host

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// What one sidecar may put on the screen.
const (
	maxSurfaces     = 64
	maxSurfaceBytes = 256 << 10
	redrawPause     = 100 * time.Millisecond // between updates, once it floods
)

// Surface is a sidecar's status, card or form. Exactly one of those is set,
// unless the surface was removed.
type Surface struct {
	Plugin, ID string
	Status     *extension.Status
	Card       *extension.Card
	Form       *extension.Form
	// Quiet surfaces are not announced: their sidecar has passed its rate limit.
	Quiet bool

	source *extension.Form // Form before it was masked
}

// Removed reports whether the surface is to be taken down.
func (s Surface) Removed() bool { return s.Status == nil && s.Card == nil && s.Form == nil }

// board holds the surfaces of one sidecar.
type board struct {
	mu       sync.Mutex
	surfaces []*pinned
	notices  *rate.Limiter // popups, with the announcements of new surfaces
	redraws  *rate.Limiter
	waiting  bool // a flush is scheduled
}

type pinned struct {
	Surface
	drawn   bool // the frontend has this version
	claimed bool // a form whose answers are with its plugin
}

func newBoard() board {
	return board{notices: rate.NewLimiter(1, 20), redraws: rate.NewLimiter(20, 100)}
}

// pin stores a surface and draws it, at once unless the sidecar is flooding.
// It reports false if the board is full.
func (u *hub) pin(s *sidecar, surface Surface) bool {
	b := &s.board
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.surfaces, func(p *pinned) bool { return p.ID == surface.ID })
	switch {
	case i >= 0:
		surface.Quiet = b.surfaces[i].Quiet
		b.surfaces[i] = &pinned{Surface: surface}
	case len(b.surfaces) >= maxSurfaces:
		return false
	default:
		surface.Quiet = surface.Status == nil && !b.notices.Allow()
		b.surfaces = append(b.surfaces, &pinned{Surface: surface})
	}
	drawn := false
	if !b.waiting && b.redraws.Allow() {
		drawn = u.draw(s)
	}
	if !drawn {
		u.flushLater(s)
	}
	return true
}

// draw queues what has changed, and reports whether all of it fitted. The
// caller holds the board's lock.
func (u *hub) draw(s *sidecar) bool {
	for _, p := range s.board.surfaces {
		if !p.drawn && s.gen.shown.Load() {
			p.drawn = u.show(p.Surface)
			if !p.drawn {
				return false
			}
		}
	}
	return true
}

func (u *hub) show(surface Surface) bool {
	return u.screen.add(func() { u.host.opts.Frontend.Show(surface) })
}

func (u *hub) flushLater(s *sidecar) {
	if !s.board.waiting {
		s.board.waiting = true
		time.AfterFunc(redrawPause, func() { u.flush(s) })
	}
}

func (u *hub) flush(s *sidecar) {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	s.board.waiting = false
	drawn := u.draw(s)
	if !drawn {
		u.flushLater(s)
	}
}

// withdraw removes the surfaces of a process that has ended.
func (u *hub) withdraw(s *sidecar) {
	s.board.mu.Lock()
	defer s.board.mu.Unlock()
	if s.gen.shown.Load() {
		u.takeDown(s)
	}
	s.board.surfaces = nil
}

// takeDown needs the board's lock.
func (u *hub) takeDown(s *sidecar) {
	for _, p := range s.board.surfaces {
		u.show(Surface{Plugin: p.Plugin, ID: p.ID})
	}
	s.board.surfaces = nil
}
