package vendors

import (
	"fmt"
	"net/http"
	"slices"
)

// VLLM is vLLM as it starts by default, without --enable-auto-tool-choice.
//
// The errors' words are as users report them, and in litellm 1.114 on PyPI.
func VLLM() Vendor {
	refuse := func(message string) *refusal {
		return &refusal{http.StatusBadRequest, object{"error": object{"message": message, "type": "BadRequestError", "code": 400}}}
	}
	return Vendor{Name: "vllm", Kind: "openai", Model: "acme/thinking-7b", NoTools: true, listed: object{"max_model_len": Window}, api: chatAPI(chatStyle{}),
		check: func(_ *Server, r *Request) *refusal {
			switch {
			case len(r.Tools) > 0:
				return refuse(`"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set`)
			case historyFault(r) != "":
				return refuse(historyFault(r))
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return refuse(fmt.Sprintf("This model's maximum context length is %d tokens. However, your request has %d input tokens.", Window, tokens))
		},
	}
}

// Ollama has a model that thinks unless its effort is "none", and so uses up a small
// output limit. The real server trims a long prompt in silence, which a mock that is
// to show a summary can't do: this one answers 413, as a proxy before it would.
//
// From the efforts that ollama/ollama takes (its package openai), and Ollama 0.24 as scripts/test-model runs it.
func Ollama() Vendor {
	return Vendor{Name: "ollama", Kind: "openai", Model: "qwen3:8b", api: chatAPI(chatStyle{reasons: reasoningIn("reasoning"), wholeCalls: true}),
		check: func(_ *Server, r *Request) *refusal {
			if historyFault(r) != "" {
				return openAIError(historyFault(r), "", "")
			}
			return nil
		},
		overflow: func(int) *refusal { return &refusal{http.StatusRequestEntityTooLarge, object{}} },
	}
}

// LlamaCpp has a chat template, like Mistral's, that demands user and assistant in
// turn, not counting calls and results. What a template raises comes as HTTP 500.
//
// From llama.cpp build 9222 (overflow), its list of models as users quote it, and the
// error quoted in charmbracelet/crush#279.
func LlamaCpp() Vendor {
	raise := func(message string) *refusal {
		return &refusal{http.StatusInternalServerError, object{"error": object{"code": 500, "message": message, "type": "server_error"}}}
	}
	return Vendor{Name: "llama.cpp", Kind: "openai", Model: "local.gguf", listed: object{"meta": object{"n_ctx": Window, "n_ctx_train": 4 * Window}},
		api: chatAPI(chatStyle{reasons: reasoningIn("reasoning_content")}),
		check: func(_ *Server, r *Request) *refusal {
			turns := slices.Clone(r.Messages)
			if turns[0].Role == "system" {
				turns = turns[1:]
			}
			for i, m := range slices.DeleteFunc(turns, func(m Message) bool { return m.Role == "tool" || len(m.Calls) > 0 }) {
				if m.Role != []string{"user", "assistant"}[i%2] {
					return raise("After the optional system message, conversation roles must alternate user and assistant roles except for tool calls and results.")
				}
			}
			if historyFault(r) != "" {
				return raise(historyFault(r))
			}
			return nil
		},
		overflow: func(tokens int) *refusal {
			return &refusal{http.StatusBadRequest, object{"error": object{"code": 400, "type": "exceed_context_size_error",
				"message": "the request exceeds the available context size", "n_prompt_tokens": tokens, "n_ctx": Window}}}
		},
	}
}

// All returns every mock, each under a name that can be its provider's.
func All() []Vendor {
	return []Vendor{
		OpenAI("gpt-6", "gpt-6-sol"), OpenAI("gpt-6.1", "gpt-6.1-sol"), OpenAI("azure", "gpt-6-luna"),
		Responses("responses", true), Responses("unverified", false),
		Anthropic("sonnet", "claude-sonnet-5-5"), Anthropic("opus", "claude-opus-5-5"),
		DeepSeek(), Gemini(), OpenRouter("openrouter", true), OpenRouter("openrouter-plain", false), Mistral(),
		VLLM(), Ollama(), LlamaCpp(),
	}
}
