package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"go.lsp.dev/uri"
)

// sessionLimit ends a server that has hung.
const sessionLimit = 3 * time.Minute

const configText = `default_model = "mock/instant"

[[providers]]
name = "mock"
kind = "openai"
base_url = %q
models = ["instant"]
fim = "completions"

[completion]
model = "mock/instant"
`

// session is a running server whose workspace and settings are in a temporary
// folder, so that nothing of the user's own set-up takes part.
type session struct {
	client
	model *model
	dir   string
	cmd   *exec.Cmd
}

// withSession runs work against a server whose only model is m.
func withSession[T any](m *model, args []string, work func(*session) (T, error)) (result T, err error) {
	dir, err := os.MkdirTemp("", "reasonix-ls-bench")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	ctx, kill := context.WithTimeout(context.Background(), sessionLimit)
	defer kill()
	s := &session{model: m, dir: dir, cmd: exec.CommandContext(ctx, *serverPath, append(args, "--log-level", "warn")...)}
	if err := s.start(); err != nil {
		return result, err
	}
	if err = s.initialize(); err == nil {
		result, err = work(s)
	}
	return result, errors.Join(err, s.stop())
}

func (s *session) root() string { return filepath.Join(s.dir, "project") }

func (s *session) start() error {
	text := fmt.Sprintf(configText, s.model.URL+"/v1")
	if err := errors.Join(os.Mkdir(s.root(), 0o700), writeOld(filepath.Join(s.dir, "config.toml"), text)); err != nil {
		return err
	}
	s.cmd.Env = append(os.Environ(), "HOME="+s.dir, "USERPROFILE="+s.dir, "REASONIX_LS_HOME="+s.dir, "REASONIX_HOME="+filepath.Join(s.dir, "reasonix"))
	s.cmd.Stderr = os.Stderr
	stdin, inErr := s.cmd.StdinPipe()
	stdout, outErr := s.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	s.client = client{in: bufio.NewReader(stdout), out: stdin}
	if err := s.cmd.Start(); err != nil {
		return fmt.Errorf("%w; run `make bench` in the repository's root", err)
	}
	return nil
}

func (s *session) initialize() error {
	_, err := s.call("initialize", obj{
		"workspaceFolders": []obj{{"uri": uri.File(s.root()), "name": "project"}},
		"capabilities":     obj{"textDocument": obj{"inlineCompletion": obj{}}, "workspace": obj{"workspaceEdit": obj{"documentChanges": true}}},
	}, nil)
	s.notify("initialized", obj{})
	return err
}

func (s *session) stop() error {
	_, err := s.call("shutdown", nil, nil)
	s.notify("exit", obj{})
	_, _ = s.out.Write(s.queued) // Wait reports a server that has gone
	return errors.Join(err, s.cmd.Wait())
}
