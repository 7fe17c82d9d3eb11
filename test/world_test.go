package test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

type obj = map[string]any

// world is one user's machine: a workspace, home folders, a model on loopback
// (mock/big, the default, and mock/small) and plugins. Set it up, call start,
// and then act as the editor.
type world struct {
	*editor.Editor // set by start

	t     testing.TB
	opts  editor.Options // read by start
	args  []string       // for the server, after the subcommand
	model *mockmodel.Server

	dir  string // holds all the others
	root string // the workspace folder
	home string // REASONIX_LS_HOME

	puppets   []*puppet.Puppet
	installed int
}

// newWorld makes t parallel.
func newWorld(t testing.TB) *world {
	t.Helper()
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	return newWorldAlone(t)
}

// newWorldAlone leaves the machine to one test, whose work must fit in a time limit of the server's.
func newWorldAlone(t testing.TB) *world {
	t.Helper()
	dependOnSources()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	w := &world{t: t, dir: dir, model: mockmodel.New(t)}
	w.root, w.home = w.folder("project"), w.folder("ls-home")
	w.opts = editor.Options{Dir: w.root, Roots: []string{editor.URI(w.root)}, Env: append(bareEnv(),
		"REASONIX_LS_HOME="+w.home, "REASONIX_HOME="+w.folder("reasonix-home"),
		"HOME="+w.folder("home"), "USERPROFILE="+w.folder("home"), "TMPDIR="+w.folder("tmp"),
		"GORACE=atexit_sleep_ms=0",
	)}
	w.config("")
	return w
}

func (w *world) folder(name string) string {
	path := filepath.Join(w.dir, name)
	must(w.t, os.MkdirAll(path, 0o700))
	return path
}

// path resolves a name against the workspace; an absolute one stays.
func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.root, name)
}

func (w *world) uri(name string) string { return editor.URI(w.path(name)) }

// write replaces a file in one step, so that no reader sees half of it.
func (w *world) write(name, text string) string {
	w.t.Helper()
	path, draft := w.path(name), filepath.Join(w.dir, "draft")
	must(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(w.t, os.WriteFile(draft, []byte(text), 0o600))
	must(w.t, os.Rename(draft, path))
	return path
}

func (w *world) read(name string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.path(name))
	must(w.t, err)
	return string(data)
}

// open writes a file and opens it in the editor.
func (w *world) open(name, text string) *editor.Buffer {
	w.t.Helper()
	return w.OpenFile(w.write(name, text))
}

func (w *world) setenv(name, value string) { w.opts.Env = append(w.opts.Env, name+"="+value) }

// configText is a working config with extra, top-level keys or tables, from line 2.
func (w *world) configText(extra string) string {
	return fmt.Sprintf(`default_model = "mock/big"
%s
[[providers]]
name = "mock"
kind = "openai"
base_url = %q
models = ["big", "small"]
`, extra, w.model.URL)
}

func (w *world) config(extra string)   { w.rawConfig(w.configText(extra)) }
func (w *world) rawConfig(text string) { w.write(filepath.Join(w.home, "config.toml"), text) }

// plugin adds a scripted sidecar, which start installs.
func (w *world) plugin(name string) *puppet.Puppet {
	p := puppet.New(w.t, name, filepath.Join(w.dir, "plugins", name))
	w.t.Cleanup(p.WaitGone) // after the server has ended, and before the puppet hangs up
	w.puppets = append(w.puppets, p)
	w.use(p.Dir)
	return p
}

// use adds plugin folders to the command line.
func (w *world) use(dirs ...string) {
	for _, dir := range dirs {
		w.args = append(w.args, "--plugin", dir)
	}
}

// install writes the puppets' folders, once each.
func (w *world) install() {
	for _, p := range w.puppets[w.installed:] {
		p.Install(program("relay"))
	}
	w.installed = len(w.puppets)
}

// start runs the server, and returns once no plugin is still starting. Called
// again, it opens another editor window.
func (w *world) start() *world {
	w.t.Helper()
	w.launch()
	w.Until("the plugins to start", func() bool {
		return !slices.ContainsFunc(w.Status().Plugins, func(p editor.PluginStatus) bool { return p.State == "starting" })
	})
	return w
}

// launch is start without waiting for plugins.
func (w *world) launch() {
	w.t.Helper()
	w.spawn()
	w.Initialize()
	w.Initialized()
}

// spawn is launch without the LSP handshake.
func (w *world) spawn() {
	w.t.Helper()
	w.install()
	w.opts.Command = append([]string{server}, w.args...)
	e := editor.Spawn(w.t, w.opts)
	w.Editor = e
	w.t.Cleanup(func() { w.finish(e) })
}

// finish holds the server to what must be true at the end of every session.
func (w *world) finish(e *editor.Editor) {
	defer e.Kill()
	if w.t.Failed() {
		e.CloseStdin()
		await.True(e.Exited)
		return
	}
	if !e.Exited() {
		plugins := e.Status().Plugins
		equal(w.t, e.Quit(), 0)
		for _, p := range plugins {
			e.Until(p.Name+" to end with the server", func() bool { return p.PID == 0 || !alive(p.PID) })
		}
	}
	for _, fault := range e.Faults() {
		w.t.Error(fault)
	}
	lacks(w.t, e.Log(), "DATA RACE", "goroutine ")
}

func alive(pid int) bool {
	p, err := os.FindProcess(pid)
	return err == nil && p.Signal(syscall.Signal(0)) == nil
}

// outcome is how a program ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// ok expects status 0, and returns stdout.
func (o outcome) ok(t testing.TB) string {
	t.Helper()
	if o.code != 0 {
		t.Fatalf("exit status %d\n%s\n%s", o.code, o.stdout, o.stderr)
	}
	return o.stdout
}

// fails expects another status, and every part on stderr.
func (o outcome) fails(t testing.TB, parts ...string) {
	t.Helper()
	if o.code == 0 {
		t.Errorf("exit status 0\n%s\n%s", o.stdout, o.stderr)
	}
	has(t, o.stderr, parts...)
}

// cli runs reasonix-ls in a terminal, with the world's plugins.
func (w *world) cli(args ...string) outcome {
	w.t.Helper()
	return w.exec(server, slices.Concat(args, w.args)...)
}

// exec runs a program in the world's environment.
func (w *world) exec(name string, args ...string) outcome {
	w.t.Helper()
	w.install()
	ctx, cancel := context.WithTimeout(w.t.Context(), 3*await.Limit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = w.opts.Dir, w.opts.Env, &stdout, &stderr, await.Limit
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		w.t.Fatalf("%s %s: %v\n%s\n%s", name, strings.Join(args, " "), err, &stdout, &stderr)
	}
	lacks(w.t, stderr.String(), "DATA RACE")
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
