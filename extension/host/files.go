package host

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Events are delivered in order for each file, and for a few files at once.
const (
	fileWorkers    = 4
	maxFileBacklog = 16 // events waiting for one file; older ones are dropped
)

// files delivers ResourcesChanged and remembers each file's verdict.
type files struct {
	host *Host

	mu      sync.Mutex
	byURI   map[string]*file // files that are open, withheld or have events waiting
	queue   []*file
	workers int

	withheld withheldFiles
	excluded atomic.Pointer[func(uri string) bool]
}

type file struct {
	uri     string
	open    bool
	listed  bool          // it is in files.withheld
	pending []string      // changes not yet delivered
	busy    bool          // a goroutine is delivering them
	idle    chan struct{} // closed when it has finished

	ruling *sidecar   // the one whose ruling is awaited, if any
	chain  []*sidecar // that it is in

	// The rest belongs to that goroutine while busy.
	views   map[*run]fileView // since the file was last closed
	verdict error
	last    string // the change that gave the verdict
}

// fileView is what one run knows of a file.
type fileView struct {
	opened  bool     // it was sent "opened"
	blocked *Blocked // its last ruling, if that withheld the file
}

func newFiles(h *Host) *files { return &files{host: h, byURI: map[string]*file{}} }

// SetExcluded gives the test for the files that ResourcesChanged marks as excluded.
func (h *Host) SetExcluded(test func(uri string) bool) { h.files.excluded.Store(&test) }

// FileChanged sends subscribers, in the background, what happened to a file.
func (h *Host) FileChanged(uri, change string) {
	fs := h.files
	fs.mu.Lock()
	defer fs.mu.Unlock()
	f := fs.byURI[uri]
	if f == nil {
		f = &file{uri: uri}
		fs.byURI[uri] = f
	}
	switch change {
	case extension.ChangeOpened:
		f.open = true
	case extension.ChangeClosed:
		f.open = false
	}
	fs.enqueue(f, change)
}

// replay sends "opened" for each open file to the sidecars that have not had it.
func (fs *files) replay() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, uri := range slices.Sorted(maps.Keys(fs.byURI)) {
		if f := fs.byURI[uri]; f.open && !slices.Contains(f.pending, extension.ChangeOpened) {
			fs.enqueue(f, extension.ChangeOpened)
		}
	}
}

func (fs *files) enqueue(f *file, change string) {
	if len(f.pending) == 0 && !f.busy {
		fs.queue = append(fs.queue, f)
	}
	f.pending = append(f.pending[max(0, len(f.pending)-maxFileBacklog+1):], change)
	if fs.workers < fileWorkers {
		started := fs.host.background(fs.work)
		if started {
			fs.workers++
		}
	}
}

func (fs *files) work() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for len(fs.queue) > 0 {
		f := fs.queue[0]
		fs.queue[0], fs.queue = nil, fs.queue[1:]
		if !f.busy && len(f.pending) > 0 {
			f.busy, f.idle = true, make(chan struct{})
			fs.flush(f)
		}
	}
	fs.workers--
}

// flush delivers a busy file's events. It is called with fs.mu held, and
// releases it while sidecars are asked.
func (fs *files) flush(f *file) {
	for len(f.pending) > 0 {
		change := f.pending[0]
		f.pending = f.pending[1:]
		fs.mu.Unlock()
		f.verdict, f.last = fs.deliver(f, change), change
		fs.mu.Lock()
	}
	f.busy = false
	close(f.idle)
	switch {
	case f.open:
	case f.verdict == nil:
		delete(fs.byURI, f.uri)
	default:
		fs.rememberWithheld(f)
	}
}

func (fs *files) deliver(f *file, change string) error {
	ctx, g := fs.host.ctx, fs.host.Acquire()
	defer g.Release()
	if err := g.Settle(ctx); err != nil {
		return err
	}
	// While a required sidecar is missing, a pass counts as a failure, so that
	// the event is delivered again when the verdict is needed.
	missing := g.requiredNotRunning()
	chain, before := g.routes.Load().fileWatchers, f.views
	f.views = map[*run]fileView{}
	for _, s := range chain {
		if r := s.snapshot().run; r != nil {
			f.views[r] = before[r]
		}
	}
	if change == extension.ChangeClosed {
		defer clear(f.views)
	}
	d := dispatch[extension.ResourcesChangedPayload]{
		point: &resourcesChanged, value: &extension.ResourcesChangedPayload{URI: f.uri, Change: change},
	}
	if excluded := fs.excluded.Load(); excluded != nil && len(chain) > 0 {
		d.value.Excluded = (*excluded)(f.uri)
	}
	for _, s := range chain {
		r, opening := s.snapshot().run, change == extension.ChangeOpened
		view := f.views[r]
		if !opening || !view.opened {
			ruled := fs.noteRuling(f, s, chain)
			err := d.ask(ctx, s, false)
			ruled()
			view.blocked, _ = errors.AsType[*Blocked](err)
			if err != nil && view.blocked == nil {
				return err
			}
			view.opened = view.opened || opening
			if r != nil {
				f.views[r] = view
			}
		}
		if view.blocked != nil {
			return view.blocked
		}
	}
	return missing
}
