package inference

import (
	"context"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// stream sends the request, and returns the answer as far as it came.
func (s *Service) stream(ctx context.Context, model *Model, call Call, request extension.Request) (*assembly, error) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	answer := &assembly{holding: call.TextCalls && len(request.Tools) > 0, show: call.OnChunk}
	err := model.provider.Stream(ctx, providers.Call{
		Model: model.name, Purpose: call.Purpose, Request: request, Form: call.Form, Memory: &model.learned.memory, OnRetry: call.OnRetry,
		OnLoss:       func(loss string) { s.Warn(model.Ref + " " + loss) },
		OnCacheWrite: func(tokens int) { answer.cacheWrites = tokens },
	}, func(chunk extension.Chunk) {
		if answer.enough && chunk.Type != extension.ChunkUsage || !answer.add(chunk) {
			return
		}
		answer.pass(chunk)
		if call.Enough != nil && chunk.Type == extension.ChunkText && call.Enough(answer.text.String()) {
			answer.enough = true
			hangUp()
		}
	})
	if answer.enough {
		return answer, nil
	}
	if err == nil {
		err = providers.CheckAnswer(0, len(answer.rest.Calls)) // The host limits only the bytes of a sidecar's.
	}
	return answer, err
}

// assembly joins a stream's chunks into one answer.
type assembly struct {
	text, reasoning strings.Builder
	callBytes       int                   // of whole tool calls
	argumentBytes   int                   // of tool arguments as they streamed
	enough          bool                  // the caller ended the stream
	cacheWrites     int                   // tokens
	show            func(extension.Chunk) // may be nil
	holding         bool                  // none of the text has been shown
	rest            extension.ProviderResponsePayload
}

// add reports whether the chunk has something to show.
func (a *assembly) add(chunk extension.Chunk) bool {
	switch chunk.Type {
	case extension.ChunkText:
		a.text.WriteString(chunk.Text)
		return chunk.Text != ""
	case extension.ChunkReasoning:
		a.reasoning.WriteString(chunk.Text)
		if chunk.Signature != "" {
			a.rest.Signature = chunk.Signature
		}
		return chunk.Text != ""
	case extension.ChunkToolCall:
		a.rest.Calls = append(a.rest.Calls, *chunk.ToolCall)
		a.callBytes += len(chunk.ToolCall.Name) + len(chunk.ToolCall.Arguments)
		return true
	case extension.ChunkToolCallArgsDelta:
		a.argumentBytes = max(a.argumentBytes, chunk.ArgChars)
	case extension.ChunkUsage:
		a.rest.Usage = chunk.Usage
	}
	return false
}

func (a *assembly) size() int {
	return a.text.Len() + a.reasoning.Len() + max(a.callBytes, a.argumentBytes)
}

func (a *assembly) begun() bool { return a.size() > 0 || a.rest.Usage != nil }

func (a *assembly) response() extension.ProviderResponsePayload {
	response := a.rest
	response.Text, response.Reasoning = a.text.String(), a.reasoning.String()
	return response
}

// pass shows a chunk that was added, unless it is text that may turn out to be a tool call.
func (a *assembly) pass(chunk extension.Chunk) {
	switch {
	case a.show == nil:
	case !a.holding || chunk.Type == extension.ChunkReasoning:
		a.show(chunk)
	case chunk.Type == extension.ChunkToolCall:
		a.release()
		a.show(chunk)
	case !mayBecomeCall(a.text.String()):
		a.release()
	}
}

// release shows the text that was held back.
func (a *assembly) release() {
	if a.holding && a.show != nil && a.text.Len() > 0 {
		a.show(extension.Chunk{Type: extension.ChunkText, Text: a.text.String()})
	}
	a.holding = false
}
