package httpcall

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// Format is one API's JSON.
type Format struct {
	// Encode returns the body of a request. Unless Fills is set, the call is a chat
	// to which [shape.Adapted] has been applied.
	Encode func(providers.Call, adapt.Changes) map[string]any
	// Decode returns the decoder for one response.
	Decode func(*Answer) Decoder
	// Fills says that Encode takes a completion's messages as they are.
	Fills bool
	// Lines says that a stream has one document on each line, not server-sent events.
	Lines bool
}

// Post makes one model call in a format, as [providers.Provider] describes.
// A request that is refused for an optional part is changed and sent again.
func (e *Endpoint) Post(ctx context.Context, format Format, call providers.Call, emit func(extension.Chunk)) error {
	if call.Form.Layout == providers.Raw && !format.Fills {
		return fmt.Errorf("provider %q takes no raw prompt, which needs the kind \"openai\"", e.Spec.Name)
	}
	post, err := e.call(ctx)
	if err != nil {
		return err
	}
	memory := cmp.Or(call.Memory, &adapt.Memory{})
	if !format.Fills {
		call.Request = shape.AsChat(call)
		call.Request.Messages = memory.WithoutRefused(shape.WellFormed(call.Request.Messages))
	}
	x := &exchange{post: post, format: format, call: call, search: memory.Begin(call.Request.Tools, format.Fills || shape.Reasons(e.Spec, call))}
	if post.Body, err = x.encode(x.search.Changes, x.search.Tools); err != nil {
		return fmt.Errorf("cannot encode the request for %s: %w", e.Spec.Name, err)
	}
	post.Retries, post.OnRetry, post.Adapt = retriesFor(call.Purpose), call.OnRetry, x.adapt
	return post.Do(ctx, func(response *Response) error {
		answer := &Answer{response: response, onCacheWrite: call.OnCacheWrite, emit: func(chunk extension.Chunk) {
			x.accepted()
			emit(chunk)
		}}
		return answer.read(ctx, format)
	})
}

// exchange is the requests of one call, up to the one that is answered.
type exchange struct {
	post     *Call
	format   Format
	call     providers.Call
	search   *adapt.Search
	refused  [][sha256.Size]byte // hashes of bodies
	answered bool
}

// encode gives equal bytes for equal calls, which prefix caches need.
func (x *exchange) encode(changes adapt.Changes, tools []extension.ToolSchema) ([]byte, error) {
	call := x.call
	call.Request.Tools = tools
	if !x.format.Fills {
		call.Request = shape.Adapted(call.Request, changes)
	}
	return json.Marshal(x.format.Encode(call, changes), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

// adapt replaces the body after a refusal, and reports whether it did.
func (x *exchange) adapt(err *providers.Error) bool {
	fault, tooLong := err.Cause == providers.CauseServerFault, err.Cause == providers.CauseTooLong
	refused := err.Cause == providers.CauseBadRequest || err.Cause == "" // Inside a stream it may have no code.
	if x.answered || !refused && !fault && !tooLong {
		return false
	}
	x.refused = append(x.refused, sha256.Sum256(x.post.Body))
	// A name such as "kimi-thinking" must not be taken for the part that was refused.
	words := strings.Fields(err.Message + " " + err.Labels)
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "\"'`.,:") == x.call.Model })
	refusal := adapt.Refusal{Words: strings.Join(words, " "), Quote: err.Error(), Fault: fault, TooLong: tooLong}
	return x.search.Next(refusal, func(changes adapt.Changes, tools []extension.ToolSchema) bool {
		body, err := x.encode(changes, tools)
		if err != nil || slices.Contains(x.refused, sha256.Sum256(body)) {
			return false
		}
		x.post.Body = body
		return true
	})
}

// accepted learns from the request that got an answer. Nothing is learned from a
// call that fails, in which a change may have been a wrong guess.
func (x *exchange) accepted() {
	if x.answered {
		return
	}
	x.answered = true
	for _, loss := range x.search.Accepted(&x.call.Request) {
		if x.call.OnLoss != nil {
			x.call.OnLoss(loss)
		}
	}
}
