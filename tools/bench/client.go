package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

type obj = map[string]any

// client speaks JSON-RPC on the calling goroutine, one request at a time. Messages
// are encoded before the clock starts, and decoded after it stops.
type client struct {
	in     *bufio.Reader
	out    io.Writer
	queued []byte
	lastID int
	lines  bool                                  // a message is one line, as in ACP, and has no LSP header
	heard  func(params []byte, at time.Duration) // if set, gets each notification that comes during a call
}

// notify queues a notification, which is sent with the next call.
func (c *client) notify(method string, params any) { c.queue(obj{"method": method, "params": params}) }

func (c *client) queue(message obj) {
	message["jsonrpc"] = "2.0"
	body, _ := json.Marshal(message) // maps of strings and numbers always encode
	if c.lines {
		c.queued = fmt.Appendf(c.queued, "%s\n", body)
		return
	}
	c.queued = fmt.Appendf(c.queued, "Content-Length: %d\r\n\r\n%s", len(body), body)
}

// refusal is an error response.
type refusal struct{ Message string }

func (r *refusal) Error() string { return "the server answered: " + r.Message }

// call times from the first byte sent to the last byte of the response.
func (c *client) call(method string, params, result any) (time.Duration, error) {
	c.lastID++
	c.queue(obj{"id": c.lastID, "method": method, "params": params})
	start := time.Now()
	for {
		body, err := c.exchange()
		took := time.Since(start)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", method, err)
		}
		message := struct {
			ID, Result any
			Method     string
			Params     json.RawMessage
			Error      *refusal
		}{Result: result}
		switch err := json.Unmarshal(body, &message); {
		case err != nil:
			return 0, err
		case message.Error != nil:
			return 0, message.Error
		case message.Method == "":
			return took, nil
		case message.ID != nil:
			c.queue(obj{"id": message.ID, "result": nil})
		case c.heard != nil:
			c.heard(message.Params, took)
		}
	}
}

// settle returns once the server has taken in all that was queued. It handles
// messages in order, so its refusal of an unknown method shows that.
func (c *client) settle() error {
	_, err := c.call("$/settle", obj{}, nil)
	if _, refused := errors.AsType[*refusal](err); refused {
		return nil
	}
	return err
}

// exchange sends what is queued, and reads one message.
func (c *client) exchange() ([]byte, error) {
	if len(c.queued) > 0 {
		if _, err := c.out.Write(c.queued); err != nil {
			return nil, err
		}
		c.queued = c.queued[:0]
	}
	if c.lines {
		return c.in.ReadBytes('\n')
	}
	var body []byte
	for {
		line, err := c.in.ReadString('\n')
		if err != nil {
			return nil, err
		}
		if line == "\r\n" {
			_, err = io.ReadFull(c.in, body)
			return body, err
		}
		if value, ok := strings.CutPrefix(line, "Content-Length:"); ok {
			size, err := strconv.ParseUint(strings.TrimSpace(value), 10, 31)
			if err != nil {
				return nil, err
			}
			body = make([]byte, size)
		}
	}
}
