package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

const (
	usualCommandTime = 120 * time.Second
	maxCommandTime   = 10 * time.Minute
	// drainTime bounds the wait for a process that outlived its tree and still
	// holds the pipe.
	drainTime = time.Second
)

// Command is a call of the tool bash.
type Command struct {
	Text  string
	Limit time.Duration
}

// ParseCommand reads the arguments of bash.
func ParseCommand(arguments []byte) (Command, error) {
	var args struct {
		Command string `json:"command"`
		Millis  int64  `json:"timeout_ms"`
	}
	if err := decode(arguments, &args); err != nil {
		return Command{}, err
	}
	if strings.TrimSpace(args.Command) == "" {
		return Command{}, errors.New("command is required")
	}
	if strings.ContainsRune(args.Command, 0) {
		return Command{}, errors.New("command can't hold a NUL character")
	}
	return Command{args.Command, timeLimit(args.Millis, time.Millisecond, usualCommandTime, maxCommandTime)}, nil
}

// Run runs the command in dir, without the variables named in hide, and ends
// all that it started. The output, stdout and stderr together, is returned
// beside an error too; the error's own text only says how the command ended.
func (c Command) Run(ctx context.Context, dir string, hide []string) (output string, err error) {
	if dir == "" {
		return "", errors.New("no workspace folder is open, so there is nowhere to run a command")
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", fmt.Errorf("the command can't start: %w", err)
	}
	defer func() { _ = reader.Close() }()
	cmd := shell(c.Text)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, writer, writer
	cmd.Env = without(cmd.Environ(), hide)
	tree, err := proc.Start(cmd)
	_ = writer.Close()
	if err != nil {
		return "", fmt.Errorf("the command can't start: %w", err)
	}
	kept, drained := &ends{}, make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(kept, reader)
	}()
	err = c.await(ctx, tree)
	tree.Kill()
	select {
	case <-drained:
	case <-time.After(drainTime):
	}
	return kept.String(), err
}

func (c Command) await(ctx context.Context, tree *proc.Tree) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(c.Limit):
		return fmt.Errorf("the command timed out after %v and was ended", c.Limit)
	case <-tree.Exited():
	}
	if status, ok := tree.Status(); !ok {
		return fmt.Errorf("the command failed: %s", status)
	}
	return nil
}

func shell(text string) *exec.Cmd {
	name, args := "bash", []string{"-c", "--", text}
	if _, err := exec.LookPath(name); err != nil {
		if name = "sh"; runtime.GOOS == "windows" {
			name, args = "powershell", []string{"-NoProfile", "-NonInteractive", "-Command", text}
		}
	}
	return exec.Command(name, args...) //nolint:gosec,noctx // Running it is the tool's job, and proc ends it.
}

func without(environment, names []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.ContainsFunc(names, func(hidden string) bool {
			return name == hidden || runtime.GOOS == "windows" && strings.EqualFold(name, hidden)
		})
	})
}
