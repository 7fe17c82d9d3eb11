package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// pane is a tmux server of its own, for an editor that starts reasonix-ls from its PATH.
type pane struct {
	*world
	tmuxPath, socket string
}

func newPane(t *testing.T) *pane { return &pane{world: newWorld(t), tmuxPath: tool(t, "tmux")} }

// run starts the editor with a PATH that has nothing but the server, so that no other language server starts.
func (p *pane) run(command ...string) {
	p.t.Helper()
	p.install()
	script := "#!/bin/sh\necho $$ >> '" + filepath.Join(p.dir, "pid") + "'\nPATH='" + os.Getenv("PATH") + "' exec"
	for _, word := range append([]string{server}, p.args...) {
		script += " '" + word + "'"
	}
	must(p.t, os.Chmod(p.write(filepath.Join(p.dir, "bin", "reasonix-ls"), script+"\n"), 0o700))
	p.setenv("PATH", filepath.Join(p.dir, "bin"))
	p.setenv("LANG", "C.UTF-8")
	short, err := os.MkdirTemp("", "pane") // The path of a socket has about 100 bytes.
	must(p.t, err)
	p.socket = filepath.Join(short, "tmux")
	p.t.Cleanup(func() {
		_, _ = p.tmux("kill-server")
		await.True(func() bool { return !alive(p.serverPID()) })
		_ = os.RemoveAll(short)
	})
	p.control(append([]string{"new-session", "-d", "-x", "120", "-y", "40", "--"}, command...)...)
}

// serverPID fails if the editor has started more than one server.
func (p *pane) serverPID() int {
	pid, err := strconv.Atoi(strings.TrimSpace(p.read(filepath.Join(p.dir, "pid"))))
	must(p.t, err)
	return pid
}

func (p *pane) tmux(args ...string) (string, error) {
	cmd := exec.Command(p.tmuxPath, append([]string{"-u", "-S", p.socket, "-f", os.DevNull}, args...)...)
	cmd.Dir, cmd.Env = p.root, p.opts.Env
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (p *pane) control(args ...string) string {
	p.t.Helper()
	out, err := p.tmux(args...)
	if err != nil {
		p.t.Fatalf("tmux %s: %v\n%s", args, err, out)
	}
	return out
}

func (p *pane) screen() string       { return p.control("capture-pane", "-p") }
func (p *pane) press(keys ...string) { p.control(append([]string{"send-keys"}, keys...)...) }
func (p *pane) types(text string)    { p.press("-l", "--", text) }

func (p *pane) until(what string, cond func(screen string) bool) (screen string) {
	p.t.Helper()
	if !await.True(func() bool { screen = p.screen(); return cond(screen) }) {
		log, _ := os.ReadFile(filepath.Join(p.dir, "editor.log"))
		p.t.Fatalf("waited in vain for %s:\n%s\n%s", what, screen, log[max(0, len(log)-1500):])
	}
	return screen
}

// sees waits for a screen that has every part, and returns it.
func (p *pane) sees(parts ...string) string {
	p.t.Helper()
	return p.until(strings.Join(parts, ", "), func(screen string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(screen, part) })
	})
}
