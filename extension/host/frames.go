package host

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

const (
	maxBacklog      = 32 << 20 // of frames that a sidecar has not read yet
	maxEventBacklog = 1 << 20  // beyond it, events are dropped
	stallLimit      = 10 * time.Second
	keptBuffer      = 64 << 10 // a larger write buffer is not reused
)

var (
	errOversize = fmt.Errorf("it sent a frame larger than %d MiB", extension.MaxFrameBytes>>20)
	errStalled  = errors.New("it stopped reading its input")
)

// frames is the NDJSON stream to one sidecar. Reads are capped, and writes never
// block: they go to a bounded backlog, which a goroutine drains.
type frames struct {
	link  io.ReadWriter
	in    *bufio.Scanner
	stray func(line []byte)   // called for a line that is no JSON-RPC message
	chunk func(params []byte) // takes provider chunks, which come too fast for the connection's dispatch
	down  func(error)         // called when either direction fails
	eof   chan struct{}       // closed when reading has ended

	mu      sync.Mutex
	backlog []byte
	writing atomic.Bool // drain is writing what came before the backlog
	ending  bool        // the shutdown request is about to be sent
	ended   bool        // the shutdown request was sent, so only replies may follow
	wake    chan struct{}
}

func newFrames(link io.ReadWriter, stray, chunk func([]byte), down func(error)) *frames {
	in := bufio.NewScanner(link)
	in.Buffer(make([]byte, 16<<10), extension.MaxFrameBytes)
	return &frames{link: link, in: in, stray: stray, chunk: chunk, down: down, eof: make(chan struct{}), wake: make(chan struct{}, 1)}
}

func (f *frames) Read(context.Context) (jsonrpc2.Message, int64, error) {
	for f.in.Scan() {
		line := bytes.TrimSpace(f.in.Bytes())
		if len(line) == 0 {
			continue
		}
		msg, err := jsonrpc2.DecodeMessage(line)
		switch note, isNote := msg.(*jsonrpc2.Notification); {
		case err != nil:
			f.stray(line)
		case isNote && note.Method() == extension.MethodStreamChunk:
			f.chunk(note.Params())
		default:
			return msg, int64(len(line)), nil
		}
	}
	close(f.eof)
	if errors.Is(f.in.Err(), bufio.ErrTooLong) {
		f.down(errOversize)
	} else {
		f.down(io.EOF)
	}
	return nil, 0, io.EOF
}

func (f *frames) Write(_ context.Context, msg jsonrpc2.Message) (int64, error) {
	f.mu.Lock()
	before := len(f.backlog)
	if before > maxBacklog {
		f.mu.Unlock()
		f.down(errStalled)
		return 0, errStalled
	}
	f.backlog = append(jsonrpc2.AppendMessage(f.backlog, msg), '\n')
	if f.ending {
		view, _ := jsonrpc2.ScanMessageView(bytes.TrimSpace(f.backlog[before:]))
		if method, isRequest := view.MethodString(); isRequest && f.ended {
			f.backlog = f.backlog[:before] // Its caller fails when the run ends.
		} else if method == extension.MethodShutdown {
			f.ended = true
		}
	}
	size := len(f.backlog) - before
	f.mu.Unlock()
	select {
	case f.wake <- struct{}{}:
	default:
	}
	return int64(size), nil
}

// take gives drain the backlog in exchange for a spare buffer.
func (f *frames) take(spare []byte) (batch []byte) {
	f.mu.Lock()
	defer f.mu.Unlock()
	batch, f.backlog = f.backlog, spare[:0]
	f.writing.Store(len(batch) > 0)
	return batch
}

// expectShutdown makes the coming shutdown request the last one, whatever other
// goroutines are about to send.
func (f *frames) expectShutdown() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ending = true
}

// Close does nothing: the run owns the transport.
func (*frames) Close() error { return nil }

func (f *frames) congested() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.backlog) > maxEventBacklog
}

// drain writes the backlog until ctx ends. A sidecar may leave its input unread
// while it is busy with a call, which has a limit of its own.
func (f *frames) drain(ctx context.Context, busy func() bool) {
	var stall *time.Timer
	stall = time.AfterFunc(stallLimit, func() {
		switch {
		case !f.writing.Load():
		case busy():
			stall.Reset(time.Second)
		default:
			f.down(errStalled)
		}
	})
	stall.Stop()
	var batch []byte
	for {
		select {
		case <-f.wake:
		case <-ctx.Done():
			return
		}
		for batch = f.take(batch); len(batch) > 0; batch = f.take(batch) {
			stall.Reset(stallLimit)
			_, err := f.link.Write(batch)
			stall.Stop()
			if err != nil {
				f.down(io.EOF)
				return
			}
			if cap(batch) > keptBuffer {
				batch = nil
			}
		}
	}
}

// rawCodec passes bodies through: the run encodes and checks them itself.
type rawCodec struct{}

func (rawCodec) Marshal(v any) ([]byte, error) {
	raw, _ := v.(jsonrpc2.RawMessage)
	return raw, nil
}

func (rawCodec) Unmarshal(data []byte, v any) error {
	if raw, ok := v.(*jsonrpc2.RawMessage); ok {
		*raw = data // A decoded message owns its bytes.
	}
	return nil
}
