package app

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/filestamp"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// quietTime is how long changed files must stay as they are before a reload, so
// that a build can finish writing.
const quietTime = 300 * time.Millisecond

// Plugins reads, reloads and changes the plugins, and passes the user's actions to them.
type Plugins struct {
	app       *App
	files     pluginFiles
	reloading sync.Mutex
	failed    atomic.Bool // the latest reload did
}

// pluginFiles is the files that the plugins were last read from.
type pluginFiles struct {
	mu       sync.Mutex
	read     filesState
	warnings []string
}

// filesState is how the plugins' files were at one time. Nothing changes one that is shared.
type filesState struct {
	files   []string
	stamps  []filestamp.Stamp // of files
	trees   []sourceTree
	sources sourceFiles // in trees
}

// read finds the plugins and remembers their files. It returns only the
// warnings that are new.
func (all *Plugins) read() (plugins []*plugin.Plugin, fresh []string) {
	lists := all.app.installed().Files()
	before := stampsOf(lists)
	plugins, warnings := all.app.findPlugins()
	var files []string
	var trees []sourceTree
	for _, p := range plugins {
		files = append(files, filesOf(p)...)
		trees = append(trees, treesOf(p)...)
	}
	s := &all.files
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh = slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return slices.Contains(s.warnings, w) })
	s.read = filesState{slices.Concat(lists, files), slices.Concat(before, stampsOf(files)), trees, readSources(trees, nil)}
	s.warnings = warnings
	return plugins, fresh
}

// filesOf lists the manifest and the program: the executable, and a script in
// the plugin's folder that is the first argument of an interpreter.
func filesOf(p *plugin.Plugin) []string {
	if p.Disabled {
		return nil
	}
	files := append([]string{p.Manifest()}, p.Files...)
	rt := p.Runtime
	switch {
	case rt == nil || rt.Address != "":
	case strings.HasPrefix(rt.Command, p.Root):
		files = append(files, rt.Command)
	default:
		if i := slices.IndexFunc(rt.Args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); i >= 0 {
			if script := rt.Args[i]; filepath.IsAbs(script) {
				files = append(files, script)
			} else {
				files = append(files, filepath.Join(p.Root, script))
			}
		}
		if filepath.IsAbs(rt.Command) {
			files = append(files, rt.Command)
		}
	}
	return files
}

func stampsOf(files []string) []filestamp.Stamp {
	stamps := make([]filestamp.Stamp, len(files))
	for i, file := range files {
		if stamp := filestamp.Of(file); !stamp.Mode().IsDir() {
			stamps[i] = stamp
		}
	}
	return stamps
}

// now looks at the same files again.
func (s filesState) now() filesState {
	return filesState{s.files, stampsOf(s.files), s.trees, readSources(s.trees, s.sources)}
}

func (s filesState) same(other filesState) bool {
	return s.sources.same(other.sources) &&
		slices.EqualFunc(s.stamps, other.stamps, func(a, b filestamp.Stamp) bool { return a.Same(b) && a.Mode() == b.Mode() })
}

func (all *Plugins) warn(warnings []string) {
	for _, warning := range warnings {
		all.app.Log.Warn(warning)
		all.app.presenter.Notify(ui.Warning(warning))
	}
}

// Reload reads the plugins again and returns when their new sidecars are up.
func (all *Plugins) Reload(ctx context.Context) error {
	all.reloading.Lock()
	defer all.reloading.Unlock()
	if err := ctx.Err(); err != nil { // Cancelled while it waited: start no sidecar for it.
		return err
	}
	plugins, warnings := all.read()
	all.warn(warnings)
	err := all.app.Host.Reload(ctx, plugins)
	all.failed.Store(err != nil)
	return err
}

// changed returns how the files are now, and whether that differs from when they were read.
func (s *pluginFiles) changed() (now filesState, changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now = s.read.now()
	if !now.same(s.read) {
		return now, true
	}
	s.read = now // A file that was only touched is not read again.
	return now, false
}

func (all *Plugins) reloadIfChanged() {
	first, changed := all.files.changed()
	if !changed {
		return
	}
	select {
	case <-time.After(quietTime):
	case <-all.app.ctx.Done():
		return
	}
	second, changed := all.files.changed()
	if !changed || !second.same(first) {
		return
	}
	all.app.Log.Info("a plugin's files changed; reloading")
	failedBefore := all.failed.Load()
	switch err := all.Reload(all.app.ctx); {
	case err != nil && all.app.ctx.Err() == nil:
		all.warn([]string{"A plugin's files changed, but " + err.Error()})
	case err == nil && failedBefore: // An editor may still be showing that failure.
		all.app.presenter.Notify(ui.Info("The plugins are reloaded."))
	}
}
