package openai

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
)

// answer turns one response into chunks.
type answer struct {
	response *httpcall.Response
	emit     func(extension.Chunk)
	verbatim bool // the text is code, in which a <think> tag means nothing

	think   thinkSplitter
	calls   toolCalls
	details []jsontext.Value // OpenRouter's reasoning_details
	usage   extension.Usage
	finish  string
	size    int  // of all that it has said
	shown   bool // something was emitted, so the call can't be repeated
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
	cause := ""
	for e, err := range a.response.Events() {
		if err != nil {
			cause = ": " + err.Error()
			break
		}
		switch data := strings.TrimSpace(e.Data); {
		case e.Type == "error":
			return a.fail(data, false)
		case data == "[DONE]":
			return nil
		case data != "" && e.Type != "ping":
			if err := a.take(data); err != nil {
				return err
			}
		}
	}
	if a.finish == "" {
		return a.fail("the answer was truncated: its stream ended early"+cause, false)
	}
	return nil
}

func (a *answer) readDocument() error {
	data, err := a.response.Document()
	if err != nil {
		return a.fail("the answer was truncated: "+err.Error(), false)
	}
	if err := a.take(string(data)); err != nil {
		return err
	}
	if a.finish == "" {
		return a.fail(cmp.Or(string(data), "the response was empty"), false)
	}
	return nil
}

func (a *answer) take(data string) error {
	var e event
	if json.Unmarshal([]byte(data), &e, lenient()) != nil {
		return a.fail("the response is not a chat completion; check base_url. It began: "+data, false)
	}
	if e.Error != nil || e.Object == "error" {
		return a.fail(data, false)
	}
	if e.Usage != nil {
		a.usage = e.Usage.counts()
	}
	for i := range e.Choices {
		choice := &e.Choices[i]
		if choice.Index != 0 {
			continue
		}
		d := &choice.Delta
		if choice.Message != nil && !a.response.Streamed() {
			d, a.finish = choice.Message, extension.FinishStop
		}
		a.send(extension.ChunkReasoning, cmp.Or(d.ReasoningContent, d.Reasoning))
		if a.verbatim {
			a.send(extension.ChunkText, cmp.Or(choice.Text, d.Content))
		} else {
			a.think.write(cmp.Or(d.Content, d.Refusal), a.send)
		}
		a.details = append(a.details, d.ReasoningDetails...)
		for _, detail := range d.ReasoningDetails {
			a.size += len(detail)
		}
		for _, call := range d.ToolCalls {
			a.size += len(call.ID) + len(call.Function.Name) + len(call.Function.Arguments)
			if a.calls.add(call); providers.CheckAnswer(0, len(a.calls)) != nil {
				break
			}
		}
		a.size += len(d.ReasoningContent) + len(d.Reasoning) + len(choice.Text) + len(d.Content) + len(d.Refusal)
		if err := providers.CheckAnswer(a.size, len(a.calls)); err != nil {
			return a.fail(err.Error(), false)
		}
		a.finish = cmp.Or(choice.Finish, a.finish)
	}
	return nil
}

func (a *answer) send(kind, text string) {
	if text != "" {
		a.shown = true
		a.emit(extension.Chunk{Type: kind, Text: text})
	}
}

// end judges the finish reason, and emits what had to wait for it.
func (a *answer) end() error {
	reason := extension.FinishStop
	switch a.finish {
	case "insufficient_system_resource":
		return a.fail("the server ran out of capacity (insufficient_system_resource)", true)
	case "aborted", "abort", "error", "content_filter":
		return a.fail("the server stopped the answer ("+a.finish+")", false)
	case "length", "model_length", "max_tokens":
		reason, a.calls = extension.FinishLength, nil // their arguments may be cut short
	}
	a.think.flush(a.send)
	if len(a.details) > 0 {
		signature, err := json.Marshal(a.details, lenient())
		if err != nil {
			return a.fail(err.Error(), false)
		}
		a.emit(extension.Chunk{Type: extension.ChunkReasoning, Signature: string(signature)})
	}
	for _, call := range a.calls {
		reason = extension.FinishToolCalls
		a.emit(extension.Chunk{Type: extension.ChunkToolCall, ToolCall: call.whole()})
	}
	a.usage.FinishReason = reason
	a.emit(extension.Chunk{Type: extension.ChunkUsage, Usage: &a.usage})
	return nil
}

// fail reports a failure inside the response. Tokens that the server counted are
// still emitted, unless the call can be repeated: there is one usage chunk at most.
func (a *answer) fail(body string, passing bool) error {
	err, named := a.response.Failure(body)
	if (passing || named) && !a.shown {
		return httpcall.Transient(err)
	}
	if a.usage.TotalTokens > 0 {
		a.emit(extension.Chunk{Type: extension.ChunkUsage, Usage: &a.usage})
	}
	return err
}
