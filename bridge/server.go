// Package bridge is the LSP edge of the server. It turns the editor's messages
// into calls on the app, and the app's surfaces into what the editor can show.
//
// It is part of reasonix-ls and not for outside use.
package bridge

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
)

// teardownLimit bounds the wait at exit, when an editor has stopped reading.
const teardownLimit = 8 * time.Second

// storeLimit is how long stopped turns have at exit before the sidecars go.
const storeLimit = 2 * time.Second

// errNoShutdown is returned when the editor sends exit without shutdown, for
// which LSP asks for exit status 1.
var errNoShutdown = errors.New("the editor sent exit without shutdown")

type phase int32

const (
	phaseNew phase = iota
	phaseRunning
	phaseShutDown
)

// server is one connection to an editor.
type server struct {
	setup app.Setup
	log   *zap.Logger
	conn  jsonrpc2.Conn
	leave context.CancelCauseFunc // ends Serve

	// ctx ends at shutdown, and with it all work.
	ctx    context.Context
	cancel context.CancelFunc
	tasks  tasks
	closed sync.Once

	leaving     atomic.Bool // the process is about to exit
	phase       atomic.Int32
	starting    sync.Mutex // keeps teardown and initialize apart
	initialized chan struct{}
	unanswered  atomic.Int32
	requests    sync.Map // jsonrpc2.ID to context.CancelFunc

	// These are set by initialize.
	app    *app.App
	client client

	views       views
	trail       trail
	lastMessage lastMessage
	surfaces    surfaces
	questions   questions
	completions completions
	turns       turns
	chats       chats
	diffs       sync.Map // the id of each proposal under review, to the URI of its diff
	progress    sync.Map // token to context.CancelFunc
	ids         atomic.Uint64
}

// Serve speaks LSP on in and out until the editor leaves or ctx ends, and then
// stops every sidecar. It may leave a goroutine blocked on in.
func Serve(ctx context.Context, in io.Reader, out io.Writer, setup app.Setup) error {
	s := &server{setup: setup, log: setup.Log, initialized: make(chan struct{})}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	ctx, s.leave = context.WithCancelCause(ctx)
	defer s.leave(nil)
	s.conn = jsonrpc2.NewConn(newStream(in, out, s), jsonrpc2.WithCodec(codec{}))
	s.conn.Go(context.Background(), s.handle)
	<-ctx.Done()
	s.leaving.Store(true)
	s.log.Debug("exiting", zap.NamedError("cause", context.Cause(ctx)))

	done := make(chan struct{})
	go func() {
		s.teardown()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(teardownLimit):
	}
	if errors.Is(context.Cause(ctx), errNoShutdown) {
		return errNoShutdown
	}
	return nil
}

func (s *server) teardown() {
	s.closed.Do(func() {
		s.starting.Lock()
		s.phase.Store(int32(phaseShutDown))
		s.starting.Unlock()
		s.cancel()
		if s.app != nil {
			s.turns.awaitEnd(storeLimit) // They store what was done, which takes the sidecars.
			s.app.Close()
		}
		s.turns.tasks.wait()
		s.tasks.wait()
		s.views.removeAll()
	})
}

// tasks counts the work that teardown waits for.
type tasks struct {
	mu      sync.Mutex
	closing bool
	running sync.WaitGroup
}

// enter reports whether work may start; if so, it must call running.Done.
func (t *tasks) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.closing {
		t.running.Add(1)
	}
	return !t.closing
}

func (t *tasks) wait() {
	t.mu.Lock()
	t.closing = true
	t.mu.Unlock()
	t.running.Wait()
}

// background runs work on its own goroutine, unless the server is closing.
func (s *server) background(work func()) {
	if s.tasks.enter() {
		go func() {
			defer s.tasks.running.Done()
			_ = s.safely(func() error { work(); return nil })
		}()
	}
}
