package puppet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Call is a request or notification from the host.
type Call struct {
	*Process // that received it

	Method string
	Params json.RawMessage
	// Payload is that of an intercept or event, fetched if it came as a content
	// ref. For any other method it is Params.
	Payload      json.RawMessage
	Externalized bool
	Timeout      int // timeoutMillis, where the method has it

	name   string // what handlers and Calls know it by
	refs   []extension.ContentRef
	stream *Stream
	after  func() // runs once the answer is sent
}

// Get returns the member of the payload at a path such as "args.uri": a string
// as it is, another value as JSON, and an absent one as "".
func (c *Call) Get(path string) string {
	value := c.Payload
	for name := range strings.SplitSeq(path, ".") {
		var members map[string]json.RawMessage
		_ = json.Unmarshal(value, &members)
		value = members[name]
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Has reports whether the payload's JSON holds every part.
func (c *Call) Has(parts ...string) bool {
	for _, part := range parts {
		if !bytes.Contains(c.Payload, []byte(part)) {
			return false
		}
	}
	return true
}

func (c *Call) String() string { return fmt.Sprintf("%s %.300s", c.name, c.Payload) }

// Handler answers a call on a goroutine of its own. It returns the result, an
// [*Error], [NoAnswer], or nil for what a well-behaved sidecar would say.
type Handler func(*Call) any

// Error is a JSON-RPC error.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    Object `json:"data,omitempty"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d, %v)", e.Message, e.Code, e.Data) }

type silence bool

// NoAnswer, as a handler's result, leaves the request unanswered.
const NoAnswer silence = true

// Answer always gives result.
func Answer(result any) Handler { return func(*Call) any { return result } }

// Hang never answers.
func Hang(*Call) any { return NoAnswer }

// Fail answers with an internal error.
func Fail(message string) Handler { return Answer(&Error{Code: -32603, Message: message}) }

// Crash writes lines to stderr and exits with code instead of answering.
func Crash(code int, lines ...string) Handler {
	return func(c *Call) any {
		for _, line := range lines {
			c.Stderr(line)
		}
		c.Exit(code)
		return NoAnswer
	}
}

// Block consumes an intercept.
func Block(reason string) Handler {
	return Answer(Object{"decision": extension.InterceptDecisionConsume, "reason": reason})
}

// Replace swaps the whole payload.
func Replace(payload any) Handler {
	return Answer(Object{"decision": extension.InterceptDecisionModify, "replacement": payload})
}

// Patch swaps some members of the payload. A nil value removes one.
func Patch(members Object) Handler {
	return func(c *Call) any { return Replace(overlay(toObject(c.Payload), members))(c) }
}

// Rewrite replaces old with text throughout the payload's JSON.
func Rewrite(old, text string) Handler {
	return func(c *Call) any {
		return Replace(json.RawMessage(strings.ReplaceAll(string(c.Payload), old, text)))(c)
	}
}

// When runs h if the payload's JSON holds part, and otherwise lets the call pass.
func When(part string, h Handler) Handler {
	return func(c *Call) any {
		if c.Has(part) {
			return h(c)
		}
		return nil
	}
}

// Hold returns a handler that waits for release and then runs h, which may be
// nil. It gives up if the process ends first.
func Hold(h Handler) (held Handler, release func()) {
	released := make(chan struct{})
	return func(c *Call) any {
		select {
		case <-released:
		case <-c.gone:
			return NoAnswer
		}
		if h == nil {
			return nil
		}
		return h(c)
	}, func() { close(released) }
}

func toObject(data []byte) Object {
	object := Object{}
	_ = json.Unmarshal(data, &object) // anything else counts as empty
	return object
}
