package extension

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"
)

// defaultShutdownLimit bounds OnShutdown when the host names no limit.
const defaultShutdownLimit = 5 * time.Second

// read takes in messages until a request arrives. It then leaves the reading to
// a new goroutine and answers on this one, which saves the request a wake-up.
// The reader itself never writes and never runs a handler.
func (c *Client) read() {
	for c.link.in.Scan() {
		line := bytes.TrimSpace(c.link.in.Bytes())
		if len(line) == 0 {
			continue
		}
		msg, err := jsonrpc2.DecodeMessage(line)
		if err != nil {
			log.Printf("skipped a line that is not JSON-RPC: %v", err)
			continue
		}
		switch msg := msg.(type) {
		case *jsonrpc2.Response:
			c.link.deliver(msg)
		case *jsonrpc2.Notification:
			logFailure(msg.Method(), func() error { return c.notified(msg) })
		case *jsonrpc2.Call:
			answer := c.admit(msg)
			go c.read()
			answer()
			return
		}
	}
	c.endOfInput(c.link.in.Err())
}

func (c *Client) endOfInput(err error) {
	first := c.markStopping()
	if !first {
		return // the shutdown request ends Serve, once it is answered
	}
	c.stop(defaultShutdownLimit)
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		err = fmt.Errorf("reading from the host: %w", errFrameTooLarge)
	case errors.Is(err, io.ErrClosedPipe):
		err = nil
	}
	c.finish(err)
}

// admit does the part of a request that must keep wire order, and returns the
// rest. The request's memory is the reader's, so admit decodes it.
func (c *Client) admit(call *jsonrpc2.Call) (answer func()) {
	if call.Method() == MethodShutdown {
		return c.admitShutdown(call)
	}
	id := call.ID()
	admitted := c.beginHandler()
	if !admitted {
		return func() { c.link.reply(id, nil, ReasonProtocolError.Errorf("the sidecar is shutting down")) }
	}
	work, err := c.route(call)
	return func() {
		defer c.running.Done()
		if err != nil {
			c.link.reply(id, nil, err)
			return
		}
		work()
	}
}

func (c *Client) route(call *jsonrpc2.Call) (work func(), err error) {
	switch method := call.Method(); {
	case method == MethodInitialize:
		return c.admitInitialize(call)
	case c.hello.Load() == nil:
		return nil, ReasonProtocolError.Errorf("%s came before %s", method, MethodInitialize)
	case method == MethodIntercept:
		return c.admitIntercept(call)
	case method == MethodCatalog:
		return bind(c, call, MethodCatalog, c.catalog)
	case method == MethodStreamOpen && c.on.provide != nil:
		return c.admitStream(call)
	case method == MethodStreamCancel:
		return bind(c, call, MethodStreamCancel, c.cancelStream)
	case method == MethodUIAction && c.on.action != nil:
		return bind(c, call, MethodUIAction, c.action)
	case method == MethodUISubmit && c.on.submit != nil:
		return bind(c, call, MethodUISubmit, c.submit)
	case method == MethodToolCall && c.on.tool != nil:
		return bind(c, call, MethodToolCall, c.tool)
	case method == MethodMentionSuggest:
		return bind(c, call, MethodMentionSuggest, c.suggestMentions)
	case method == MethodMentionResolve && c.on.resolve != nil:
		return bind(c, call, MethodMentionResolve, c.resolveMention)
	default:
		return nil, ReasonUnknownMethod.Errorf("this sidecar does not serve %s", method)
	}
}

// bind decodes a request, and returns the work of answering it with serve.
func bind[P, R any](c *Client, call *jsonrpc2.Call, method string, serve func(*P) (R, error)) (func(), error) {
	id := call.ID()
	params, err := decodeParams[P](call.Params())
	return func() { c.answer(id, method, func() (any, error) { return serve(params) }) }, err
}

