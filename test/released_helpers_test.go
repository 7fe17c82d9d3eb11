package test

import (
	"archive/zip"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// releasedCommit is the release whose programs and stored data must keep working.
const releasedCommit = "fb8c62f"

// releasedSource copies folders of the released commit, such as "editors/neovim",
// into a new folder that is laid out like the repository. Without that commit the
// test is skipped, which fails under CI=true.
func releasedSource(t testing.TB, folders ...string) string {
	t.Helper()
	git := tool(t, "git")
	if out, err := exec.Command(git, "-C", repo, "cat-file", "-e", releasedCommit+"^{commit}").CombinedOutput(); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatalf("this checkout lacks the commit %s, and CI=true allows no skip: %s", releasedCommit, out)
		}
		t.Skipf("this checkout lacks the commit %s; clone it with its whole history", releasedCommit)
	}
	data, err := exec.Command(git, append([]string{"-C", repo, "archive", "--format=zip", releasedCommit}, folders...)...).Output()
	must(t, err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, archive))
	return dir
}

// releasedExamples returns the released commit's examples folder, with the named
// Go plugins built as an outside module against today's SDK.
func releasedExamples(t testing.TB, names ...string) string {
	t.Helper()
	const module = "github.com/reasonix-ls/reasonix-ls"
	dir := filepath.Join(releasedSource(t, "examples"), "examples")
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(repo, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	commands := [][]string{{"mod", "edit", "-module=example.com/plugins", "-require=" + module + "@v0.0.0", "-replace=" + module + "=" + repo}}
	for _, name := range names {
		commands = append(commands, []string{"build", "-buildvcs=false", "-o", filepath.Join(name, "bin", exe(name)), "./" + name})
	}
	for _, args := range commands {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), withoutCgo)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
		}
	}
	return dir
}
