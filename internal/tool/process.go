package tool

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/proc"
)

// unattended is the environment that keeps programs from waiting for a person. An
// editor leaves its file as it is, a pager prints all, and a prompt for a password fails.
var unattended = []string{
	"EDITOR=true", "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
	"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never",
	"DEBIAN_FRONTEND=noninteractive", "TERM=dumb",
	"PYTHONUNBUFFERED=1", // Python would hold its output back from a pipe.
}

// process is a running shell, and all that it starts.
type process struct {
	tree   *proc.Tree
	output *proc.Output
}

// startProcess runs a command in the workspace folder, and copies its stdout and stderr to out.
func (e Env) startProcess(command string, out io.Writer) (*process, error) {
	output, err := proc.Capture(func(r io.Reader) { _, _ = io.Copy(out, r) })
	if err != nil {
		return nil, fmt.Errorf("the command can't start: %w", err)
	}
	cmd := SystemShell().command(command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = e.Root, output.File, output.File
	cmd.Env = append(without(cmd.Environ(), e.KeyVariables), unattended...)
	tree, err := proc.Start(cmd)
	if err != nil {
		output.Wait()
		return nil, fmt.Errorf("the command can't start: %w", err)
	}
	return &process{tree, output}, nil
}

// finish waits for the shell, for ctx or for the limit, if there is one. It then
// ends all that the command started. The error only says how the command ended.
func (p *process) finish(ctx context.Context, limit time.Duration) error {
	defer p.end()
	var expired <-chan time.Time
	if limit > 0 {
		expired = time.After(limit)
	}
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-expired:
		return fmt.Errorf("the command timed out after %v and was ended", limit)
	case <-p.tree.Exited():
	}
	if status, ok := p.tree.Status(); !ok {
		return fmt.Errorf("the command failed: %s", status)
	}
	return nil
}

func (p *process) end() {
	p.tree.Kill()
	p.output.Wait()
}

func without(environment, names []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.ContainsFunc(names, func(hidden string) bool {
			return name == hidden || runtime.GOOS == "windows" && strings.EqualFold(name, hidden)
		})
	})
}
