package app

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// quietTime is how long changed files must stay as they are before a reload, so
// that a build can finish writing.
const quietTime = 300 * time.Millisecond

// sources is the files that the plugins were last read from.
type sources struct {
	mu       sync.Mutex
	files    []string
	stamp    string
	warnings []string
}

// readPlugins finds the plugins and remembers their files. It returns only the
// warnings that are new.
func (a *App) readPlugins() (plugins []*plugin.Plugin, fresh []string) {
	lists := a.installed().Files()
	before := stampOf(lists)
	plugins, warnings := a.findPlugins()
	var files []string
	for _, p := range plugins {
		files = append(files, filesOf(p)...)
	}
	s := &a.sources
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh = slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return slices.Contains(s.warnings, w) })
	s.files, s.stamp, s.warnings = slices.Concat(lists, files), before+stampOf(files), warnings
	return plugins, fresh
}

// filesOf lists the manifest and the program: the executable, and a script in
// the plugin's folder that is the first argument of an interpreter.
func filesOf(p *plugin.Plugin) []string {
	if p.Disabled {
		return nil
	}
	files := []string{filepath.Join(p.Root, plugin.ManifestName)}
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

func stampOf(files []string) string {
	var stamp strings.Builder
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			fmt.Fprint(&stamp, info.Size(), info.ModTime().UnixNano(), uint32(info.Mode()))
		}
		stamp.WriteByte(';')
	}
	return stamp.String()
}

func (a *App) warn(warnings []string) {
	for _, warning := range warnings {
		a.Log.Warn(warning)
		a.presenter.Notify(ui.Warning(warning))
	}
}

// Reload reads the plugins again and returns when their new sidecars are up.
func (a *App) Reload(ctx context.Context) error {
	a.reloading.Lock()
	defer a.reloading.Unlock()
	if err := ctx.Err(); err != nil { // Cancelled while it waited: start no sidecar for it.
		return err
	}
	plugins, warnings := a.readPlugins()
	a.warn(warnings)
	return a.Host.Reload(ctx, plugins)
}

// changed returns the files' present stamp, or "" if they are as last read.
func (s *sources) changed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := stampOf(s.files); now != s.stamp {
		return now
	}
	return ""
}

func (a *App) reloadIfChanged() {
	stamp := a.sources.changed()
	if stamp == "" {
		return
	}
	select {
	case <-time.After(quietTime):
	case <-a.ctx.Done():
		return
	}
	if a.sources.changed() != stamp {
		return
	}
	a.Log.Info("a plugin's files changed; reloading")
	if err := a.Reload(a.ctx); err != nil && a.ctx.Err() == nil {
		a.warn([]string{"A plugin's files changed, but " + err.Error()})
	}
}
