//go:build unix

package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// TestPluginsDocSteps follows docs/plugins.md. A block of sh is run, and any
// other is saved under the name on its fence.
func TestPluginsDocSteps(t *testing.T) {
	w := newWorld(t)
	page := w.read(filepath.Join(repo, "docs", "plugins.md"))
	dir, err := os.MkdirTemp("", "doc") // short, since it will hold a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	guideEnvironment(w)

	var log string
	stopListener := func() {}
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		switch language, label, text := block[1], block[2], block[3]; {
		case language != "sh":
			path := filepath.Join(dir, label)
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(t, os.WriteFile(path, []byte(text), 0o600)) // A script stays executable, as in an editor.
		case label == "second-terminal":
			stopListener = guideListener(w, dir, text)
		default:
			var output string
			dir, output = guideShell(w, dir, text)
			log += output
			stopListener()
			stopListener = func() {}
		}
	}

	lacks(t, w.read(filepath.Join(dir, "..", "terse", "go.mod")), repo)
	has(t, log, "Ran 2 tests", "Ran 1 test", "ok  \texample.com/terse", "input.receive", "got a prompt", "replace")
	has(t, w.cli("plugin", "doctor", filepath.Join(dir, "..", "terse")).ok(t), "count-words")
	topics := []string{"monad", "functor", "monoid"} // by --plugin, attached, and installed
	requests := w.model.Requests()
	if len(requests) != len(topics) {
		t.Fatalf("the model got %d requests, want %d", len(requests), len(topics))
	}
	for i, topic := range topics {
		has(t, requests[i].Text(), "What is a "+topic+"?\n\nAnswer in one sentence.")
	}
}

// guideEnvironment gives the shell what the page asks for. Modules come from the
// cache that building the server filled.
func guideEnvironment(w *world) {
	python := filepath.Dir(w.findsInterpreter("python3"))
	for _, name := range []string{"GOMODCACHE", "GOCACHE", "GOROOT"} {
		out, err := exec.Command("go", "env", name).Output()
		must(w.t, err)
		value := strings.TrimSpace(string(out))
		w.setenv(name, value)
		if name == "GOROOT" {
			w.setenv("PATH", filepath.Dir(server)+":"+filepath.Join(value, "bin")+":"+python+":"+os.Getenv("PATH"))
		}
	}
	w.setenv("GOPROXY", "off")
	w.setenv("GOSUMDB", "off")
	w.setenv("TEST_TELEMETRY_DIR", os.DevNull) // or go leaves a child that writes to HOME
	w.setenv("CGO_ENABLED", "0")               // With the flags of the other builds, this one shares their cache.
	w.setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -vet=off")
}

// guideShell runs script in dir, and returns the folder where it ended.
func guideShell(w *world, dir, script string) (endDir, output string) {
	w.t.Helper()
	note := filepath.Join(w.dir, "pwd")
	cmd := exec.CommandContext(w.t.Context(), "sh", "-ec", script+`pwd >"$0"`, note)
	cmd.Dir, cmd.Env = dir, w.opts.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s%v\n%s", script, err, out)
	}
	return strings.TrimSpace(w.read(note)), string(out)
}

// guideListener starts a command that ends in a socket's address. stop is Ctrl-C.
func guideListener(w *world, dir, command string) (stop func()) {
	cmd := exec.CommandContext(w.t.Context(), "sh", "-c", "exec "+command)
	cmd.Dir, cmd.Env = dir, w.opts.Env
	must(w.t, cmd.Start())
	_, socket, _ := strings.Cut(strings.TrimSpace(command), "unix:")
	listening := func() bool {
		_, err := os.Stat(filepath.Join(dir, socket))
		return err == nil
	}
	if !await.True(listening) {
		w.t.Fatalf("%s made no socket", command)
	}
	return func() {
		must(w.t, cmd.Process.Signal(os.Interrupt))
		must(w.t, cmd.Wait())
		equal(w.t, listening(), false)
	}
}
