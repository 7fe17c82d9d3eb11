package anthropic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

// decoder reads one response.
type decoder struct {
	*httpcall.Answer
	signer seal.Signer

	blocks    []*received
	calls     int
	reasoning strings.Builder
	counts    counts
	stop      string
}

// received is a block as far as it has come.
type received struct {
	seal.Part
	index     int
	opening   block
	arguments []byte
}

func (d *decoder) Complete() bool { return false } // only message_stop ends a stream

func (d *decoder) Take(name, data string) (last bool, err error) {
	if name != "" && !strings.HasPrefix(name, "message") && !strings.HasPrefix(name, "content_block") {
		return false, nil
	}
	var e event
	err = json.Unmarshal([]byte(data), &e, httpcall.Lenient())
	if e.Error != nil || e.Type == "error" {
		return false, d.Fail(data)
	}
	if err != nil {
		return false, d.Misformed("in the Messages format", data)
	}
	d.counts.update(e.Message.Usage.V)
	d.counts.update(e.Usage.V)
	d.Usage, d.CacheWrites = d.counts.usage(), d.counts.cacheWrite
	d.stop = cmp.Or(e.Delta.StopReason, e.StopReason, d.stop)
	size := 0
	switch e.Type {
	case "content_block_start":
		size = d.open(e.Index, e.Block)
	case "content_block_delta":
		if d.at(e.Index) == nil { // The server didn't open it.
			size = d.open(e.Index, block{Type: "text"})
		}
		b := d.at(e.Index)
		b.Signature += e.Delta.Signature
		b.arguments = append(b.arguments, e.Delta.PartialJSON...)
		size += len(e.Delta.Signature) + len(e.Delta.PartialJSON) + d.write(b, e.Delta.Thinking, e.Delta.Text)
	case "message":
		for i, b := range e.Content {
			size += d.open(i, b)
		}
	}
	return e.Type == "message" || e.Type == "message_stop", d.Grow(size, d.calls)
}

// open starts a block, and returns its size.
func (d *decoder) open(index int, b block) int {
	r := &received{Part: seal.Part{Type: b.Type, Signature: b.Signature, Data: b.Data}, index: index, opening: b}
	d.blocks = append(d.blocks, r)
	if b.Type == "tool_use" {
		d.calls++
	}
	const overhead = 4 << 10 // so that empty blocks can't pile up
	return overhead + len(b.Signature) + len(b.Data) + len(b.ID) + len(b.Name) + len(b.Input) +
		d.write(r, *cmp.Or(b.Thinking, new(string)), b.Text)
}

// at returns the latest block with an index, or nil.
func (d *decoder) at(index int) *received {
	for _, b := range slices.Backward(d.blocks) {
		if b.index == index {
			return b
		}
	}
	return nil
}

// write adds to a block, and returns by how much.
func (d *decoder) write(b *received, thinking, text string) int {
	b.Length += len(thinking) + len(text)
	d.reasoning.WriteString(thinking)
	d.Send(extension.ChunkReasoning, thinking)
	d.Send(extension.ChunkText, text)
	return len(thinking) + len(text)
}

func (d *decoder) End() error {
	switch d.stop {
	case "refusal":
		return d.FailWith(providers.CauseFiltered, "the server stopped the answer (refusal)")
	case "schema_enforcement_failed", "pause_turn":
		return d.Fail("the server stopped the answer (" + d.stop + ")")
	}
	var calls []extension.ToolCall
	for _, b := range d.blocks {
		if b.Type == "tool_use" {
			arguments := cmp.Or(strings.TrimSpace(string(b.arguments)), string(b.opening.Input))
			calls = append(calls, extension.ToolCall{ID: b.opening.ID, Name: b.opening.Name, Arguments: arguments})
		}
	}
	return d.Finish(d.signature(), calls, d.stop == "max_tokens" || d.stop == "model_context_window_exceeded")
}

// signature returns the seal of an answer that has thinking blocks.
func (d *decoder) signature() string {
	if !slices.ContainsFunc(d.blocks, func(b *received) bool { return b.opening.isThinking() }) {
		return ""
	}
	var parts []seal.Part
	for _, b := range d.blocks {
		parts = append(parts, b.Part)
	}
	return d.signer.Seal(d.reasoning.String(), parts...)
}
