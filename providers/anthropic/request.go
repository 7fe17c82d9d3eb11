package anthropic

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

const (
	defaultLimit = 16384 // the API requires one
	minBudget    = 1024
)

type object = map[string]any

// budgeted matches the Claude models up to 4.5, which lack adaptive thinking.
var budgeted = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`claude-(3|[a-z]+-4([-.][0-5]\b|-\d{8}|@|$))`)
})

// encode builds the request's body. No temperature is sent: current models refuse it.
func (p *provider) encode(call providers.Call, omit shape.Omit) object {
	system, turns := p.conversation(call, omit)
	markEnd(system)
	if call.Purpose == extension.PurposeChat && len(turns) > 0 {
		markEnd(turns[len(turns)-1].Content) // writing costs extra, and only a chat reads it back
	}
	limit := p.limit(call.Request.MaxTokens)
	body := object{"max_tokens": limit}
	if !omit.Reasoning && p.Spec.ReasoningProtocol != "none" {
		p.askThinking(body, call, limit, turns)
	}
	maps.Copy(body, p.Spec.ExtraBody)
	body["model"], body["messages"], body["stream"] = call.Model, turns, true
	if len(system) > 0 {
		body["system"] = system
	}
	delete(body, "tools")
	if len(call.Request.Tools) > 0 && !omit.Tools {
		body["tools"] = tools(call.Request.Tools)
	}
	return body
}

func (p *provider) limit(tokens int) int {
	if most := p.Spec.MaxOutputTokens; most > 0 && (tokens <= 0 || most < tokens) {
		return most
	}
	return cmp.Or(max(tokens, 0), defaultLimit)
}

// askThinking leaves a chat to the model's default unless the spec asks for more.
func (p *provider) askThinking(body object, call providers.Call, limit int, turns []turn) {
	claude := strings.Contains(call.Model, "claude-")
	adaptive := claude && !budgeted().MatchString(call.Model) || !claude && p.Spec.Thinking == "adaptive"
	switch {
	case !shape.Reasons(p.Spec, call):
		body["thinking"] = object{"type": "disabled"}
		return
	case p.Spec.Thinking == "" && p.Spec.Effort == "":
		return
	case p.deepSeek:
		body["thinking"] = object{"type": "enabled"}
	case adaptive:
		body["thinking"] = object{"type": "adaptive", "display": "summarized"}
	case limit <= minBudget || resumesWithoutThinking(turns):
		body["thinking"] = object{"type": "disabled"}
	default:
		body["thinking"] = object{"type": "enabled", "budget_tokens": max(limit/2, minBudget)}
	}
	if p.Spec.Effort != "" && (p.deepSeek || adaptive) {
		body["output_config"] = object{"effort": p.Spec.Effort}
	}
}

// resumesWithoutThinking reports a tool loop that didn't open with thinking.
// Models with a budget can't start to think in the middle of one.
func resumesWithoutThinking(turns []turn) bool {
	opener := len(turns)
	for opener >= 2 && turns[opener-1].Content[0].Type == "tool_result" {
		opener -= 2
	}
	return opener < len(turns) && !slices.ContainsFunc(turns[opener].Content, block.isThinking)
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
