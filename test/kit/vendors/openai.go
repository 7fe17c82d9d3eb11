package vendors

import (
	"fmt"
	"net/http"
)

func openAIError(message, param, code string) *refusal {
	orNull := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	return &refusal{http.StatusBadRequest, object{"error": object{"message": message, "type": "invalid_request_error", "param": orNull(param), "code": orNull(code)}}}
}

// OpenAI is a GPT-6 model on chat completions, as OpenAI and Azure both serve it.
// gpt-6-sol takes tools only at the effort "none". gpt-6.1-sol has no such effort, and
// so no tools here.
//
// From openai 3.76 and litellm 1.114 (responses/bridge_check.py) on PyPI, and the
// errors quoted in onyx-dot-app/onyx#15008 and livekit/agents#7169.
func OpenAI(name, model string) Vendor {
	hasNone := model == "gpt-6-sol" || model == "gpt-6-luna"
	return Vendor{Name: name, Kind: "openai", Model: model, NoTools: !hasNone, api: chatAPI(chatStyle{}),
		check: func(_ *Server, r *Request) *refusal {
			unknown := unknownMember(r.json, "model", "messages", "stream", "stream_options", "tools", "max_tokens", "max_completion_tokens", "reasoning_effort")
			switch effort := r.json["reasoning_effort"]; {
			case unknown != "":
				return openAIError("Unknown parameter: '"+unknown+"'.", unknown, "unknown_parameter")
			case r.json["max_tokens"] != nil:
				return openAIError("Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "max_tokens", "unsupported_parameter")
			case effort == "none" && !hasNone:
				return openAIError("Unsupported value: 'reasoning_effort' does not support 'none' with this model. Supported values are: 'low', 'medium', 'high', 'xhigh'.",
					"reasoning_effort", "unsupported_value")
			case effort != "none" && len(r.Tools) > 0:
				return openAIError("Function tools with reasoning_effort are not supported for "+model+
					" in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.", "reasoning_effort", "")
			case historyFault(r) != "":
				return openAIError(historyFault(r), "messages", "")
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return openAIError(fmt.Sprintf("Input tokens exceed the configured limit of %d tokens. Your messages resulted in %d tokens.", Window, tokens),
				"messages", "context_length_exceeded")
		},
	}
}
