package anthropic

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
)

// answer turns one response into chunks.
type answer struct {
	size, calls int // bytes that it holds, and tool calls

	response *httpcall.Response
	emit     func(extension.Chunk)
	signer   string

	blocks    []*received
	reasoning strings.Builder
	tally     tally
	stop      string
	done      bool
	shown     bool // something was emitted, so the call can't be repeated
}

// received is a block as far as it has come.
type received struct {
	part
	index     int
	opening   block
	arguments []byte
}

func (a *answer) read(ctx context.Context) error {
	var err error
	if a.response.Streamed() {
		err = a.readEvents()
	} else {
		err = a.readDocument()
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	return a.end()
}

func (a *answer) readEvents() error {
	for e, err := range a.response.Events() {
		switch {
		case err != nil:
			return a.fail("the answer was truncated: " + err.Error())
		case e.Type == "error":
			return a.fail(e.Data)
		case strings.TrimSpace(e.Data) == "" || e.Type != "" && !strings.HasPrefix(e.Type, "message") && !strings.HasPrefix(e.Type, "content_block"):
			continue
		}
		if err := a.take(e.Data); err != nil || a.done {
			return err
		}
	}
	return a.fail("the answer was truncated: its stream ended early")
}

func (a *answer) readDocument() error {
	data, err := a.response.Document()
	if err != nil {
		return a.fail("the answer was truncated: " + err.Error())
	}
	if err := a.take(string(data)); err != nil || a.done {
		return err
	}
	return a.fail(cmp.Or(string(data), "the response was empty"))
}

func (a *answer) take(data string) error {
	var e event
	err := json.Unmarshal([]byte(data), &e, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if e.Error != nil || e.Type == "error" {
		return a.fail(data)
	}
	if err != nil {
		return a.fail("the response is not in the Messages format; check kind and base_url. It began: " + data)
	}
	a.tally.update(e.Message.Usage)
	a.tally.update(e.Usage)
	a.stop = cmp.Or(e.Delta.StopReason, e.StopReason, a.stop)
	switch e.Type {
	case "content_block_start":
		a.open(e.Index, e.Block)
	case "content_block_delta":
		b := a.at(e.Index)
		a.size += len(e.Delta.Signature) + len(e.Delta.PartialJSON)
		b.Signature += e.Delta.Signature
		b.arguments = append(b.arguments, e.Delta.PartialJSON...)
		a.write(b, e.Delta.Thinking, e.Delta.Text)
	case "message":
		for i, b := range e.Content {
			a.open(i, b)
		}
		a.done = true
	case "message_stop":
		a.done = true
	}
	if err := providers.CheckAnswer(a.size, a.calls); err != nil {
		return a.fail(err.Error())
	}
	return nil
}

func (a *answer) open(index int, b block) {
	r := &received{part: part{Type: b.Type, Signature: b.Signature, Data: b.Data}, index: index, opening: b}
	a.blocks = append(a.blocks, r)
	const overhead = 4 << 10 // so that empty blocks can't pile up
	a.size += overhead + len(b.Signature) + len(b.Data) + len(b.ID) + len(b.Name) + len(b.Input)
	if b.Type == "tool_use" {
		a.calls++
	}
	a.write(r, *cmp.Or(b.Thinking, new(string)), b.Text)
}

// at returns the latest block with an index, and opens one if the server didn't.
func (a *answer) at(index int) *received {
	for _, b := range slices.Backward(a.blocks) {
		if b.index == index {
			return b
		}
	}
	a.open(index, block{Type: "text"})
	return a.blocks[len(a.blocks)-1]
}

func (a *answer) write(b *received, thinking, text string) {
	b.Length += len(thinking) + len(text)
	a.size += len(thinking) + len(text)
	a.reasoning.WriteString(thinking)
	a.send(extension.ChunkReasoning, thinking)
	a.send(extension.ChunkText, text)
}

func (a *answer) send(kind, text string) {
	if text != "" {
		a.shown = true
		a.emit(extension.Chunk{Type: kind, Text: text})
	}
}

// end judges the stop reason, and emits what had to wait for it.
func (a *answer) end() error {
	reason := extension.FinishStop
	switch a.stop {
	case "refusal", "schema_enforcement_failed", "pause_turn":
		return a.fail("the server stopped the answer (" + a.stop + ")")
	case "max_tokens", "model_context_window_exceeded":
		reason = extension.FinishLength
	}
	if err := a.sign(); err != nil {
		return a.fail(err.Error())
	}
	for _, b := range a.blocks {
		if b.Type == "tool_use" && reason != extension.FinishLength { // or its arguments may be cut short
			reason = extension.FinishToolCalls
			a.emit(extension.Chunk{Type: extension.ChunkToolCall, ToolCall: &extension.ToolCall{
				ID: cmp.Or(b.opening.ID, "call_"+rand.Text()), Name: b.opening.Name,
				Arguments: cmp.Or(strings.TrimSpace(string(b.arguments)), string(b.opening.Input), "{}"),
			}})
		}
	}
	a.emit(a.tally.chunk(reason))
	return nil
}

// sign emits the seal of an answer that has thinking blocks.
func (a *answer) sign() error {
	if !slices.ContainsFunc(a.blocks, func(b *received) bool { return b.opening.thought() }) {
		return nil
	}
	s := seal{Signer: a.signer, Digest: digest(a.reasoning.String())}
	for _, b := range a.blocks {
		s.Parts = append(s.Parts, b.part)
	}
	data, err := json.Marshal(s)
	if err == nil {
		a.emit(extension.Chunk{Type: extension.ChunkReasoning, Signature: string(data)})
	}
	return err
}

// fail reports a failure inside the response. Tokens that the server counted are
// still emitted, unless the call can be repeated: there is one usage chunk at most.
func (a *answer) fail(body string) error {
	err, passing := a.response.Failure(body)
	if passing && !a.shown {
		return httpcall.Transient(err)
	}
	if a.tally != (tally{}) {
		a.emit(a.tally.chunk(""))
	}
	return err
}
