package extension

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
)

// lenient lets text through that is not valid UTF-8, as file contents may be.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// link carries JSON-RPC messages as lines. It stands in for a jsonrpc2.Conn,
// which caps no frame, makes a system call for each notification, and drops the
// replies that finish after the end of input.
type link struct {
	in *bufio.Scanner

	mu     sync.Mutex // held while writing, so a full pipe slows every sender
	out    *bufio.Writer
	queued chan struct{} // signals that out holds unflushed frames

	lastID  atomic.Int64
	pending sync.Map // jsonrpc2.ID to chan *jsonrpc2.Response
}

func newLink(in io.Reader, out io.Writer) *link {
	const bufferBytes = 64 << 10
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, bufferBytes), MaxFrameBytes)
	return &link{in: lines, out: bufio.NewWriterSize(out, bufferBytes), queued: make(chan struct{}, 1)}
}

// errFrameTooLarge fails one message; the connection stays usable.
var errFrameTooLarge = errors.New("message exceeds the frame limit of 8 MiB")

// send writes msg. Unless flush is set it may share a write with later messages,
// but it never waits for one.
func (l *link) send(msg jsonrpc2.Message, flush bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	frame := append(jsonrpc2.AppendMessage(l.out.AvailableBuffer(), msg), '\n')
	if len(frame) > MaxFrameBytes {
		return errFrameTooLarge
	}
	if _, err := l.out.Write(frame); err != nil {
		return err
	}
	if flush {
		return l.out.Flush()
	}
	select {
	case l.queued <- struct{}{}:
	default:
	}
	return nil
}

// flushQueued writes out what send left in the buffer, until done closes.
func (l *link) flushQueued(done <-chan struct{}) {
	for {
		select {
		case <-done:
			return
		case <-l.queued:
			l.mu.Lock()
			_ = l.out.Flush() // the writer keeps the error for the next send
			l.mu.Unlock()
		}
	}
}

func (l *link) notify(method string, params any, flush bool) error {
	raw, err := json.Marshal(params, lenient)
	if err != nil {
		return err
	}
	return l.send(jsonrpc2.NewNotification(method, raw), flush)
}

// reply answers a request with result or, if it is set, err. A failed write is
// not reported: the host is gone, and the end of input follows.
func (l *link) reply(id jsonrpc2.ID, result any, err error) {
	var raw []byte
	if err == nil {
		raw, err = json.Marshal(result, lenient)
	}
	if err == nil {
		err = l.send(jsonrpc2.NewResponse(id, raw, nil), true)
		if !errors.Is(err, errFrameTooLarge) {
			return
		}
		err = ReasonFrameTooLarge.Errorf("%v", err)
	}
	_ = l.send(jsonrpc2.NewResponse(id, nil, wireError(err)), true)
}

// wireError gives err a code and a reason, and a message fit for the wire.
func wireError(err error) error {
	known, ok := errors.AsType[*jsonrpc2.Error](err)
	if !ok {
		return ReasonInternal.Errorf("%s", errorText(err))
	}
	return &jsonrpc2.Error{Code: known.Code, Message: errorText(err), Data: known.Data}
}

// call sends a request and waits for its answer, or for either context to end.
func (l *link) call(ctx, life context.Context, method string, params, result any) error {
	raw, err := json.Marshal(params, lenient)
	if err != nil {
		return err
	}
	id, answer := jsonrpc2.NewNumberID(l.lastID.Add(1)), make(chan *jsonrpc2.Response, 1)
	l.pending.Store(id, answer)
	defer l.pending.Delete(id)
	if err := l.send(jsonrpc2.NewCall(id, method, raw), true); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-life.Done():
		return life.Err()
	case response := <-answer:
		if err := response.Err(); err != nil {
			return err
		}
		return json.Unmarshal(response.Result(), result, lenient)
	}
}

// deliver hands a response to the call that waits for it, if one still does.
func (l *link) deliver(response *jsonrpc2.Response) {
	answer, ok := l.pending.LoadAndDelete(response.ID())
	if ok {
		answer.(chan *jsonrpc2.Response) <- response
	}
}
