package hook

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// maxUnawaited is how many hooks may run at once with nothing waiting for them.
	maxUnawaited = 32
	// closeLimit is how long those have when the server exits.
	closeLimit = 2 * time.Second
)

// Machine is what the hooks of all plugins share. Its exported fields are set before its first use.
type Machine struct {
	DataDir, ReasonixHome string
	// SystemShell is the program that runs the commands of the tool bash.
	SystemShell string
	// KeyVariables names the environment variables that hold providers' keys.
	KeyVariables func() []string
	// Untrusted keeps hooks from running in the workspace, whose code they might start.
	Untrusted bool

	mu      sync.Mutex
	closed  bool
	cancels map[*context.CancelFunc]bool
	running sync.WaitGroup
}

// Go runs hooks that nothing waits for, or says why it does not.
func (m *Machine) Go(work func(context.Context)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.closed:
		return errors.New("was not started, since the server is shutting down")
	case len(m.cancels) == maxUnawaited:
		return errors.New("was not started, since too many hooks are running in the background")
	case m.cancels == nil:
		m.cancels = map[*context.CancelFunc]bool{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	m.cancels[&cancel] = true
	m.running.Go(func() {
		defer cancel()
		work(ctx)
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.cancels, &cancel)
	})
	return nil
}

// Close gives the hooks in the background a moment to finish, and then ends them.
func (m *Machine) Close() {
	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	defer time.AfterFunc(closeLimit, m.stop).Stop()
	m.running.Wait()
}

func (m *Machine) stop() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for cancel := range m.cancels {
		(*cancel)()
	}
}
