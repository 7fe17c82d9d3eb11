package installed

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

// git runs one command in dir, and returns what it printed.
func git(ctx context.Context, dir string, args []string, noTerminal bool) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, &stdout, &stderr, time.Second
	// Inside a git hook, these name the user's own repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=https:ssh:file")
	run := (*exec.Cmd).Run
	if noTerminal {
		run = runWithoutTerminal
	}
	if err := run(cmd); err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", args[0], err, withoutSecret(strings.TrimSpace(stderr.String())))
	}
	return strings.TrimSpace(stdout.String()), nil
}

// runWithoutTerminal keeps git, and the ssh that it starts, from asking on the
// terminal that an editor is drawn in.
func runWithoutTerminal(cmd *exec.Cmd) error {
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0")
	tree, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	defer tree.Kill()
	<-tree.Exited()
	if status, ok := tree.Status(); !ok {
		return errors.New(status)
	}
	return nil
}
