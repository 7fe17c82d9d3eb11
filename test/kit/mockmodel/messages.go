package mockmodel

import (
	"cmp"
	"strings"
)

// signature is what the server signs a thinking block with.
func signature(thinking string) string { return "signed:" + thinking }

// messageEvents is the reply in Anthropic's format.
func (r Reply) messageEvents() (events []string) {
	add := func(kind string, event object) {
		event["type"] = kind
		events = append(events, "event: "+kind+"\ndata: "+encode(event))
	}
	index := 0
	block := func(opening object, deltas ...object) {
		add("content_block_start", object{"index": index, "content_block": opening})
		for _, delta := range deltas {
			add("content_block_delta", object{"index": index, "delta": delta})
		}
		add("content_block_stop", object{"index": index})
		index++
	}
	u := r.Usage
	add("message_start", object{"message": object{"content": []any{}, "usage": object{
		"input_tokens": u.PromptTokens - u.CacheHitTokens, "cache_read_input_tokens": u.CacheHitTokens, "output_tokens": min(u.CompletionTokens, 1)}}})
	if r.Reasoning != nil {
		signed := object{"type": "signature_delta", "signature": signature(strings.Join(r.Reasoning, ""))}
		block(object{"type": "thinking", "thinking": ""}, append(deltas("thinking", r.Reasoning), signed)...)
	}
	if r.Text != nil {
		block(object{"type": "text", "text": ""}, deltas("text", r.Text)...)
	}
	stop := "end_turn"
	for _, call := range r.ToolCalls {
		stop = "tool_use"
		block(object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": call.Arguments})
	}
	if !r.Cut {
		add("message_delta", object{"delta": object{"stop_reason": cmp.Or(r.Finish, stop)}, "usage": object{"output_tokens": u.CompletionTokens}})
		add("message_stop", object{})
	}
	return events
}

func deltas(kind string, pieces []string) (out []object) {
	for _, piece := range pieces {
		out = append(out, object{"type": kind + "_delta", kind: piece})
	}
	return out
}
