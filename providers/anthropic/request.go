package anthropic

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

const (
	defaultLimit = 16384 // the API requires one
	minBudget    = 1024
)

type object = map[string]any

// encode builds the request's body. No temperature is sent: current models refuse it.
func (p *provider) encode(call providers.Call, changes adapt.Changes) object {
	system, messages := p.conversation(call)
	if !changes.Has(adapt.NoCacheMarks) {
		markEnd(system)
		if call.Purpose == extension.PurposeChat && len(messages) > 0 {
			markEnd(messages[len(messages)-1].Content) // writing costs extra, and only a chat reads it back
		}
	}
	limit := cmp.Or(shape.Limit(p.Spec, call, changes), defaultLimit)
	if changes.Has(adapt.LowerLimit) {
		limit = min(limit, adapt.LowLimit)
	}
	body := object{"max_tokens": limit}
	switch {
	case p.Spec.ReasoningProtocol == "none":
	case !shape.Reasons(p.Spec, call):
		askNoThinking(body, changes)
	case (p.Spec.Thinking != "" || p.Spec.Effort != "") && !changes.Has(adapt.NoThinking): // Otherwise the model's default holds.
		p.askThinking(body, call.Model, changes, limit, messages)
	}
	maps.Copy(body, p.Spec.ExtraBody)
	body["model"], body["messages"], body["stream"] = call.Model, messages, true
	if len(system) > 0 {
		body["system"] = system
	}
	delete(body, "tools")
	if len(call.Request.Tools) > 0 {
		body["tools"] = tools(call.Request.Tools)
	}
	return body
}

func askNoThinking(body object, changes adapt.Changes) {
	switch {
	case changes.Has(adapt.OffUnsaid):
	case changes.Has(adapt.OffAsLowEffort):
		body["output_config"] = object{"effort": "low"}
	case changes.Has(adapt.OffBetweenTools):
		body["thinking"] = object{"type": "between_tools"}
	default:
		body["thinking"] = object{"type": "disabled"}
	}
}

// askThinking starts from adaptive thinking for Claude, and from a budget for other models.
func (p *provider) askThinking(body object, model string, changes adapt.Changes, limit int, messages []apiMessage) {
	adaptive := (strings.Contains(model, "claude-") || p.Spec.Thinking == "adaptive") != changes.Has(adapt.OtherThinkingType)
	switch {
	case p.deepSeek:
		body["thinking"] = object{"type": "enabled"}
	case adaptive:
		body["thinking"] = object{"type": "adaptive", "display": "summarized"}
	case limit <= minBudget || resumesWithoutThinking(messages):
		body["thinking"] = object{"type": "disabled"}
	default:
		body["thinking"] = object{"type": "enabled", "budget_tokens": max(limit/2, minBudget)}
	}
	if p.Spec.Effort != "" && (p.deepSeek || adaptive) && !changes.Has(adapt.NoEffort) {
		body["output_config"] = object{"effort": p.Spec.Effort}
	}
}

// resumesWithoutThinking reports a tool loop that didn't open with thinking.
// Models with a budget can't start to think in the middle of one.
func resumesWithoutThinking(messages []apiMessage) bool {
	opener := len(messages)
	for opener >= 2 && messages[opener-1].Content[0].Type == "tool_result" {
		opener -= 2
	}
	return opener < len(messages) && !slices.ContainsFunc(messages[opener].Content, block.isThinking)
}

// markEnd ends a cached prefix at the last of blocks. Thinking takes no marker.
func markEnd(blocks []block) {
	if n := len(blocks); n > 0 && !blocks[n-1].isThinking() {
		blocks[n-1].CacheControl = object{"type": "ephemeral"}
	}
}

func tools(schemas []extension.ToolSchema) []object {
	out := make([]object, len(schemas))
	for i, s := range schemas {
		out[i] = object{"name": s.Name, "description": s.Description, "input_schema": jsontext.Value(shape.Parameters(s))}
	}
	return out
}
