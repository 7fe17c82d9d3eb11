// Package bridge is the connection to an editor: framing, lifecycle, document
// sync and the table of commands. It turns the editor's messages into calls on
// the app, and leaves what the user sees to a presenter.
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

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
)

// teardownLimit bounds the wait at exit, when an editor has stopped reading.
const teardownLimit = 8 * time.Second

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
	setup  app.Setup
	log    *zap.Logger
	client *client.Client
	leave  context.CancelCauseFunc // ends Serve
	cancel context.CancelFunc      // ends the client's context, and with it every request
	closed sync.Once

	leaving    atomic.Bool // the process is about to exit
	phase      atomic.Int32
	starting   sync.Mutex // keeps teardown and initialize apart
	unanswered atomic.Int32
	requests   sync.Map // jsonrpc2.ID to context.CancelFunc

	// These are set by initialize.
	session     session
	commands    *commands
	completions *completions
}

// Serve speaks LSP on in and out until the editor leaves or ctx ends, and then
// stops every sidecar. It may leave a goroutine blocked on in.
func Serve(ctx context.Context, in io.Reader, out io.Writer, setup app.Setup) error {
	running, cancel := context.WithCancel(context.Background())
	s := &server{setup: setup, log: setup.Log, cancel: cancel}
	ctx, s.leave = context.WithCancelCause(ctx)
	defer s.leave(nil)
	conn := jsonrpc2.NewConn(newStream(in, out, s), jsonrpc2.WithCodec(codec{}))
	s.client = client.New(running, conn, s.log)
	conn.Go(context.Background(), s.handle)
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
		if s.session.app != nil {
			s.session.app.Close()
			defer s.session.presenter.Close()
		}
		s.client.Tasks.Close()
	})
}
