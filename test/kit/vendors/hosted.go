package vendors

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
)

// DeepSeek thinks unless it is told not to, and with tools wants reasoning_content
// on every earlier answer.
//
// From api-docs.deepseek.com (guides/thinking_mode), and the error quoted in crewAIInc/crewAI#5878.
func DeepSeek() Vendor {
	return Vendor{Name: "deepseek", Kind: "openai", Model: "deepseek-flash", api: chatAPI(chatStyle{reasons: reasoningIn("reasoning_content"), usageUnasked: true}),
		check: func(_ *Server, r *Request) *refusal {
			bare := slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role == "assistant" && m.json["reasoning_content"] == nil })
			switch {
			case bare && len(r.Tools) > 0 && at(r.json, "thinking", "type") != "disabled":
				return openAIError("The `reasoning_content` in the thinking mode must be passed back to the API.", "", "invalid_request_error")
			case historyFault(r) != "":
				return openAIError(historyFault(r), "", "invalid_request_error")
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return openAIError(fmt.Sprintf("This model's maximum context length is %d tokens. However, you requested %d tokens.", Window, tokens), "", "invalid_request_error")
		},
	}
}

// Gemini signs the first call of each answer, and wants every call of the current
// turn signed, if only with its placeholder. Its errors are a list.
//
// From the errors quoted in TokenRhythm/opensquilla#225 and securo-finance/securo#884,
// the placeholder in earendil-works/pi#1829, and litellm 1.114's overflow wordings.
func Gemini() Vendor {
	refuse := func(message string) *refusal {
		return &refusal{http.StatusBadRequest, []object{{"error": object{"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}}}
	}
	return Vendor{Name: "gemini", Kind: "openai", Model: "gemini-3.6-flash", Signs: true, api: chatAPI(chatStyle{wholeCalls: true, signsCalls: true}),
		check: func(s *Server, r *Request) *refusal {
			if unknown := unknownMember(r.json, "model", "messages", "stream", "stream_options", "tools", "max_tokens", "reasoning_effort"); unknown != "" {
				return refuse(`Invalid JSON payload received. Unknown name "` + unknown + `": Cannot find field.`)
			}
			current := true
			for _, m := range slices.Backward(r.Messages) {
				current = current && m.Role != "user"
				if len(m.Calls) == 0 {
					continue
				}
				issued, own := s.issued[m.Calls[0].ID]
				if own && m.Signature != issued.signature {
					s.t.Errorf("a call came back signed %q, not %q", m.Signature, issued.signature)
				}
				if current && m.Signature == "" {
					return refuse("Function call is missing a thought_signature in functionCall parts. This is required for tools to work correctly.")
				}
			}
			if historyFault(r) != "" {
				return refuse(historyFault(r))
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return refuse(fmt.Sprintf("The input token count (%d) exceeds the maximum number of tokens allowed (%d).", tokens, Window))
		},
	}
}

// OpenRouter streams reasoning in pieces that must come back joined, quotes its
// upstream's errors, and has no endpoint for tools on some models.
//
// From @openrouter/ai-sdk-provider 2.10 on npm, openrouter 1.3 on PyPI, and the error
// quoted in charmbracelet/crush#279.
func OpenRouter(name string, tools bool) Vendor {
	upstream := func(message string) *refusal {
		return &refusal{http.StatusBadRequest, object{"error": object{"message": "Provider returned error", "code": 400,
			"metadata": object{"raw": encode(anthropicError(message).body), "provider_name": "Anthropic"}}}}
	}
	reasons := func(r *Request, a Answer) (deltas []object) {
		if r.json["reasoning_effort"] == "none" {
			return nil
		}
		for _, piece := range halves(a.reasoning) {
			deltas = append(deltas, object{"reasoning": piece, "reasoning_details": []object{{"type": "reasoning.text", "text": piece, "index": 0}}})
		}
		return append(deltas, object{"reasoning_details": []object{{"type": "reasoning.text", "signature": a.signature, "index": 0}}})
	}
	return Vendor{Name: name, Kind: "openai", Model: "acme/model", NoTools: !tools, Signs: true, listed: object{"context_length": Window},
		api: chatAPI(chatStyle{reasons: reasons, usageUnasked: true}),
		check: func(s *Server, r *Request) *refusal {
			switch {
			case len(r.Tools) > 0 && !tools:
				return &refusal{http.StatusNotFound, object{"error": object{"message": "No endpoints found that support tool use.", "code": 404}}}
			case historyFault(r) != "":
				return upstream(historyFault(r))
			case s.lostReasoning(r):
				s.t.Errorf("reasoning_details did not come back joined: %s", r.Body)
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return upstream(fmt.Sprintf("prompt is too long: %d tokens > %d maximum", tokens, Window))
		},
	}
}

var mistralID = regexp.MustCompile(`^[A-Za-z0-9]{9}$`)

// Mistral takes no member that it doesn't know, only its own form of id, and no user
// message after a tool's result. Its reasoning is a part of the content.
//
// From mistralai 3.12 on PyPI (client/models), and the errors quoted in
// datapizza-labs/datapizza-ai#98 and mistralai/client-js#69.
func Mistral() Vendor {
	refuse := func(message any, status int) *refusal {
		return &refusal{status, object{"object": "error", "message": message, "type": "invalid_request_error", "param": nil, "code": nil}}
	}
	forbid := func(path ...any) *refusal {
		return refuse(object{"detail": []object{{"type": "extra_forbidden", "loc": path, "msg": "Extra inputs are not permitted"}}}, http.StatusUnprocessableEntity)
	}
	reasons := func(r *Request, a Answer) (deltas []object) {
		if r.json["reasoning_effort"] == "none" {
			return nil
		}
		for _, piece := range halves(a.reasoning) {
			deltas = append(deltas, object{"content": []object{{"type": "thinking", "thinking": []object{{"type": "text", "text": piece}}}}})
		}
		return append(deltas, object{"content": []object{{"type": "thinking", "thinking": []any{}, "signature": a.signature}, {"type": "text", "text": ""}}})
	}
	return Vendor{Name: "mistral", Kind: "openai", Model: "mistral-medium-latest", Signs: true, listed: object{"max_context_length": Window},
		api: chatAPI(chatStyle{reasons: reasons, wholeCalls: true, usageUnasked: true}),
		check: func(s *Server, r *Request) *refusal {
			if unknown := unknownMember(r.json, "model", "messages", "stream", "tools", "max_tokens", "temperature", "reasoning_effort"); unknown != "" {
				return forbid("body", unknown)
			}
			if unknown := strangeMember(r); unknown != "" {
				return forbid("body", "messages", 2, "assistant", unknown)
			}
			for i, m := range r.Messages {
				if m.Role == "user" && i > 0 && r.Messages[i-1].Role == "tool" {
					return refuse("Unexpected role 'user' after role 'tool'", http.StatusBadRequest)
				}
				if m.Role == "tool" && !mistralID.MatchString(m.CallID) {
					return refuse("Tool call id was "+m.CallID+" but must be a-z, A-Z, 0-9, with a length of 9.", http.StatusBadRequest)
				}
			}
			if historyFault(r) != "" {
				return refuse(historyFault(r), http.StatusBadRequest)
			}
			if s.lostReasoning(r) {
				s.t.Errorf("thinking did not come back with its call: %s", r.Body)
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return refuse(fmt.Sprintf("Prompt contains %d tokens, too large for model with %d maximum context length", tokens, Window), http.StatusBadRequest)
		},
	}
}
