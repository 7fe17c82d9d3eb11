package httpcall

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Lenient returns the options for reading a server's JSON.
var Lenient = sync.OnceValue(func() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
})

// Decoder reads one response in an API's format, and writes to an [Answer].
type Decoder interface {
	// Take reads one event, or a whole response that was not streamed. name is
	// the event's type, if it has one. last says that no more need be read.
	Take(name, data string) (last bool, err error)
	// Complete reports whether the answer would be whole if nothing more came.
	Complete() bool
	// End is called for a whole answer, and ends with [Answer.Finish] or a failure.
	End() error
}

// Answer passes one response on as chunks.
type Answer struct {
	Usage extension.Usage // as far as the server has counted
	// CacheWrites is how many of its prompt tokens were written to the cache.
	CacheWrites int

	response     *Response
	onCacheWrite func(int)
	emit         func(extension.Chunk)
	size         int // bytes that the answer holds
	streamed     bool
	emitted      bool // the call can no longer be repeated
}

func (a *Answer) read(ctx context.Context, format Format) error {
	decoder := format.Decode(a)
	a.streamed = format.Lines || a.response.isStream()
	var err error
	switch {
	case format.Lines:
		err = a.readEvents(decoder, a.response.Lines())
	case a.streamed:
		err = a.readEvents(decoder, a.response.Events())
	default:
		err = a.readDocument(decoder)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return decoder.End()
}

func (a *Answer) readEvents(decoder Decoder, events Events) error {
	var broken error
	var last bool
	for e, err := range events {
		if err != nil {
			broken = err
			break
		}
		data := strings.TrimSpace(e.Data)
		if e.Type == "error" {
			return a.Fail(data)
		}
		if data == "" || e.Type == "ping" {
			continue
		}
		if last, err = decoder.Take(e.Type, data); err != nil {
			return err
		}
		if last {
			break
		}
	}
	if stray := &a.response.stray; stray.found {
		return a.Fail(stray.document())
	}
	if last || decoder.Complete() {
		return nil
	}
	return a.truncated(broken)
}

func (a *Answer) readDocument(decoder Decoder) error {
	data, err := a.response.Document()
	if err != nil {
		return a.truncated(err)
	}
	last, err := decoder.Take("", string(data))
	if err != nil || last || decoder.Complete() {
		return err
	}
	return a.Fail(cmp.Or(string(data), "the response was empty"))
}

// truncated explains an answer that ended early, with or without an error in reading it.
func (a *Answer) truncated(err error) error {
	if errors.Is(err, errTooLarge) {
		return a.Fail(err.Error())
	}
	return a.FailWith(providers.CauseInterrupted, "the answer was truncated: the connection ended early")
}

// Streamed reports whether the response is a stream and not one document.
func (a *Answer) Streamed() bool { return a.streamed }

// Send emits a piece of text or reasoning.
func (a *Answer) Send(kind, text string) {
	if text != "" {
		a.emitted = true
		a.emit(extension.Chunk{Type: kind, Text: text})
	}
}

// Grow counts more bytes towards the answer's limit, and fails if it is too large
// or has too many tool calls.
func (a *Answer) Grow(bytes, toolCalls int) error {
	a.size += bytes
	if err := providers.CheckAnswer(a.size, toolCalls); err != nil {
		return a.Fail(err.Error())
	}
	return nil
}

// Finish emits what had to wait for the answer's end. The calls of an answer that
// was cut off at the output limit are left out, since their arguments may be too.
func (a *Answer) Finish(signature string, calls []extension.ToolCall, cutOff bool) error {
	if signature != "" {
		a.emit(extension.Chunk{Type: extension.ChunkReasoning, Signature: signature})
	}
	a.Usage.FinishReason = extension.FinishStop
	if cutOff {
		a.Usage.FinishReason, calls = extension.FinishLength, nil
	}
	for i, call := range calls {
		a.Usage.FinishReason = extension.FinishToolCalls
		if call.ID == "" || slices.ContainsFunc(calls[:i], func(earlier extension.ToolCall) bool { return earlier.ID == call.ID }) {
			call.ID = "call_" + rand.Text()
		}
		if strings.TrimSpace(call.Arguments) == "" {
			call.Arguments = "{}"
		}
		a.emit(extension.Chunk{Type: extension.ChunkToolCall, ToolCall: &call})
	}
	a.emitUsage()
	return nil
}

func (a *Answer) emitUsage() {
	if a.CacheWrites > 0 && a.onCacheWrite != nil {
		a.onCacheWrite(a.CacheWrites)
	}
	a.emit(extension.Chunk{Type: extension.ChunkUsage, Usage: &a.Usage})
}

// Fail reports a failure inside the response, from an error document or plain words.
func (a *Answer) Fail(body string) error {
	return a.fail(a.response.call.describe(http.StatusOK, body))
}

// FailWith reports a failure whose cause is known.
func (a *Answer) FailWith(cause providers.Cause, message string) error {
	call := a.response.call
	return a.fail(&providers.Error{Provider: call.Provider, Status: http.StatusOK, Cause: cause, Message: call.clean(message)})
}

// Misformed reports data that is not what the format expects, such as "a chat completion".
func (a *Answer) Misformed(expected, data string) error {
	got := "It began: " + data
	if isPage(data) {
		got = "It is a web page"
	}
	return a.FailWith(providers.CauseWrongAddress, "the response is not "+expected+"; check base_url, kind and fim. "+got)
}

// fail still emits the tokens that the server counted, unless the call can be
// repeated: there is one usage chunk at most.
func (a *Answer) fail(err *providers.Error) error {
	if isTemporary(err) && !a.emitted {
		return Transient(err)
	}
	if a.Usage.TotalTokens > 0 {
		a.emitUsage()
	}
	return err
}
