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

// Plugins reads, reloads and changes the plugins, and passes the user's actions to them.
type Plugins struct {
	app       *App
	files     pluginFiles
	reloading sync.Mutex
}

// pluginFiles is the files that the plugins were last read from.
type pluginFiles struct {
	mu       sync.Mutex
	files    []string
	stamp    string
	warnings []string
}

// read finds the plugins and remembers their files. It returns only the
// warnings that are new.
func (all *Plugins) read() (plugins []*plugin.Plugin, fresh []string) {
	lists := all.app.installed().Files()
	before := stampOf(lists)
	plugins, warnings := all.app.findPlugins()
	var files []string
	for _, p := range plugins {
		files = append(files, filesOf(p)...)
	}
	s := &all.files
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
	files := []string{p.Manifest()}
	if p.Format != plugin.Native {
		files = append(files, filepath.Join(p.Root, "hooks", "hooks.json"), filepath.Join(p.Root, ".mcp.json"))
	}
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
	return all.app.Host.Reload(ctx, plugins)
}

// changed returns the files' present stamp, or "" if they are as last read.
func (s *pluginFiles) changed() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if now := stampOf(s.files); now != s.stamp {
		return now
	}
	return ""
}

func (all *Plugins) reloadIfChanged() {
	stamp := all.files.changed()
	if stamp == "" {
		return
	}
	select {
	case <-time.After(quietTime):
	case <-all.app.ctx.Done():
		return
	}
	if all.files.changed() != stamp {
		return
	}
	all.app.Log.Info("a plugin's files changed; reloading")
	if err := all.Reload(all.app.ctx); err != nil && all.app.ctx.Err() == nil {
		all.warn([]string{"A plugin's files changed, but " + err.Error()})
	}
}
