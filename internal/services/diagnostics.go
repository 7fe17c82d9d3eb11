package services

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// showPause is the least time between two updates of the editor. What changes meanwhile is sent as one.
const showPause = 50 * time.Millisecond

// Diagnostics holds what plugins have found, and keeps it in step with the user's typing.
type Diagnostics struct {
	services *Services
	changed  chan struct{}

	mu      sync.Mutex
	files   map[uri.URI]*markedFile
	fixes   int      // counts their ids
	fixing  []string // the ids of those being applied
	showing bool     // a goroutine runs keepShown
}

type markedFile struct {
	byPlugin map[string]*marks
	outdated bool // the editor has yet to be sent them as they are
}

// marks is one plugin's findings in a file.
type marks struct {
	owner    *process
	order    uint64
	doc      *workspace.Document // whose offsets they have
	findings []finding
}

// follow carries the findings to a later text, and drops what the user has touched.
func (m *marks) follow(now *workspace.Document) {
	if m.doc == now {
		return
	}
	typed := typingBetween(m.doc, now)
	var kept []finding
	for _, f := range m.findings {
		at, intact := typed.follow(f.start, f.end)
		if !intact {
			continue
		}
		f.start, f.end = at, at+f.end-f.start
		if old := f.fix; old != nil {
			f.fix = nil
			if changes, intact := typed.carry(old.changes); intact {
				f.fix = &fix{old.id, old.title, changes}
			}
		}
		kept = append(kept, f)
	}
	m.doc, m.findings = now, kept
}

// replace stores a plugin's findings, unless a later call of its process has been stored.
// named is the plugin's name for the file, whose buffer may have been opened under another since.
func (all *Diagnostics) replace(named uri.URI, fresh *marks) error {
	all.mu.Lock()
	defer all.mu.Unlock()
	p, u := fresh.owner, fresh.doc.URI
	if p.alive.Err() != nil || fresh.order < p.published[u] {
		return nil
	}
	if old := all.files[named]; old != nil && named != u {
		delete(old.byPlugin, p.plugin.Name)
		all.outdate(old)
	}
	file := all.files[u]
	if isNew := file == nil || file.byPlugin[p.plugin.Name] == nil; isNew && len(fresh.findings) > 0 && all.countFiles(p) >= maxMarkedFiles {
		return invalid("a plugin may have diagnostics in at most %d files; clear some", maxMarkedFiles)
	}
	if file == nil {
		file = &markedFile{byPlugin: map[string]*marks{}}
		all.files[u] = file
	}
	for _, f := range fresh.findings {
		if f.fix != nil {
			all.fixes++
			f.fix.id = "f" + strconv.Itoa(all.fixes)
		}
	}
	p.published[u], file.byPlugin[p.plugin.Name] = fresh.order, fresh
	all.outdate(file)
	return nil
}

func (all *Diagnostics) countFiles(p *process) (count int) {
	for _, file := range all.files {
		if m := file.byPlugin[p.plugin.Name]; m != nil && len(m.findings) > 0 {
			count++
		}
	}
	return count
}

// has reports whether a plugin has diagnostics in a file.
func (all *Diagnostics) has(p *process, u uri.URI) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.files[u] != nil && all.files[u].byPlugin[p.plugin.Name] != nil
}

// withdraw removes the diagnostics of a process that has ended.
func (all *Diagnostics) withdraw(p *process) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, file := range all.files {
		if m := file.byPlugin[p.plugin.Name]; m != nil && m.owner == p {
			delete(file.byPlugin, p.plugin.Name)
			all.outdate(file)
		}
	}
}

// outdate has a file's diagnostics sent soon, once for any number of changes. The caller holds the lock.
func (all *Diagnostics) outdate(file *markedFile) {
	file.outdated = true
	select {
	case all.changed <- struct{}{}:
	default:
	}
	if !all.showing {
		all.showing = true
		all.services.Background(all.keepShown)
	}
}

// keepShown sends the editor each change, and returns when no diagnostic is left.
func (all *Diagnostics) keepShown(ctx context.Context) error {
	for {
		typed := all.services.Workspace.Changed()
		views, more := all.takeOutdated()
		if !more {
			return nil
		}
		for _, view := range views {
			all.services.Presenter.ShowDiagnostics(view)
		}
		changed := all.changed
		var paused <-chan time.Time
		if len(views) > 0 {
			typed, changed, paused = nil, nil, time.After(showPause)
		}
		select {
		case <-paused:
		case <-typed:
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

func (all *Diagnostics) takeOutdated() (views []ui.Diagnostics, more bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.showing = len(all.files) > 0
	for u, file := range all.files {
		now := all.services.Workspace.Document(u)
		file.catchUp(now)
		if !file.outdated {
			continue
		}
		view := ui.Diagnostics{URI: u}
		if now != nil {
			view.Version = &now.Version
		}
		for _, name := range slices.Sorted(maps.Keys(file.byPlugin)) {
			m := file.byPlugin[name]
			for _, f := range m.findings {
				view.Items = append(view.Items, m.view(f))
			}
		}
		views, file.outdated = append(views, view), false
		if len(file.byPlugin) == 0 {
			delete(all.files, u)
		}
	}
	return views, all.showing
}

// catchUp carries the findings to the file's buffer, which is nil if it has none.
// Those in a buffer that was closed go with it.
func (file *markedFile) catchUp(now *workspace.Document) {
	for name, m := range file.byPlugin {
		switch {
		case now != nil && m.doc != now:
			m.follow(now)
			file.outdated = true // An editor may drop the list for an older version.
		case now == nil && m.doc.Open:
			m.findings, file.outdated = nil, true
		}
		if len(m.findings) == 0 {
			delete(file.byPlugin, name)
		}
	}
}

func (m *marks) view(f finding) ui.Diagnostic {
	return ui.Diagnostic{Plugin: m.owner.plugin.Name, Severity: f.severity, Message: f.message,
		Range: rangeOf(m.doc.Text, f.start, f.end, m.owner.Workspace.Encoding)}
}
