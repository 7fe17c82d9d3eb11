package vendors

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

func anthropicError(message string) *refusal {
	return &refusal{http.StatusBadRequest, object{"type": "error", "error": object{"type": "invalid_request_error", "message": message}}}
}

var anthropicID = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// Anthropic is claude-sonnet-5-5, which turns thinking off with "between_tools", or
// claude-opus-5-5, which can't turn it off.
//
// From anthropic 2.25 on PyPI (types/thinking_types.py, model_info.py and
// model_list_params.py). The errors' words are as users report them.
func Anthropic(name, model string) Vendor {
	return Vendor{Name: name, Kind: "anthropic", Model: model, Signs: true, api: api{"/messages", parseMessages, streamMessages},
		listed: object{"max_input_tokens": Window},
		check: func(s *Server, r *Request) *refusal {
			unknown := unknownMember(r.json, "model", "messages", "system", "stream", "tools", "max_tokens", "thinking", "output_config")
			const adaptive = `"thinking.type.adaptive" and "output_config.effort" to control thinking behavior.`
			switch thinking, sonnet := textAt(r.json, "thinking", "type"), strings.Contains(model, "sonnet"); {
			case unknown != "":
				return anthropicError(unknown + ": Extra inputs are not permitted")
			case r.header.Get("Anthropic-Version") == "" || r.json["max_tokens"] == nil:
				return anthropicError("a required field is missing")
			case thinking == "disabled" && sonnet:
				return anthropicError(`"thinking.type.disabled" is not supported for this model. Use "thinking.type.between_tools" for the lowest thinking setting, or ` + adaptive)
			case thinking == "disabled", thinking == "enabled", thinking == "between_tools" && !sonnet:
				return anthropicError(`"thinking.type.` + thinking + `" is not supported for this model. Use ` + adaptive)
			case historyFault(r) != "":
				return anthropicError(historyFault(r))
			case s.lostReasoning(r):
				s.t.Errorf("thinking did not come back with its call: %s", r.Body)
			}
			return blockFault(r)
		},
		overflow: func(tokens int) *refusal {
			return anthropicError(fmt.Sprintf("prompt is too long: %d tokens > %d maximum", tokens, Window))
		},
	}
}

func blockFault(r *Request) *refusal {
	for _, turn := range objectsAt(r.json, "messages") {
		if turn["role"] != "user" && turn["role"] != "assistant" || len(objectsAt(turn, "content")) == 0 {
			return anthropicError("messages: each needs content, and to be the user's or the assistant's")
		}
		for _, block := range objectsAt(turn, "content") {
			switch kind := block["type"]; {
			case kind == "text" && strings.TrimSpace(textAt(block, "text")) == "":
				return anthropicError("messages: text content blocks must be non-empty")
			case kind == "tool_use" && !anthropicID.MatchString(textAt(block, "id")):
				return anthropicError("messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'")
			case kind == "thinking" && !signaturePattern.MatchString(textAt(block, "signature")):
				return anthropicError("Invalid `signature` in `thinking` block")
			}
		}
	}
	return nil
}

func parseMessages(r *Request) {
	for _, tool := range objectsAt(r.json, "tools") {
		r.Tools = append(r.Tools, textAt(tool, "name"))
	}
	for _, block := range objectsAt(r.json, "system") {
		r.Messages = append(r.Messages, Message{Role: "system", Text: textAt(block, "text")})
	}
	for _, turn := range objectsAt(r.json, "messages") {
		answer := Message{Role: "assistant"}
		for _, block := range objectsAt(turn, "content") {
			switch {
			case block["type"] == "tool_result":
				r.Messages = append(r.Messages, Message{Role: "tool", CallID: textAt(block, "tool_use_id"), Text: textAt(block, "content")})
			case turn["role"] == "user":
				r.Messages = append(r.Messages, Message{Role: "user", Text: textAt(block, "text")})
			case block["type"] == "tool_use":
				answer.Calls = append(answer.Calls, Call{textAt(block, "id"), textAt(block, "name"), encode(block["input"])})
			default:
				answer.Text += textAt(block, "text")
				answer.Reasoning += textAt(block, "thinking")
				answer.Signature += textAt(block, "signature")
			}
		}
		if turn["role"] == "assistant" {
			r.Messages = append(r.Messages, answer)
		}
	}
}

func streamMessages(_ *Server, r *Request, a Answer) []string {
	events := []string{named("message_start", object{"message": object{"content": []any{}, "usage": object{"input_tokens": r.tokens(), "output_tokens": 1}}}), named("ping", object{})}
	index := 0
	add := func(block object, kind, member, text string, more ...object) {
		events = append(events, named("content_block_start", object{"index": index, "content_block": block}))
		var deltas []object
		for _, piece := range halves(text) {
			deltas = append(deltas, object{"type": kind, member: piece})
		}
		for _, delta := range append(deltas, more...) {
			events = append(events, named("content_block_delta", object{"index": index, "delta": delta}))
		}
		events = append(events, named("content_block_stop", object{"index": index}))
		index++
	}
	stop := "end_turn"
	if at(r.json, "thinking", "type") != "between_tools" {
		add(object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", a.reasoning, object{"type": "signature_delta", "signature": a.signature})
		if limit, _ := r.json["max_tokens"].(float64); limit < reasoningTokens {
			a, stop = Answer{}, "max_tokens"
		}
	}
	if a.Text != "" {
		add(object{"type": "text", "text": ""}, "text_delta", "text", a.Text)
	}
	for _, c := range a.Calls {
		stop = "tool_use"
		add(object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": object{}}, "input_json_delta", "partial_json", c.Arguments)
	}
	return append(events, named("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}}), named("message_stop", object{}))
}
