package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
)

const (
	usualCommandTime = 120 * time.Second
	maxCommandTime   = 10 * time.Minute
	// drainTime bounds the wait for a process that outlived its tree and still
	// holds the pipe.
	drainTime = time.Second
)

// command is a call of the tool bash.
type command struct {
	text  string
	limit time.Duration
}

func (e Env) planBash(_ context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Command string `json:"command"`
		Millis  int64  `json:"timeout_ms"`
	}
	switch err := decode(arguments, &args); {
	case err != nil:
		return Plan{}, err
	case strings.TrimSpace(args.Command) == "":
		return Plan{}, errors.New("command is required")
	case strings.ContainsRune(args.Command, 0):
		return Plan{}, errors.New("command can't hold a NUL character")
	case e.Root == "":
		return Plan{}, errors.New("no workspace folder is open")
	}
	c := command{args.Command, timeLimit(args.Millis, time.Millisecond, usualCommandTime, maxCommandTime)}
	return Plan{Detail: c.text, Run: func(ctx context.Context, _ review.Applied) (string, error) {
		return c.run(ctx, e.Root, e.KeyVariables)
	}}, nil
}

// run runs the command in dir, without the variables named in hide, and ends
// all that it started. The output, stdout and stderr together, is returned
// beside an error too; the error's own text only says how the command ended.
func (c command) run(ctx context.Context, dir string, hide []string) (output string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", fmt.Errorf("the command can't start: %w", err)
	}
	defer func() { _ = reader.Close() }()
	cmd := SystemShell().command(c.text)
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

func (c command) await(ctx context.Context, tree *proc.Tree) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(c.limit):
		return fmt.Errorf("the command timed out after %v and was ended", c.limit)
	case <-tree.Exited():
	}
	if status, ok := tree.Status(); !ok {
		return fmt.Errorf("the command failed: %s", status)
	}
	return nil
}

func without(environment, names []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.ContainsFunc(names, func(hidden string) bool {
			return name == hidden || runtime.GOOS == "windows" && strings.EqualFold(name, hidden)
		})
	})
}