// answer replies to a request with what serve returns, once the handshake is answered.
func (c *Client) answer(id jsonrpc2.ID, method string, serve func() (any, error)) {
	<-c.declared
	var result any
	err := protect(method, func() (err error) {
		result, err = serve()
		return err
	})
	c.link.reply(id, result, err)
}

func decodeParams[P any](raw []byte) (*P, error) {
	params := new(P)
	if len(raw) > 0 {
		if err := json.Unmarshal(raw, params, lenient); err != nil {
			return nil, ReasonInvalidParams.Errorf("%v", err)
		}
	}
	return params, nil
}

func (c *Client) admitShutdown(call *jsonrpc2.Call) func() {
	id, limit := call.ID(), defaultShutdownLimit
	if p, err := decodeParams[ShutdownParams](call.Params()); err == nil && p.TimeoutMillis > 0 {
		limit = time.Duration(p.TimeoutMillis) * time.Millisecond
	}
	first := c.markStopping()
	if !first {
		return func() { c.link.reply(id, Accepted{true}, nil) }
	}
	return func() {
		c.stop(limit)
		within(limit, func(context.Context) { c.link.reply(id, Accepted{true}, nil) })
		c.finish(nil)
	}
}

// notified starts the handler of a notification. Unknown ones are dropped.
func (c *Client) notified(n *jsonrpc2.Notification) error {
	switch {
	case c.hello.Load() == nil:
	case n.Method() == MethodInitialized:
		wasReady := c.ready.Swap(true)
		if !wasReady && c.on.initialized != nil {
			c.background(MethodInitialized, func() error { return c.on.initialized(c.life) })
		}
	case n.Method() == MethodInterceptCancel:
		return c.cancelIntercept(n.Params())
	case n.Method() == MethodEvent && (c.on.event != nil || c.on.done != nil):
		event, err := decodeParams[EventParams](n.Params())
		if err != nil {
			return err
		}
		c.queueEvent(event)
	}
	return nil
}

// background runs f once the handshake is answered, unless the client is stopping.
func (c *Client) background(method string, f func() error) (started bool) {
	admitted := c.beginHandler()
	if !admitted {
		return false
	}
	go func() {
		defer c.running.Done()
		<-c.declared
		logFailure(method, func() error {
			if err := f(); c.life.Err() == nil || !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		})
	}()
	return true
}

// queueEvent handles event after those before it. Only the reader calls it.
func (c *Client) queueEvent(event *EventParams) {
	previous, done := c.lastEvent, make(chan struct{})
	started := c.background(MethodEvent, func() (err error) {
		defer close(done)
		// Fetch before waiting: the host keeps only its latest objects.
		event.Payload, err = c.resolve(c.life, event.Payload, event.Externalized)
		<-previous
		if err != nil {
			return err
		}
		event.Externalized = nil
		return c.handleEvent(event)
	})
	if started {
		c.lastEvent = done
	}
}

func (c *Client) handleEvent(event *EventParams) error {
	switch {
	case event.Event == PointInferenceDone && c.on.done != nil:
		done, err := Decode[InferenceDonePayload](event.Payload)
		if err != nil {
			return err
		}
		return c.on.done(c.life, &done)
	case c.on.event != nil:
		return c.on.event(c.life, event)
	}
	return nil
}

// budget returns the context for a request that the host gave millis to finish.
// reasonix-ls stops that clock while the user answers a question, so only the
// host knows when it runs out, and no deadline is set.
func (c *Client) budget(millis int) (context.Context, context.CancelFunc) {
	if !c.hasDeadline(millis) {
		return c.life, func() {}
	}
	return context.WithTimeout(c.life, time.Duration(millis)*time.Millisecond)
}

func (c *Client) hasDeadline(millis int) bool { return !c.editor && millis > 0 }

// errorText is err's message as valid UTF-8, never blank and never near a frame's size.
func errorText(err error) string {
	const limit = 8 << 10
	text := strings.TrimSpace(err.Error())
	return cmp.Or(strings.ToValidUTF8(text[:min(len(text), limit)], "\uFFFD"), "failed")
}
