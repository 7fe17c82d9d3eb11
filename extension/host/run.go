package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"
	"golang.org/x/time/rate"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	shutdownLimit = 2 * time.Second        // for the answer to extension/shutdown
	exitLimit     = 750 * time.Millisecond // from the end of its input to the kill
)

// run is one process of a sidecar, from launch to exit.
type run struct {
	*sidecar
	link    transport
	frames  *frames
	conn    jsonrpc2.Conn
	session extension.Session

	ctx context.Context // ends when the run starts to go down
	end context.CancelCauseFunc

	gone  chan struct{} // closed when cause is set and the process is gone
	cause error
	tasks sync.WaitGroup

	laterMinor atomic.Bool // its unknown members are ignored
	handshaken atomic.Bool // the handshake is done
	closing    atomic.Bool
	seq        atomic.Uint64
	timeouts   atomic.Int32 // in a row
	notifying  atomic.Int32 // UINotify intercepts under way
	serving    atomic.Int32 // its own requests under way
	strayLines *rate.Limiter

	service       func() Service // made at its first use
	modelCalls    modelCalls
	documentCalls atomic.Int32  // under way
	publishes     atomic.Uint64 // of diagnostics, so far

	content contentStore
	work    work
	streams streams
}

func launch(s *sidecar) (*run, error) {
	link, err := connect(s)
	if err != nil {
		return nil, err
	}
	r := &run{sidecar: s, link: link, gone: make(chan struct{}), strayLines: newLogLimiter()}
	r.session = extension.Session{
		SessionID:     fmt.Sprintf("boot-%d", s.gen.number),
		WorkspaceRoot: s.gen.host.opts.WorkspaceRoot,
		Generation:    s.gen.number,
	}
	r.ctx, r.end = context.WithCancelCause(context.Background())
	r.service = sync.OnceValue(func() Service { return s.gen.host.opts.Services(r.ctx, s.plugin) })
	r.frames = newFrames(link, r.strayLine, r.serveChunk, r.end)
	r.conn = jsonrpc2.NewConn(r.frames, jsonrpc2.WithCodec(rawCodec{}))
	r.conn.Go(context.Background(), r.serve)
	r.tasks.Go(func() { r.frames.drain(r.ctx, r.work.busy) })
	go r.watch()
	return r, nil
}

// watch takes the run down at its first fault, and works out the cause.
func (r *run) watch() {
	select {
	case <-r.link.Exited():
		r.end(io.EOF)
	case <-r.ctx.Done():
	}
	cause := context.Cause(r.ctx)
	hungUp := errors.Is(cause, io.EOF)
	if hungUp && r.link.Exited() != nil && !waitFor(r.link.Exited(), drainLimit) {
		cause, hungUp = errors.New("it closed its standard input or output"), false
	}
	r.link.Release()
	waitFor(r.frames.eof, drainLimit)
	_ = r.link.Close()
	how, stderr := r.link.ExitDetails()
	if hungUp {
		cause = errors.New(how)
	}
	if stderr != "" {
		cause = fmt.Errorf("%w; stderr: %s", cause, stderr)
	}
	r.cause = cause
	close(r.gone)
}

// wait returns why the run ended, once nothing of it is left.
func (r *run) wait() error {
	<-r.gone
	<-r.conn.Done()
	r.tasks.Wait()
	return r.cause
}

func (r *run) shutdown(reason string) {
	r.work.cancelQuestions()
	if r.snapshot().offer.listens(extension.PointShutdown) {
		payload, _ := encodePayload(extension.ShutdownPayload{Reason: reason})
		_, _ = r.callIntercept(r.ctx, extension.PointShutdown, payload, time.Second) // Teardown goes on regardless.
	}
	r.closing.Store(true)
	r.modelCalls.cancel()
	r.frames.expectShutdown()
	r.work.cancelQuestions()
	ctx, cancel := context.WithTimeout(r.ctx, shutdownLimit)
	defer cancel()
	params := extension.ShutdownParams{TimeoutMillis: int(shutdownLimit.Milliseconds())}
	err := r.call(ctx, 0, extension.MethodShutdown, params, nil)
	if errors.Is(err, context.DeadlineExceeded) {
		r.log.Warn("sidecar did not answer shutdown, and is killed")
	}
	_ = r.link.CloseWrite()
	waitFor(r.ctx.Done(), exitLimit)
	r.end(stopReason(reason))
}

func (r *run) strayLine(line []byte) {
	if !r.strayLines.Allow() {
		return
	}
	quoted := display.Clip(redact.Text(string(line[:min(len(line), maxLogLine)])), tailLineMax)
	r.log.Warn("skipped a stdout line that is no JSON-RPC message", zap.String("line", quoted))
	r.warnOnce("stdout", "printed %q on stdout, which carries only the protocol; it should log to stderr", quoted)
}

// decode reads a body that the sidecar sent. Unknown members are an error,
// unless the sidecar speaks a later minor version.
func (r *run) decode(data []byte, v any) error {
	err := jsonx.Strict(data, v)
	if !errors.Is(err, jsonx.ErrUnknownMember) || !r.laterMinor.Load() {
		return err
	}
	_, seen := r.warned.LoadOrStore("minor", true)
	if !seen {
		r.log.Info("ignoring what a later minor version added", zap.Error(err))
	}
	return jsonx.Unmarshal(data, v)
}
