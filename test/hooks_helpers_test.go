package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

// hookRoot has a space, a quote and a dollar sign, which no shell may act on.
func (w *world) hookRoot() string { return filepath.Join(w.dir, "plugins", "it's $my hooks") }

// hooked writes and uses the plugin "hooked", with hooks in Reasonix's format and in Claude Code's.
func (w *world) hooked(native, claude obj) *world {
	w.writeHooks(native, claude)
	w.use(w.hookRoot())
	return w
}

func (w *world) writeHooks(native, claude obj) {
	if runtime.GOOS == "windows" {
		w.t.Skip("the hooks are written for a POSIX shell")
	}
	for name, content := range map[string]obj{"reasonix-plugin.json": {"name": "hooked", "hooks": native}, "hooks/hooks.json": {"hooks": claude}} {
		text, err := json.Marshal(content)
		must(w.t, err)
		w.write(filepath.Join(w.hookRoot(), name), string(text))
	}
	w.setenv("NOTES", w.folder("notes"))
}

// nativeHook is an event's list with one entry. Its time limit is far off, unless more sets one.
func nativeHook(command string, more ...obj) []obj {
	entry := obj{"command": command, "timeout": 600_000}
	for _, members := range more {
		for name, value := range members {
			entry[name] = value
		}
	}
	return []obj{entry}
}

// claudeHook is an event's list with one group.
func claudeHook(matcher string, commands ...string) []obj {
	var hooks []obj
	for _, command := range commands {
		hooks = append(hooks, obj{"type": "command", "command": command})
	}
	return []obj{{"matcher": matcher, "hooks": hooks}}
}

// noting is a command that adds its input to a note.
func noting(name string) string { return `cat >> "$NOTES/` + name + `"` }

// printingJSON is a command that prints members, which hold no single quote.
func printingJSON(members obj) string {
	text, _ := json.Marshal(members)
	return "printf %s '" + string(text) + "'"
}

func specific(members obj) string { return printingJSON(obj{"hookSpecificOutput": members}) }

func (w *world) note(name string) string {
	data, _ := os.ReadFile(filepath.Join(w.dir, "notes", name)) // No hook may have written it.
	return string(data)
}

// inputs returns what the hooks that are [noting] name have read.
func (w *world) inputs(name string) (all []obj) {
	w.t.Helper()
	for line := range strings.Lines(w.note(name)) {
		var input obj
		must(w.t, json.Unmarshal([]byte(line), &input))
		all = append(all, input)
	}
	return all
}

// notedPID waits for a hook to note a process's id.
func (w *world) notedPID(name string) int {
	w.t.Helper()
	w.Until("the hook's process", func() bool { return strings.HasSuffix(w.note(name), "\n") })
	pid, err := strconv.Atoi(strings.TrimSpace(w.note(name)))
	must(w.t, err)
	return pid
}

func (w *world) hookStatuses() (hooks []wire.Hook) {
	var status wire.Status
	w.Run("status", nil).Into(&status)
	for _, p := range status.Plugins {
		hooks = append(hooks, p.Hooks...)
	}
	return hooks
}
