package vendors

// Responses is gpt-6.1-sol on the Responses API, for an organisation that may not see
// summaries unless it is verified.
//
// From openai 3.76 on PyPI (types/responses). The errors' words are as users report them.
func Responses(name string, verified bool) Vendor {
	return Vendor{Name: name, Kind: "responses", Model: "gpt-6.1-sol", Signs: true, api: api{"/responses", parseResponses, streamResponses},
		check: func(s *Server, r *Request) *refusal {
			unknown := unknownMember(r.json, "model", "input", "instructions", "stream", "store", "include", "tools", "max_output_tokens", "reasoning", "text")
			switch {
			case unknown != "":
				return openAIError("Unknown parameter: '"+unknown+"'.", unknown, "unknown_parameter")
			case r.json["store"] != false:
				s.t.Error("the conversation would be stored at OpenAI")
			case at(r.json, "reasoning", "effort") == "none":
				return openAIError("Unsupported value: 'none' is not supported with the 'gpt-6.1-sol' model. Supported values are: 'low', 'medium', 'high'.",
					"reasoning.effort", "unsupported_value")
			case at(r.json, "reasoning", "summary") != nil && !verified:
				return openAIError("Your organization must be verified to generate reasoning summaries.", "reasoning.summary", "unsupported_value")
			case historyFault(r) != "":
				return openAIError(historyFault(r), "input", "")
			case s.lostReasoning(r):
				s.t.Errorf("reasoning did not come back with its call: %s", r.Body)
			}
			return itemFault(r)
		},
		overflow: func(int) *refusal { // Its words give no number.
			return openAIError("Your input exceeds the context window of this model. Please adjust your input and try again.", "input", "context_length_exceeded")
		},
	}
}

func itemFault(r *Request) *refusal {
	for _, tool := range objectsAt(r.json, "tools") {
		if tool["type"] != "function" || tool["parameters"] == nil || tool["strict"] != false {
			return openAIError("a tool with optional arguments must be a function that is not strict", "tools", "")
		}
	}
	for _, item := range objectsAt(r.json, "input") {
		if item["id"] != nil && item["encrypted_content"] == nil {
			return openAIError("Item not found. Items are not persisted when `store` is set to false.", "input", "")
		}
		if _, listed := item["summary"].([]any); item["type"] == "reasoning" && (!listed || item["id"] == nil) {
			return openAIError("Missing required parameter: 'input[].summary'.", "input", "missing_required_parameter")
		}
	}
	return nil
}

func parseResponses(r *Request) {
	for _, tool := range objectsAt(r.json, "tools") {
		r.Tools = append(r.Tools, textAt(tool, "name"))
	}
	answer := func() *Message {
		if n := len(r.Messages); n == 0 || r.Messages[n-1].Role != "assistant" {
			r.Messages = append(r.Messages, Message{Role: "assistant"})
		}
		return &r.Messages[len(r.Messages)-1]
	}
	for _, item := range objectsAt(r.json, "input") {
		switch {
		case item["type"] == "reasoning":
			m := answer()
			m.Signature = textAt(item, "encrypted_content")
			for _, summary := range objectsAt(item, "summary") {
				m.Reasoning += textAt(summary, "text")
			}
		case item["type"] == "function_call":
			m := answer()
			m.Calls = append(m.Calls, Call{textAt(item, "call_id"), textAt(item, "name"), textAt(item, "arguments")})
		case item["type"] == "function_call_output":
			r.Messages = append(r.Messages, Message{Role: "tool", CallID: textAt(item, "call_id"), Text: textAt(item, "output")})
		case item["role"] == "assistant":
			answer().Text += textAt(item, "content")
		default:
			r.Messages = append(r.Messages, Message{Role: textAt(item, "role"), Text: textAt(item, "content")})
		}
	}
}

func streamResponses(s *Server, r *Request, a Answer) []string {
	events := []string{named("response.created", object{"response": object{"status": "in_progress", "error": nil, "output": []any{}, "usage": nil}})}
	var output []object
	add := func(item object, deltaKind string, deltas []string) {
		index := len(output)
		// The encrypted content of an item that has only begun is incomplete.
		events = append(events, named("response.output_item.added", object{"output_index": index, "item": object{"type": item["type"], "encrypted_content": "partial"}}))
		for _, delta := range deltas {
			events = append(events, named(deltaKind, object{"output_index": index, "delta": delta}))
		}
		events, output = append(events, named("response.output_item.done", object{"output_index": index, "item": item})), append(output, item)
	}
	summary := []object{{"type": "summary_text", "text": a.reasoning}}
	if at(r.json, "reasoning", "summary") == nil {
		summary, a.reasoning = []object{}, ""
		s.remember(a)
	}
	add(object{"type": "reasoning", "id": "rs_1", "summary": summary, "encrypted_content": a.signature}, "response.reasoning_summary_text.delta", halves(a.reasoning))
	end, response := "response.completed", object{"status": "completed", "error": nil}
	if limit, _ := r.json["max_output_tokens"].(float64); limit > 0 && limit < reasoningTokens {
		a, end, response = Answer{}, "response.incomplete", object{"status": "incomplete", "incomplete_details": object{"reason": "max_output_tokens"}}
	}
	if a.Text != "" {
		add(object{"type": "message", "id": "msg_1", "role": "assistant", "phase": "final_answer", "content": []object{{"type": "output_text", "text": a.Text}}},
			"response.output_text.delta", halves(a.Text))
	}
	for _, c := range a.Calls {
		add(object{"type": "function_call", "id": "fc_1", "call_id": c.ID, "name": c.Name, "arguments": c.Arguments}, "response.function_call_arguments.delta", halves(c.Arguments))
	}
	response["output"], response["usage"] = output, object{"input_tokens": r.tokens(), "output_tokens": 10}
	return append(events, named(end, object{"response": response}))
}
