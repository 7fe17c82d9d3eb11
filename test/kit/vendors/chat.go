package vendors

import (
	"encoding/json"
	"slices"
	"strings"
)

// chatStyle is how one server's stream of chat completions departs from OpenAI's.
type chatStyle struct {
	// reasons returns the deltas that carry an answer's reasoning, if the request leads to any.
	reasons      func(*Request, Answer) []object
	wholeCalls   bool // each call comes in one delta, with no index
	signsCalls   bool
	usageUnasked bool
}

// chatAPI is chat completions, from openai 3.76 (PyPI), types/chat.
func chatAPI(style chatStyle) api {
	return api{"/chat/completions", parseChat, func(_ *Server, r *Request, a Answer) []string { return style.stream(r, a) }}
}

func parseChat(r *Request) {
	for _, tool := range objectsAt(r.json, "tools") {
		r.Tools = append(r.Tools, textAt(tool, "function", "name"))
	}
	for _, raw := range objectsAt(r.json, "messages") {
		m := Message{Role: textAt(raw, "role"), Text: textAt(raw, "content"), CallID: textAt(raw, "tool_call_id"), Reasoning: textAt(raw, "reasoning_content"), json: raw}
		for _, part := range objectsAt(raw, "content") {
			m.Text, m.Signature = m.Text+textAt(part, "text"), m.Signature+textAt(part, "signature")
			for _, thought := range objectsAt(part, "thinking") {
				m.Reasoning += textAt(thought, "text")
			}
		}
		for _, detail := range objectsAt(raw, "reasoning_details") { // Only a single, joined entry matches what was sent.
			m.Reasoning, m.Signature = textAt(detail, "text"), textAt(detail, "signature")
		}
		for _, call := range objectsAt(raw, "tool_calls") {
			m.Calls = append(m.Calls, Call{textAt(call, "id"), textAt(call, "function", "name"), textAt(call, "function", "arguments")})
			m.Signature += textAt(call, "extra_content", "google", "thought_signature")
		}
		r.Messages = append(r.Messages, m)
	}
}

func (style chatStyle) stream(r *Request, a Answer) (events []string) {
	add := func(delta object, finish any) {
		events = append(events, "data: "+encode(object{"object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}}))
	}
	add(object{"role": "assistant", "content": nil}, nil)
	finish := "stop"
	if style.reasons != nil {
		deltas := style.reasons(r, a)
		for _, delta := range deltas {
			add(delta, nil)
		}
		if limit, _ := r.json["max_tokens"].(float64); len(deltas) > 0 && limit > 0 && limit < reasoningTokens {
			a, finish = Answer{}, "length"
		}
	}
	for _, piece := range halves(a.Text) {
		add(object{"content": piece}, nil)
	}
	for i, c := range a.Calls {
		finish = "tool_calls"
		call := object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}}
		if style.signsCalls && i == 0 {
			call["extra_content"] = object{"google": object{"thought_signature": a.signature}}
		}
		if style.wholeCalls {
			add(object{"tool_calls": []object{call}}, nil)
			continue
		}
		call["index"], call["function"] = i, object{"name": c.Name, "arguments": ""}
		add(object{"tool_calls": []object{call}}, nil)
		for _, piece := range halves(c.Arguments) {
			add(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	add(object{}, finish)
	if style.usageUnasked || at(r.json, "stream_options", "include_usage") == true {
		events = append(events, "data: "+encode(object{"choices": []any{}, "usage": object{"prompt_tokens": r.tokens(), "completion_tokens": 10}}))
	}
	return append(events, "data: [DONE]")
}

// reasoningTokens is how much of its output limit a mock's reasoning takes.
const reasoningTokens = 500

// historyFault returns the first rule of a history that r breaks, or "". Every
// format has these rules.
func historyFault(r *Request) string {
	var open []string
	for _, m := range r.Messages {
		if i := slices.Index(open, m.CallID); m.Role == "tool" && i >= 0 {
			open = slices.Delete(open, i, i+1)
		} else if m.Role == "tool" || len(open) > 0 {
			return "each call must be followed by one result"
		}
		if m.Role == "assistant" && strings.TrimSpace(m.Text) == "" && len(m.Calls) == 0 {
			return "an assistant message must not be empty"
		}
		for _, call := range m.Calls {
			if call.Name == "" || call.ID == "" || !json.Valid([]byte(call.Arguments)) {
				return "a call is malformed"
			}
			open = append(open, call.ID)
		}
	}
	if len(open) > 0 {
		return "a call has no result"
	}
	return ""
}

// strangeMember returns a member of a message that OpenAI's format lacks, or "".
func strangeMember(r *Request, more ...string) string {
	for _, m := range r.Messages {
		if name := unknownMember(m.json, append(more, "role", "content", "tool_calls", "tool_call_id")...); name != "" {
			return name
		}
	}
	return ""
}

// reasoningIn streams reasoning in a member of the delta, unless it is turned off.
func reasoningIn(member string) func(*Request, Answer) []object {
	return func(r *Request, a Answer) (deltas []object) {
		if r.json["reasoning_effort"] == "none" || at(r.json, "thinking", "type") == "disabled" {
			return nil
		}
		for _, piece := range halves(a.reasoning) {
			deltas = append(deltas, object{member: piece})
		}
		return deltas
	}
}
