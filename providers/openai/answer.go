package openai

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
)

// decoder reads one response.
type decoder struct {
	*httpcall.Answer
	verbatim bool // the text is code, in which a <think> tag means nothing

	think   thinkSplitter
	calls   toolCalls
	details []jsontext.Value // OpenRouter's reasoning_details
	finish  string
}

func (d *decoder) Complete() bool { return d.finish != "" }

func (d *decoder) Take(_, data string) (last bool, err error) {
	if data == "[DONE]" {
		return true, nil
	}
	var e event
	if json.Unmarshal([]byte(data), &e, httpcall.Lenient()) != nil {
		return false, d.Fail("the response is not a chat completion; check base_url. It began: " + data)
	}
	if e.Error != nil || e.Object == "error" {
		return false, d.Fail(data)
	}
	if e.Usage != nil {
		d.Usage = e.Usage.counts()
	}
	for i := range e.Choices {
		choice := &e.Choices[i]
		if choice.Index != 0 {
			continue
		}
		piece := &choice.Delta
		if choice.Message != nil && !d.Streamed() {
			piece, d.finish = choice.Message, extension.FinishStop
		}
		if err := d.add(piece, choice.Text); err != nil {
			return false, err
		}
		d.finish = cmp.Or(choice.Finish, d.finish)
	}
	return false, nil
}

// add takes one delta, or the text of a completion.
func (d *decoder) add(piece *delta, completion string) error {
	reasoning := cmp.Or(piece.ReasoningContent, piece.Reasoning)
	d.Send(extension.ChunkReasoning, reasoning)
	if d.verbatim {
		d.Send(extension.ChunkText, cmp.Or(completion, piece.Content))
	} else {
		d.think.write(cmp.Or(piece.Content, piece.Refusal), d.Send)
	}
	size := len(reasoning) + len(completion) + len(piece.Content) + len(piece.Refusal)
	d.details = append(d.details, piece.ReasoningDetails...)
	for _, detail := range piece.ReasoningDetails {
		size += len(detail)
	}
	for _, call := range piece.ToolCalls {
		d.calls.add(call)
		if err := d.Grow(len(call.ID)+len(call.Function.Name)+len(call.Function.Arguments), len(d.calls)); err != nil {
			return err
		}
	}
	return d.Grow(size, len(d.calls))
}

func (d *decoder) End() error {
	switch d.finish {
	case "insufficient_system_resource":
		return d.FailBusy("the server ran out of capacity (insufficient_system_resource)")
	case "aborted", "abort", "error", "content_filter":
		return d.Fail("the server stopped the answer (" + d.finish + ")")
	}
	d.think.flush(d.Send)
	var signature []byte
	if len(d.details) > 0 {
		signature, _ = json.Marshal(d.details, httpcall.Lenient()) // they were just decoded
	}
	return d.Finish(string(signature), d.calls.whole(), d.finish == "length" || d.finish == "model_length" || d.finish == "max_tokens")
}
