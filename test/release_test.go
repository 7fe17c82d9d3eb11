//go:build unix

package test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// builds runs a build step in the environment of whoever runs the tests, which has Go's caches.
func builds(t *testing.T, dir string, command ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

// servesGuarded does the main job with an installed server and the installed secret-guard.
func (w *world) servesGuarded(program string) {
	w.t.Helper()
	has(w.t, w.exec(program, "version").ok(w.t), "9.8.7")
	w.opts.Command = []string{program}
	w.Editor = editor.Start(w.t, w.opts)
	defer w.finish(w.Editor)
	secret := "ghp_" + "abcdEFGH1234abcdEFGH1234abcdEFGH1234"
	w.says("It holds a token.")
	equal(w.t, w.ask("What is this?", about(w.open("a.py", "token = \""+secret+"\"\nprint(token)\n"))).Text, "It holds a token.")
	has(w.t, w.sent(), "print(token)", "[REDACTED]")
	lacks(w.t, w.sent(), secret)
}

func TestReleaseArchiveWorksOutsideTheCheckout(t *testing.T) {
	w := newWorld(t)
	out, top := w.folder("downloads"), fmt.Sprintf("reasonix-ls_9.8.7_%s_%s", runtime.GOOS, runtime.GOARCH)
	builds(t, repo, "go", "run", "./tools/dist", "-out", out, "-version", "9.8.7", "-targets", runtime.GOOS+"/"+runtime.GOARCH)
	archive := w.read(filepath.Join(out, top+".tar.gz"))
	equal(t, w.read(filepath.Join(out, "SHA256SUMS")), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(archive)), top))
	builds(t, out, "tar", "xzf", top+".tar.gz")

	program := filepath.Join(w.folder("bin"), "reasonix-ls")
	must(t, os.Rename(filepath.Join(out, top, "reasonix-ls"), program))
	w.exec(program, "plugin", "install", "--yes", filepath.Join(out, top, "examples", "secret-guard")).ok(t)
	has(t, w.read(filepath.Join(out, top, "editors", "neovim", "doc", "tags")), "reasonix")
	must(t, os.RemoveAll(out))
	w.servesGuarded(program)
}

func TestReleaseFromACloneWorksOutsideIt(t *testing.T) {
	if _, err := os.Stat(filepath.Join(repo, ".git")); err != nil {
		t.Skip("this source tree is not a git repository")
	}
	w := newWorld(t)
	clone, prefix := filepath.Join(w.dir, "clone"), w.folder("prefix")
	builds(t, w.dir, tool(t, "git"), "clone", "--quiet", "file://"+repo, clone)
	builds(t, clone, tool(t, "make"), "install", "examples", "PREFIX="+prefix, "VERSION=9.8.7")

	program := filepath.Join(prefix, "bin", "reasonix-ls")
	w.exec(program, "plugin", "install", "--yes", filepath.Join(clone, "examples", "secret-guard")).ok(t)
	must(t, os.RemoveAll(clone))
	w.servesGuarded(program)
}
