package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAHistoryIsScored(t *testing.T) {
	repo := t.TempDir()
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-C", repo, "-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
		cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
	}
	git("init")
	for _, text := range []string{
		"a(count)\nb(count)\nc(count)\nd(count)\nend\n",
		"a(total)\nb(total)\nc(total)\nd(count)\nend\nmore\n", // The third is predicted, and the fourth wrongly.
	} {
		if err := os.WriteFile(filepath.Join(repo, "a.txt"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		git("add", ".")
		git("commit", "-m", "Change")
	}
	var got score
	err := eachCommit(repo, 10, got.replay)
	if want := (score{changed: 4, replaced: 3, offers: 2, right: 1, rightReplaced: 1}); err != nil || got != want {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
