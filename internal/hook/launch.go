package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// launch is one hook, as it would start in one workspace folder.
type launch struct {
	plugin.Hook
	*Machine
	root      string // the plugin's
	workspace string
	variables variables
}

func (m *Machine) launch(p *plugin.Plugin, h plugin.Hook, workspace string) launch {
	return launch{h, m, p.Root, workspace, variables{
		"REASONIX_PLUGIN_ROOT": p.Root, "REASONIX_PLUGIN_NAME": p.Name, "REASONIX_PLUGIN_VERSION": p.Version,
		"REASONIX_HOME": m.ReasonixHome, "REASONIX_WORKSPACE_ROOT": workspace,
		"CLAUDE_PLUGIN_ROOT": p.Root, "CLAUDE_PLUGIN_DATA": plugin.DataFolder(m.DataDir, p.Name), "CLAUDE_PROJECT_DIR": workspace,
	}}
}

// run starts the hook for e and waits for its end.
func (l launch) run(ctx context.Context, e *Event) ending {
	if l.ContextFile != "" {
		text, err := l.readContextFile()
		return ending{stdout: text, err: err}
	}
	var transcript string
	if speaksClaude(l.Hook) {
		path, remove, err := e.writeTranscript()
		if err != nil {
			return cantStart(err)
		}
		defer remove()
		transcript = path
	}
	input, err := e.input(l.Hook, transcript)
	if err := errors.Join(err, os.MkdirAll(l.variables["CLAUDE_PLUGIN_DATA"], 0o700)); err != nil {
		return cantStart(err)
	}
	end := runProcess(ctx, l.prepare(l.command()), input, l.Timeout)
	if end.err != nil && !end.timedOut {
		end.err = cmp.Or(l.checkProgram(), end.err)
	}
	return end
}

func (l launch) readContextFile() (string, error) {
	path, err := realpath.Existing(l.underRoot(l.ContextFile))
	if err != nil {
		return "", fmt.Errorf("can't read its file: %w", err)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || !realpath.Inside(realpath.Of(l.root), path) {
		return "", errors.New("names no regular file inside the plugin's folder")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("can't read its file: %w", err)
	}
	defer file.Close()
	return readHead(file), nil
}

// underRoot expands a path, and takes a relative one to be the plugin's.
func (l launch) underRoot(path string) string {
	if path = l.variables.expand(path); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.root, path)
}

func (l launch) command() *exec.Cmd {
	if l.Args != nil {
		args := make([]string, len(l.Args))
		for i, arg := range l.Args {
			args[i] = l.variables.expand(arg)
		}
		return exec.Command(l.program(), args...)
	}
	switch shell := l.shell(); {
	case shell == "cmd":
		return cmdLine(l.variables.expandOwn(l.Command))
	case !isPOSIX(shell):
		return exec.Command(shell, "-NoProfile", "-NonInteractive", "-Command", l.variables.expandOwn(l.Command))
	default:
		return exec.Command(shell, "-c", "--", quoteVariables(l.Command))
	}
}

// program is what a hook with args runs: a file of the plugin, or else a bare name on PATH.
func (l launch) program() string {
	name, own := l.variables.expand(l.Command), l.underRoot(l.Command)
	if info, err := os.Stat(own); err == nil && !info.IsDir() || strings.Contains(filepath.ToSlash(name), "/") {
		return own
	}
	return name
}

func (l launch) shell() string {
	switch {
	case l.Shell == "bash" && isPOSIX(l.SystemShell), l.Shell == "" && l.Format == plugin.HookClaude:
		return l.SystemShell
	case l.Shell != "":
		return l.Shell
	case runtime.GOOS == "windows":
		return "cmd"
	}
	return "sh"
}

func isPOSIX(shell string) bool {
	return !slices.Contains([]string{"cmd", "powershell", "pwsh"}, shell)
}

// folder is the hook's working folder.
func (l launch) folder() string {
	if l.Dir != "" || l.workspace == "" {
		return l.underRoot(l.Dir)
	}
	return l.workspace
}

// prepare gives cmd the hook's folder and environment.
func (l launch) prepare(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir = l.folder()
	keys := l.KeyVariables()
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return redact.IsKeyVariable(name, value, keys)
	})
	for name, value := range l.Env {
		cmd.Env = append(cmd.Env, name+"="+l.variables.expand(value))
	}
	for name, value := range l.variables {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}
