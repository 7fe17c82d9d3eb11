package config

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	maxCommandOutput = 64 << 10
	maxShownStderr   = 400
)

// A keyRun is one run of an api_key_command, shared by all who wait for it.
type keyRun struct {
	argv []string
	done chan struct{} // closed once key and err are set
	key  string
	err  error
}

// Forget drops the key that a provider's command gave, so that the next request
// runs it again. A run that is under way is kept: its key is yet to be tried.
func (k *Keys) Forget(provider string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if run := k.runs[provider]; run != nil && run.key != "" {
		delete(k.runs, provider)
	}
}

// fromCommand leaves the command running when ctx ends: other requests may wait
// for it, and the user may be halfway through unlocking a vault.
func (k *Keys) fromCommand(ctx context.Context, spec providers.Spec) (string, error) {
	run, err := k.join(spec)
	if err != nil {
		return "", err
	}
	select {
	case <-run.done:
		return run.key, run.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// join returns the run of spec's command, and starts one if there is none.
func (k *Keys) join(spec providers.Spec) (*keyRun, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if run := k.runs[spec.Name]; run != nil && run.err == nil && slices.Equal(run.argv, spec.APIKeyCommand) {
		return run, nil
	}
	if err := k.ctx.Err(); err != nil {
		return nil, err
	}
	run := &keyRun{argv: spec.APIKeyCommand, done: make(chan struct{})}
	k.runs[spec.Name] = run
	k.running.Go(func() {
		key, err := k.execute(run.argv)
		redact.Remember(key)
		k.mu.Lock()
		defer k.mu.Unlock()
		run.key, run.err = key, err
		close(run.done)
	})
	return run, nil
}

// execute returns the first line that the command prints, which is where pass
// and similar programs put the secret. No error holds any of its standard output.
func (k *Keys) execute(argv []string) (string, error) {
	if err := os.MkdirAll(k.paths.ConfigDir, 0o700); err != nil {
		return "", err
	}
	stdout, printed, err := capture()
	if err != nil {
		return "", err
	}
	stderr, complained, err := capture()
	if err != nil {
		printed()
		return "", err
	}
	cmd := exec.Command(ExpandHome(argv[0]), argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = k.paths.ConfigDir, stdout, stderr
	cmd.Env = cmd.Environ()
	err = k.await(cmd)
	key, _, _ := strings.Cut(strings.TrimSpace(printed()), "\n")
	key, complaint := strings.TrimSpace(key), strings.TrimSpace(complained())
	switch {
	case key != "" && err == nil:
		return key, nil
	case key != "":
		complaint = strings.ReplaceAll(complaint, key, "****")
	case err == nil:
		err = errors.New("it printed no key")
	}
	if complaint == "" {
		return "", err
	}
	return "", fmt.Errorf("%w: %s", err, display.Line(redact.Text(complaint), maxShownStderr))
}

func (k *Keys) await(cmd *exec.Cmd) error {
	tree, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	defer tree.Kill()
	select {
	case <-tree.Exited():
	case <-time.After(k.commandLimit):
		return fmt.Errorf("it did not end within %s", k.commandLimit)
	case <-k.ctx.Done():
		return k.ctx.Err()
	}
	if status, ok := tree.Status(); !ok {
		return errors.New(status)
	}
	return nil
}

// capture returns a pipe for a child to write to, so that a key never touches
// the disk. Call text once, after the child has ended.
func capture() (w *os.File, text func() string, err error) {
	var data []byte
	output, err := proc.Capture(func(r io.Reader) { data, _ = io.ReadAll(io.LimitReader(r, maxCommandOutput)) })
	if err != nil {
		return nil, nil, err
	}
	return output.File, func() string {
		output.Wait()
		return string(data)
	}, nil
}
