package responses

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

// partOverhead is counted for each part and item, so that empty ones can't pile up.
const partOverhead = 4 << 10

// decoder reads one response.
type decoder struct {
	*httpcall.Answer
	signer seal.Signer

	parts     []seal.Part
	open      partID          // where the last part is, while more of it may come
	streamed  map[string]bool // the types of item of which a delta has come since the last one ended
	ended     int             // items
	reasoning strings.Builder
	calls     []extension.ToolCall
	reason    string // why the response is incomplete
}

type partID struct {
	kind           string
	output, inItem int
}

func (d *decoder) Complete() bool { return false } // only a last event ends a stream

func (d *decoder) Take(name, data string) (last bool, err error) {
	var e event
	err = json.Unmarshal([]byte(data), &e, httpcall.Lenient())
	kind := cmp.Or(e.Type, name)
	switch {
	case e.Error != nil || kind == "error":
		return false, d.Fail(data)
	case err != nil && kind == "" && data != "[DONE]":
		return false, d.Misformed("a response of the Responses API", data)
	}
	switch kind {
	case "response.output_text.delta", "response.refusal.delta":
		return false, d.write(partID{seal.Text, e.OutputIndex, 0}, e.Delta)
	case "response.reasoning_summary_text.delta":
		return false, d.write(partID{partSummary, e.OutputIndex, e.SummaryIndex}, e.Delta)
	case "response.reasoning_text.delta":
		return false, d.write(partID{partContent, e.OutputIndex, 0}, e.Delta)
	case "response.function_call_arguments.delta":
		return false, d.Grow(len(e.Delta), 0)
	case "response.output_item.done":
		return false, d.endItem(e.Item)
	case "response.completed", "response.incomplete", "response.failed":
		return true, d.endResponse(e.Response, data)
	}
	if e.Status != "" && !d.Streamed() {
		return true, d.endResponse(e.response, data)
	}
	return false, nil
}

// write adds text to a part.
func (d *decoder) write(at partID, text string) error {
	if text == "" {
		return nil
	}
	size := len(text)
	if at != d.open {
		if at.kind != seal.Text && d.reasoning.Len() > 0 {
			d.parts = append(d.parts, seal.Part{Type: partBreak, Length: 2})
			d.think("\n\n")
		}
		d.parts, d.open, size = append(d.parts, seal.Part{Type: at.kind}), at, size+partOverhead
	}
	d.parts[len(d.parts)-1].Length += len(text)
	if at.kind == seal.Text {
		d.streamed["message"] = true
		d.Send(extension.ChunkText, text)
	} else {
		d.streamed["reasoning"] = true
		d.think(text)
	}
	return d.Grow(size, 0)
}

func (d *decoder) think(text string) {
	d.reasoning.WriteString(text)
	d.Send(extension.ChunkReasoning, text)
}

// endItem takes a whole item. Its text is new only if no delta brought it.
func (d *decoder) endItem(it item) error {
	var err error
	writeAll := func(kind string, texts []text) {
		for i, t := range texts {
			err = cmp.Or(err, d.write(partID{kind, -1, i}, t.Text+t.Refusal))
		}
	}
	switch unseen := !d.streamed[it.Type]; it.Type {
	case "message":
		if unseen {
			writeAll(seal.Text, it.Content)
		}
		if d.open.kind == seal.Text {
			d.parts[len(d.parts)-1].Data = it.Phase
		}
	case "reasoning":
		if unseen {
			writeAll(partSummary, it.Summary)
			writeAll(partContent, it.Content)
		}
		d.parts = append(d.parts, seal.Part{Type: partItem, ID: it.ID, Data: it.Encrypted})
	case "function_call":
		d.parts = append(d.parts, seal.Part{Type: seal.ToolUse})
		d.calls = append(d.calls, extension.ToolCall{ID: it.CallID, Name: it.Name, Arguments: it.Arguments})
	}
	d.open, d.streamed[it.Type] = partID{}, false
	d.ended++
	return cmp.Or(err, d.Grow(partOverhead+len(it.ID)+len(it.Phase)+len(it.Encrypted)+len(it.CallID)+len(it.Name)+len(it.Arguments), len(d.calls)))
}

func (d *decoder) endResponse(r response, data string) error {
	d.Usage, d.CacheWrites, d.reason = r.Usage.V.counts(), r.Usage.V.InputDetails.Written, r.Incomplete.Reason
	if r.Error != nil {
		return d.Fail(data)
	}
	if r.Status == "failed" || r.Status == "cancelled" {
		return d.FailWith(providers.CauseServerFault, "the server stopped the answer ("+r.Status+")")
	}
	if r.Status == "incomplete" {
		d.reason = cmp.Or(d.reason, "max_output_tokens")
	}
	for _, it := range r.Output[min(d.ended, len(r.Output)):] { // those that no event has ended
		if err := d.endItem(it); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) End() error {
	if d.reason != "" && d.reason != "max_output_tokens" {
		return d.Fail("the server stopped the answer (" + d.reason + ")")
	}
	signature := ""
	if slices.ContainsFunc(d.parts, func(p seal.Part) bool { return p.Type == partItem || p.Data != "" }) {
		signature = d.signer.Seal(d.reasoning.String(), d.parts...)
	}
	return d.Finish(signature, d.calls, d.reason != "")
}
