package mockmodel

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// ToolCall is a call in a [Reply] or in a request's history.
type ToolCall = extension.ToolCall

// Usage is the token count of a [Reply].
type Usage = extension.Usage

// Reply is the answer to one request. Its deltas are sent in the order
// Reasoning, Text, ToolCalls.
type Reply struct {
	Text      []string
	Reasoning []string
	ToolCalls []ToolCall
	Finish    string // by default "stop", or "tool_calls" when there are some
	Usage     Usage  // not sent when zero

	// With a Status or a Body, the reply is that Body and no stream.
	Status int
	Header http.Header
	Body   string

	Hold      <-chan struct{} // awaited before answering
	HoldAfter <-chan struct{} // awaited after the first delta
	Cut       bool            // end after the deltas, with no finish reason and no [DONE]

	// Raw is the whole stream, in place of the generated one. Each entry is the
	// data of one event, or is sent as it is if it starts with ":" or "event:".
	Raw []string
}

type object = map[string]any

// answer reports whether the whole reply was sent.
func (s *Server) answer(w http.ResponseWriter, r *http.Request, reply Reply) bool {
	if !s.await(r, reply.Hold) {
		return false
	}
	if reply.Status != 0 || reply.Body != "" {
		w.Header().Set("Content-Type", "application/json")
		maps.Copy(w.Header(), reply.Header)
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		_, err := io.WriteString(w, reply.Body)
		return err == nil
	}
	w.Header().Set("Content-Type", "text/event-stream")
	maps.Copy(w.Header(), reply.Header)
	events, first := reply.stream(r.URL.Path)
	for i, event := range events {
		if _, err := io.WriteString(w, frame(r.URL.Path, event)); err != nil {
			return false
		}
		if http.NewResponseController(w).Flush() != nil || i == first && !s.await(r, reply.HoldAfter) {
			return false
		}
	}
	return true
}

func (s *Server) await(r *http.Request, gate <-chan struct{}) bool {
	if gate == nil {
		return true
	}
	select {
	case <-gate:
		return true
	case <-r.Context().Done():
	case <-s.stop:
	}
	return false
}

func frame(path, event string) string {
	switch {
	case sendsLines(path):
		return event + "\n"
	case strings.HasPrefix(event, ":"), strings.HasPrefix(event, "event:"):
		return event + "\n\n"
	}
	return "data: " + event + "\n\n"
}

// stream returns the events for the endpoint at path, and the index of the first delta.
func (r Reply) stream(path string) (events []string, first int) {
	if r.Raw != nil {
		return r.Raw, 0
	}
	if strings.HasSuffix(path, "/messages") {
		return r.messageEvents(), 2
	}
	if events, ok := r.fillEvents(path); ok {
		return events, 0
	}
	return r.events(), 0
}

func (r Reply) events() []string {
	var events []string
	for _, text := range r.Reasoning {
		events = append(events, choice(object{"reasoning_content": text}, nil))
	}
	for _, text := range r.Text {
		events = append(events, choice(object{"content": text}, nil))
	}
	finish := "stop"
	for i, call := range r.ToolCalls {
		finish = "tool_calls"
		events = append(events,
			toolDelta(object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name}}),
			toolDelta(object{"index": i, "function": object{"arguments": call.Arguments}}))
	}
	if r.Cut {
		return events
	}
	events = append(events, choice(object{}, cmp.Or(r.Finish, finish)))
	return append(events, r.closing()...)
}

// closing is what follows the finish reason.
func (r Reply) closing() (events []string) {
	if u := r.Usage; u != (Usage{}) {
		events = append(events, encode(object{"choices": []any{}, "usage": object{
			"prompt_tokens":             u.PromptTokens,
			"completion_tokens":         u.CompletionTokens,
			"total_tokens":              cmp.Or(u.TotalTokens, u.PromptTokens+u.CompletionTokens),
			"prompt_tokens_details":     object{"cached_tokens": u.CacheHitTokens},
			"completion_tokens_details": object{"reasoning_tokens": u.ReasoningTokens},
		}}))
	}
	return append(events, "[DONE]")
}

func toolDelta(call object) string { return choice(object{"tool_calls": []object{call}}, nil) }

func choice(delta object, finish any) string {
	return encode(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
}

func encode(event object) string {
	data, err := json.Marshal(event)
	if err != nil {
		panic(err)
	}
	return string(data)
}
