package openai

import (
	"cmp"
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
	signer   seal.Signer
	verbatim bool // the text is code, in which a <think> tag means nothing

	think      thinkSplitter
	calls      toolCalls
	reasoning  strings.Builder
	details    []detail
	thinkChunk *seal.Part // set if reasoning came as a part of the content
	finish     string
	begun      bool // a choice has come
}

func (d *decoder) Complete() bool { return d.finish != "" }

func (d *decoder) Take(_, data string) (last bool, err error) {
	if data == "[DONE]" {
		return true, nil
	}
	var e event
	if json.Unmarshal([]byte(data), &e, httpcall.Lenient()) != nil {
		return false, d.Misformed("a chat completion", data)
	}
	if e.Error != nil || e.Object == "error" || e.Code != nil && e.Message != nil && e.Choices == nil && e.Usage == nil {
		return false, d.Fail(data)
	}
	if e.Usage != nil {
		d.Usage, d.CacheWrites = e.Usage.V.counts(), e.Usage.V.PromptDetails.Written
	}
	for i := range e.Choices {
		choice := &e.Choices[i]
		if choice.Index != 0 {
			continue
		}
		if choice.Error.Kind() == '{' {
			return false, d.Fail(string(choice.Error))
		}
		piece := cmp.Or(choice.Delta, &delta{})
		switch {
		case choice.Message != nil && !d.Streamed():
			piece, d.finish = choice.Message, extension.FinishStop
		case choice.Message != nil && choice.Delta == nil && !d.begun: // A proxy has made one event of a whole answer.
			piece = choice.Message
		}
		d.begun = true
		if err := d.add(piece, choice.Text); err != nil {
			return false, err
		}
		d.finish = cmp.Or(choice.Finish, d.finish)
	}
	return false, nil
}

// add takes one delta, or the text of a completion.
func (d *decoder) add(piece *delta, completion string) error {
	size, detailed := 0, ""
	for _, entry := range piece.ReasoningDetails {
		size, detailed = size+entry.size(), detailed+entry.Text+entry.Summary
	}
	d.details = append(d.details, piece.ReasoningDetails...)
	if piece.Content.thinks {
		d.thinkChunk = cmp.Or(d.thinkChunk, &seal.Part{Type: partThinkChunk})
		d.thinkChunk.Signature = cmp.Or(piece.Content.signature, d.thinkChunk.Signature)
	}
	reasoning := cmp.Or(piece.ReasoningContent, piece.Reasoning, piece.Content.thinking, detailed)
	text := cmp.Or(completion, piece.Content.text, piece.Refusal)
	d.send(extension.ChunkReasoning, reasoning)
	if d.verbatim {
		d.send(extension.ChunkText, text)
	} else {
		d.think.write(text, d.send)
	}
	for _, call := range piece.ToolCalls {
		d.calls.add(call)
		if err := d.Grow(len(call.ID)+len(call.Function.Name)+len(call.Function.Arguments)+len(call.Extra.Google.Signature), len(d.calls)); err != nil {
			return err
		}
	}
	return d.Grow(size+len(reasoning)+len(text), len(d.calls))
}

func (d *decoder) send(kind, text string) {
	if kind == extension.ChunkReasoning {
		d.reasoning.WriteString(text)
	}
	d.Send(kind, text)
}

func (d *decoder) End() error {
	cutOff := false
	switch finish, _, _ := strings.Cut(strings.ToLower(d.finish), ":"); finish { // Gemini adds its own reason after a colon.
	case "insufficient_system_resource":
		return d.FailWith(providers.CauseServerFault, "the server ran out of capacity (insufficient_system_resource)")
	case "aborted", "abort", "error", "network_error", "function_call_filter", "malformed_function_call":
		return d.Fail("the server stopped the answer (" + d.finish + ")")
	case "content_filter", "sensitive", "safety", "recitation", "prohibited_content":
		return d.FailWith(providers.CauseFiltered, "the server stopped the answer ("+d.finish+")")
	case "length", "model_length", "max_tokens", "model_context_window_exceeded":
		cutOff = true
	}
	d.think.flush(d.send)
	return d.Finish(d.signature(), d.calls.whole(d.signer), cutOff)
}
