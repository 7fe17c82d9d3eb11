package editor

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// Error codes of JSON-RPC and LSP.
const (
	ParseError     = -32700
	InvalidRequest = -32600
	MethodNotFound = -32601
	InvalidParams  = -32602
	NotInitialized = -32002
	Cancelled      = -32800
	RequestFailed  = -32803
)

// Error is the error member of a response.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

// Message is a request, notification or response from the server.
type Message struct {
	ID     json.RawMessage `json:"id,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Err    *Error          `json:"error,omitempty"`
	At     time.Time       `json:"-"` // when it was read
}

// Write sends bytes as they are, with no header. A server that has gone shows
// up in the next wait, so the error can usually be dropped.
func (e *Editor) Write(data []byte) error {
	e.writeMu.Lock()
	defer e.writeMu.Unlock()
	_, err := e.stdin.Write(data)
	return err
}

// Frame sends body, which need not be JSON, as one message.
func (e *Editor) Frame(body string) {
	_ = e.Write(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (e *Editor) send(message Object, params any) {
	message["jsonrpc"] = "2.0"
	if params != nil {
		message["params"] = params
	}
	e.Frame(string(encode(message)))
}

// Notify sends a notification. Nil params are left out.
func (e *Editor) Notify(method string, params any) { e.send(Object{"method": method}, params) }

// Call sends a request and waits for its reply.
func (e *Editor) Call(method string, params any) Reply {
	e.t.Helper()
	return e.Go(method, params).Wait()
}

// Pending is a request in flight.
type Pending struct {
	e      *Editor
	id     int
	method string
	done   chan struct{}
	reply  Message
}

// Go sends a request and does not wait. Any goroutine may call it.
func (e *Editor) Go(method string, params any) *Pending {
	e.mu.Lock()
	e.lastID++
	p := &Pending{e: e, id: e.lastID, method: method, done: make(chan struct{})}
	e.pending[p.id] = p
	e.mu.Unlock()
	e.send(Object{"id": p.id, "method": method}, params)
	return p
}

// Cancel sends $/cancelRequest. The server still owes a reply.
func (p *Pending) Cancel() { p.e.Notify("$/cancelRequest", Object{"id": p.id}) }

// Done reports whether the reply has arrived.
func (p *Pending) Done() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Wait returns the reply.
func (p *Pending) Wait() Reply {
	p.e.t.Helper()
	return p.WaitFor(await.Limit)
}

// WaitFor is Wait for a request that may take longer than usual.
func (p *Pending) WaitFor(limit time.Duration) Reply {
	p.e.t.Helper()
	select {
	case <-p.done:
	case <-p.e.exited:
	case <-time.After(limit):
	}
	if !p.Done() {
		p.e.fail("no reply to %s (id %d)", p.method, p.id)
	}
	return Reply{p.reply, p}
}

// Reply is the server's answer to a request.
type Reply struct {
	Message
	to *Pending
}

// OK expects a result and not an error.
func (r Reply) OK() Reply {
	r.to.e.t.Helper()
	if r.Err != nil {
		r.to.e.fail("%s failed: %v", r.to.method, r.Err)
	}
	return r
}

// Into expects a result and decodes it into v.
func (r Reply) Into(v any) {
	r.to.e.t.Helper()
	r.to.e.check(json.Unmarshal(r.OK().Result, v))
}

// Fails expects an error with that code, whose message holds every part.
func (r Reply) Fails(code int, parts ...string) {
	r.to.e.t.Helper()
	if r.Err == nil || r.Err.Code != code || !hasAll(r.Err.Message, parts) {
		r.to.e.fail("%s: want error %d with %q, got %s", r.to.method, code, parts, encode(r.Message))
	}
}

// Refused expects the error that a command gives for any refusal or failure.
func (r Reply) Refused(parts ...string) {
	r.to.e.t.Helper()
	r.Fails(RequestFailed, parts...)
}

func (e *Editor) read(stdout io.Reader) {
	in := textproto.NewReader(bufio.NewReader(stdout))
	for {
		m, err := readMessage(in)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				e.fault("stdout is not LSP: %v", err)
			}
			_, _ = io.Copy(io.Discard, stdout)
			return
		}
		e.receive(m)
	}
}

func readMessage(in *textproto.Reader) (Message, error) {
	header, err := in.ReadMIMEHeader()
	if err != nil {
		return Message{}, err
	}
	size, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return Message{}, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(in.R, body); err != nil {
		return Message{}, err
	}
	m := Message{At: time.Now()}
	err = json.Unmarshal(body, &m)
	return m, err
}

func (e *Editor) receive(m Message) {
	e.mu.Lock()
	e.received = append(e.received, m)
	e.mu.Unlock()
	switch {
	case m.Method == "":
		e.settle(m)
	case m.ID != nil:
		go e.answer(m)
	}
}

// settle hands a response to its request. Responses to raw frames have ids that
// Go never gave out, and are only recorded.
func (e *Editor) settle(m Message) {
	id, _ := strconv.Atoi(string(m.ID))
	e.mu.Lock()
	p, issued := e.pending[id], id >= 1 && id <= e.lastID
	delete(e.pending, id)
	e.mu.Unlock()
	if p != nil {
		p.reply = m
		close(p.done)
	} else if issued {
		e.fault("request %d got a second reply", id)
	}
}
