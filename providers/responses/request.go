package responses

import (
	"maps"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

const minLimit = 16 // the API refuses a lower max_output_tokens

type object = map[string]any

func (p *provider) encode(call providers.Call, changes adapt.Changes) object {
	request := &call.Request
	body := object{}
	if tokens := shape.Limit(p.Spec, call, changes); tokens > 0 && p.Spec.MaxOutputTokens >= 0 {
		body["max_output_tokens"] = max(tokens, minLimit)
	}
	if reasoning := p.reasoning(call, changes); len(reasoning) > 0 {
		body["reasoning"] = reasoning
	}
	if shape.Reasons(p.Spec, call) && !changes.Has(adapt.NoEncryptedReasoning) {
		body["include"] = []string{"reasoning.encrypted_content"}
	}
	if request.Temperature != nil {
		body["temperature"] = *request.Temperature
	}
	if request.ResponseFormat != nil {
		body["text"] = object{"format": object{"type": request.ResponseFormat.Type}}
	}
	body["store"] = false
	maps.Copy(body, p.Spec.ExtraBody)
	body["model"], body["input"], body["stream"] = call.Model, input(request.Messages, seal.By(p.Spec, call.Model)), true
	delete(body, "tools")
	if len(request.Tools) > 0 {
		body["tools"] = tools(request.Tools)
	}
	return body
}

func (p *provider) reasoning(call providers.Call, changes adapt.Changes) object {
	if p.Spec.ReasoningProtocol == "none" {
		return nil
	}
	reasoning := object{}
	if effort := shape.Effort(p.Spec, call, changes); effort != "" {
		reasoning["effort"] = effort
	}
	if shape.Reasons(p.Spec, call) && !changes.Has(adapt.NoSummary) {
		reasoning["summary"] = "auto" // Without it, OpenAI shows none of the reasoning.
	}
	return reasoning
}

func tools(schemas []extension.ToolSchema) []object {
	out := make([]object, len(schemas))
	for i, s := range schemas {
		// A strict tool could have no optional arguments.
		out[i] = object{"type": "function", "name": s.Name, "description": s.Description, "parameters": jsontext.Value(shape.Parameters(s)), "strict": false}
	}
	return out
}

func input(history []extension.Message, signer seal.Signer) []object {
	items := make([]object, 0, len(history))
	for i := range history {
		switch m := &history[i]; m.Role {
		case extension.RoleAssistant:
			items = append(items, answerItems(m, signer)...)
		case extension.RoleTool:
			items = append(items, object{"type": "function_call_output", "call_id": m.ToolCallID, "output": m.Content})
		default:
			items = append(items, object{"type": "message", "role": m.Role, "content": content(m)})
		}
	}
	return items
}

func content(m *extension.Message) any {
	if len(m.Images) == 0 {
		return m.Content
	}
	parts := []object{{"type": "input_text", "text": m.Content}}
	for _, image := range m.Images {
		parts = append(parts, object{"type": "input_image", "image_url": image, "detail": "auto"})
	}
	return parts
}

// answerItems turns an earlier answer back into the items that the model sent.
// Only reasoning keeps its id: the server would look any other up, and it stored none.
func answerItems(m *extension.Message, signer seal.Signer) (items []object) {
	pieces, _ := signer.Restore(m)
	var summary, contents []object
	for _, piece := range pieces {
		switch piece.Type {
		case partSummary:
			summary = append(summary, object{"type": piece.Type, "text": piece.Text})
		case partContent:
			contents = append(contents, object{"type": piece.Type, "text": piece.Text})
		case partItem:
			item := object{"type": "reasoning", "id": piece.ID, "summary": summary}
			if piece.Data != "" {
				item["encrypted_content"] = piece.Data
			} else {
				item["content"] = contents
			}
			if piece.Data != "" || len(contents) > 0 {
				items = append(items, item)
			}
			summary, contents = nil, nil
		case seal.Text:
			item := object{"type": "message", "role": extension.RoleAssistant, "content": piece.Text}
			if piece.Data != "" {
				item["phase"] = piece.Data
			}
			if strings.TrimSpace(piece.Text) != "" {
				items = append(items, item)
			}
		case seal.ToolUse:
			items = append(items, object{"type": "function_call", "call_id": piece.Call.ID, "name": piece.Call.Name, "arguments": shape.Arguments(piece.Call)})
		}
	}
	return items
}
