// Package git reads a repository without running any program that the
// repository names. "git status" and "git diff" would: they run its filters and
// its file system monitor.
//
// It is part of reasonix-ls and not for outside use.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// maxPointerBytes is the most that is read of HEAD, or of a .git that is a file.
const maxPointerBytes = 4 << 10

// Top returns the nearest folder, from dir upwards, that has a .git, or "".
func Top(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Branch returns the branch that is checked out where dir lies, or "".
func Branch(dir string) string {
	top := Top(dir)
	if top == "" {
		return ""
	}
	store := filepath.Join(top, ".git")
	if linked := pointer(store, "gitdir: "); filepath.IsAbs(linked) { // a worktree or a submodule
		store = linked
	} else if linked != "" {
		store = filepath.Join(top, linked)
	}
	branch := pointer(filepath.Join(store, "HEAD"), "ref: refs/heads/")
	if branch == ".invalid" { // The refs are in a reftable.
		return ""
	}
	return branch
}

// pointer returns what follows prefix in a file of one line, or "".
func pointer(path, prefix string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPointerBytes {
		return ""
	}
	data, _ := os.ReadFile(path)
	if target, ok := strings.CutPrefix(strings.TrimSpace(string(data)), prefix); ok {
		return target
	}
	return ""
}

// run runs one of git's commands that only read, and returns what it printed.
func run(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=", "-c", "safe.bareRepository=explicit"}, args...)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &stderr
	// A partial clone would fetch a missing object, by a program that its config names.
	cmd.Env = append(cmd.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_OPTIONAL_LOCKS=0")
	out, err := cmd.Output()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		first, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		return "", fmt.Errorf("git %s failed: %s", args[0], first)
	}
	return string(out), err
}
