package openai

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// A dialect is how one family of servers wants reasoning asked for and sent back.
// Hosted servers may refuse a member that they don't know, so none gets another's.
type dialect int

const (
	generic dialect = iota
	local           // Ollama, llama.cpp, vLLM, LM Studio
	deepSeek
	openAI
	openRouter
	noReasoning
)

const openAIHost = "api.openai.com"

func dialectOf(spec providers.Spec) dialect {
	switch spec.ReasoningProtocol {
	case "deepseek":
		return deepSeek
	case "openai":
		return openAI
	case "none":
		return noReasoning
	}
	switch host := spec.Host(); {
	case host == "openrouter.ai":
		return openRouter
	case host == openAIHost:
		return openAI
	case host == "api.deepseek.com" || spec.Name == "deepseek" || servesDeepSeek(spec.Models):
		return deepSeek
	case spec.Loopback():
		return local
	}
	return generic
}

// servesDeepSeek recognises a gateway to DeepSeek: all its models have the API's own names.
func servesDeepSeek(models []string) bool {
	for _, model := range models {
		if model != "deepseek-flash" && !strings.HasPrefix(model, "deepseek-v4-") {
			return false
		}
	}
	return len(models) > 0
}

// askReasoning sets the members that turn reasoning on or off.
func (p *provider) askReasoning(body map[string]any, call providers.Call) {
	if p.dialect == noReasoning {
		return
	}
	on := shape.Reasons(p.Spec, call)
	// These two refuse tools on this endpoint unless the effort is "none".
	picky := strings.HasPrefix(call.Model, "gpt-5.4") || strings.HasPrefix(call.Model, "gpt-5.6")
	switch {
	case p.dialect == deepSeek && !on:
		body["thinking"] = typed{"disabled"}
	case p.dialect == openAI && picky && (!on || len(call.Request.Tools) > 0):
		body["reasoning_effort"] = "none"
	case on:
		if p.dialect == deepSeek {
			body["thinking"] = typed{"enabled"}
		}
		if p.Spec.Effort != "" {
			body["reasoning_effort"] = p.Spec.Effort
		}
	case p.Spec.Effort != "" || p.Spec.Thinking != "":
		// Only these keys show that the model reasons; others may refuse the member.
		body["reasoning_effort"] = "none"
	}
}

// replay puts an assistant turn's reasoning where the server looks for it.
func (d dialect) replay(to *message, from *extension.Message) {
	switch {
	case d == deepSeek:
		// Even when empty: with tools, a turn that lacks the member is refused.
		to.ReasoningContent = &from.ReasoningContent
	case d == openRouter && isList(from.ReasoningSignature):
		to.ReasoningDetails = []byte(from.ReasoningSignature)
	case d == openRouter:
		to.Reasoning = from.ReasoningContent
	case d == local && len(from.ToolCalls) > 0 && from.ReasoningContent != "":
		to.Reasoning, to.ReasoningContent = from.ReasoningContent, &from.ReasoningContent
	}
}

func isList(text string) bool { return strings.HasPrefix(text, "[") && validJSON(text) }

// limit adds the output limit under the one name that the server obeys.
func (p *provider) limit(body map[string]any, tokens int) {
	if most := p.Spec.MaxOutputTokens; most != 0 && (tokens <= 0 || most < tokens) {
		tokens = most
	}
	switch {
	case tokens <= 0:
	case p.dialect == openAI || p.Spec.Host() == openAIHost:
		body["max_completion_tokens"] = tokens
	default:
		body["max_tokens"] = tokens
	}
}
