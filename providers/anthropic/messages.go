package anthropic

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

type apiMessage struct {
	Role    string  `json:"role"`
	Content []block `json:"content"` // never empty
}

// block is a piece of content, in a request or an answer.
type block struct {
	Type         string         `json:"type"`
	Text         string         `json:"text,omitzero"`
	Thinking     *string        `json:"thinking,omitzero"` // sent even when empty
	Signature    string         `json:"signature,omitzero"`
	Data         string         `json:"data,omitzero"`
	ID           string         `json:"id,omitzero"`
	Name         string         `json:"name,omitzero"`
	Input        jsontext.Value `json:"input,omitzero"`
	ToolUseID    string         `json:"tool_use_id,omitzero"`
	Content      any            `json:"content,omitzero"`
	Source       object         `json:"source,omitzero"`
	CacheControl object         `json:"cache_control,omitzero"`
}

func (b block) isThinking() bool { return b.Type == "thinking" || b.Type == "redacted_thinking" }

// conversation splits off the opening system messages, and merges the rest into
// turns that alternate. A later system message stays in place as user text, so
// that the cached prefix and the signatures before it hold.
func (p *provider) conversation(call providers.Call) (system []block, messages []apiMessage) {
	history := call.Request.Messages
	for len(history) > 1 && history[0].Role == extension.RoleSystem {
		system, history = append(system, text(history[0].Content)...), history[1:]
	}
	for i := range history {
		m := &history[i]
		next := apiMessage{Role: extension.RoleUser}
		switch m.Role {
		case extension.RoleAssistant:
			next = apiMessage{m.Role, p.assistant(m, call.Model)}
		case extension.RoleTool:
			next.Content = []block{{Type: "tool_result", ToolUseID: callID(m.ToolCallID), Content: m.Content}}
		default:
			next.Content = append(images(m.Images), text(m.Content)...)
		}
		if last := len(messages) - 1; last >= 0 && messages[last].Role == next.Role {
			messages[last].Content = append(messages[last].Content, next.Content...)
		} else if len(next.Content) > 0 {
			messages = append(messages, next)
		}
	}
	return system, messages
}

// assistant turns an earlier answer back into the blocks that the model sent.
func (p *provider) assistant(m *extension.Message, model string) (blocks []block) {
	pieces, sealed := seal.By(p.Spec, model).Restore(m)
	if p.deepSeek && !sealed { // It wants every turn's reasoning back, signed or not.
		blocks = append(blocks, block{Type: "thinking", Thinking: &m.ReasoningContent})
	}
	for _, piece := range pieces {
		switch piece.Type {
		case "thinking":
			blocks = append(blocks, block{Type: piece.Type, Thinking: &piece.Text, Signature: piece.Signature})
		case "redacted_thinking":
			blocks = append(blocks, block{Type: piece.Type, Data: piece.Data})
		case seal.Text:
			blocks = append(blocks, text(piece.Text)...)
		case seal.ToolUse:
			blocks = append(blocks, block{Type: piece.Type, ID: callID(piece.Call.ID), Name: piece.Call.Name, Input: jsontext.Value(shape.Arguments(piece.Call))})
		}
	}
	return blocks
}

// text makes no block of blank text, which the API refuses.
func text(s string) []block {
	if strings.TrimSpace(s) == "" {
		return nil
	}
	return []block{{Type: "text", Text: s}}
}

func images(urls []string) (blocks []block) {
	for _, url := range urls {
		source := object{"type": "url", "url": url}
		if kind, data, ok := strings.Cut(strings.TrimPrefix(url, "data:"), ";base64,"); ok {
			source = object{"type": "base64", "media_type": kind, "data": data}
		}
		blocks = append(blocks, block{Type: "image", Source: source})
	}
	return blocks
}

// callID fits another back end's id into the characters that the API allows.
func callID(id string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, id)
}
