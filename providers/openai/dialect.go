package openai

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// A dialect is how one family of servers wants reasoning asked for and sent back.
// It is a first guess, which the server's refusals correct.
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
func (p *provider) askReasoning(body object, call providers.Call, changes adapt.Changes) {
	if p.dialect == noReasoning {
		return
	}
	effort := shape.Effort(p.Spec, call, changes)
	if len(call.Request.Tools) > 0 && changes.Has(adapt.ToolsWithoutReasoning) {
		effort = "none"
	}
	if p.dialect == deepSeek && effort == "none" {
		body["thinking"] = typed{"disabled"}
		return
	}
	if p.dialect == deepSeek && shape.Reasons(p.Spec, call) && !changes.Has(adapt.NoThinking) {
		body["thinking"] = typed{"enabled"}
	}
	if effort != "" {
		body["reasoning_effort"] = effort
	}
}

// limitName returns the one name of the output limit that the server obeys.
func (p *provider) limitName(changes adapt.Changes) string {
	if (p.dialect == openAI || p.Spec.Host() == openAIHost) != changes.Has(adapt.OtherLimitName) {
		return "max_completion_tokens"
	}
	return "max_tokens"
}
