package host

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Frontend is where the user sees sidecars. Notify, Show and Changed are called
// in order from one goroutine, and may block without holding up any sidecar.
type Frontend interface {
	Notify(Notice)
	Show(Surface)
	// Changed says that a plugin's state, actions or models may have changed.
	Changed()
	// Ask returns the answers by field key, or none if the user gave none.
	Ask(context.Context, Question) map[string]any
}

// Notice is a message for the user. Plugin is empty for the server's own.
type Notice = extension.UINotifyPayload

// Question is a form that a sidecar is waiting on.
type Question struct {
	Plugin string
	Form   extension.Form
}

// maxQueued caps the work that waits for a slow editor or a slow chain.
const maxQueued = 1024

// hub carries UI from the sidecars' readers to the frontend.
type hub struct {
	host     *Host
	screen   lane // calls to the frontend
	notices  lane // notifications on their way through UINotify
	outdated atomic.Bool
}

func newHub(h *Host) *hub {
	return &hub{host: h, screen: lane{host: h}, notices: lane{host: h}}
}

// lane runs jobs one at a time, in order, on a goroutine that exists only
// while there is work.
type lane struct {
	host    *Host
	mu      sync.Mutex
	jobs    []func()
	running bool
}

// add reports false if the lane is full.
func (l *lane) add(job func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.jobs) >= maxQueued {
		return false
	}
	l.jobs = append(l.jobs, job)
	l.running = l.running || l.host.background(l.work)
	return true
}

func (l *lane) work() {
	for {
		l.mu.Lock()
		if len(l.jobs) == 0 {
			l.jobs, l.running = nil, false
			l.mu.Unlock()
			return
		}
		job := l.jobs[0]
		l.jobs[0], l.jobs = nil, l.jobs[1:]
		l.mu.Unlock()
		job()
	}
}

// showNotice shows a notice that no sidecar may change or hide, such as a plugin's fault.
func (h *Host) showNotice(n Notice) {
	h.ui.screen.add(func() { h.opts.Frontend.Notify(n) })
}

// Notify shows a notice once it has passed UINotify, which skips its sender.
func (h *Host) Notify(n Notice) {
	h.ui.notices.add(func() {
		g := h.Acquire()
		defer g.Release()
		if g.Settle(h.ctx) != nil {
			return
		}
		sender := n.Plugin
		chain := slices.DeleteFunc(slices.Clone(g.routes.Load().chains[extension.PointUINotify]),
			func(link interceptor) bool { return link.pluginName() == sender })
		d := dispatch[Notice]{point: &uiNotify, value: &n}
		// Only a block hides it: a broken guard must not silence the editor.
		if isBlocked(d.askEach(h.ctx, chain)) {
			return
		}
		n.Plugin = sender
		h.showNotice(cleanNotice(n))
	})
}

// changed has [Frontend.Changed] called soon, once for any number of changes.
func (u *hub) changed() {
	if u.outdated.Swap(true) {
		return
	}
	queued := u.screen.add(func() {
		u.outdated.Store(false)
		u.host.opts.Frontend.Changed()
	})
	if !queued {
		u.outdated.Store(false)
	}
}

// switchTo takes the old generation's surfaces off the screen and puts up those
// that the new one has published so far.
func (u *hub) switchTo(old, next *Generation) {
	for _, s := range old.sidecars {
		s.board.mu.Lock()
	}
	old.shown.Store(false)
	for _, s := range old.sidecars {
		u.takeDown(s)
		s.board.mu.Unlock()
	}
	next.shown.Store(true)
	for _, s := range next.sidecars {
		u.flush(s)
	}
	u.changed()
}
