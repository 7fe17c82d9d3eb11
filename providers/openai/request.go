package openai

import (
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

type typed struct {
	Type string `json:"type"`
}

type message struct {
	Role             string         `json:"role"`
	Content          any            `json:"content"` // a string or parts; never left out
	Name             string         `json:"name,omitzero"`
	ReasoningContent *string        `json:"reasoning_content,omitzero"`
	Reasoning        string         `json:"reasoning,omitzero"`
	ReasoningDetails jsontext.Value `json:"reasoning_details,omitzero"`
	ToolCalls        []toolCall     `json:"tool_calls,omitzero"`
	ToolCallID       string         `json:"tool_call_id,omitzero"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type tool struct {
	Type     string               `json:"type"`
	Function extension.ToolSchema `json:"function"`
}

// encode builds the request's body. Equal calls give equal bytes, which prefix caches need.
func (p *provider) encode(call providers.Call, omit shape.Omit) ([]byte, error) {
	request := &call.Request
	body := map[string]any{"stream_options": map[string]bool{"include_usage": true}}
	p.limit(body, request.MaxTokens)
	if !omit.Reasoning {
		p.askReasoning(body, call)
	}
	if request.Temperature != nil {
		body["temperature"] = *request.Temperature
	}
	if request.ResponseFormat != nil {
		body["response_format"] = typed{request.ResponseFormat.Type}
	}
	maps.Copy(body, p.spec.ExtraBody)
	body["model"], body["messages"], body["stream"] = call.Model, p.messages(shape.Paired(request.Messages)), true
	delete(body, "tools")
	if len(request.Tools) > 0 && !omit.Tools {
		body["tools"] = tools(request.Tools)
	}
	return json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}

func (p *provider) messages(history []extension.Message) []message {
	out := make([]message, len(history))
	for i := range history {
		from, to := &history[i], &out[i]
		*to = message{Role: from.Role, Content: content(from), ToolCallID: from.ToolCallID}
		if from.Role != extension.RoleTool {
			to.Name = from.Name
		}
		if from.Role == extension.RoleAssistant {
			p.dialect.replay(to, from)
		}
		for _, call := range from.ToolCalls {
			if !validJSON(call.Arguments) {
				call.Arguments = "{}" // or the server refuses this and every later request
			}
			to.ToolCalls = append(to.ToolCalls, toolCall{call.ID, "function", function{call.Name, call.Arguments}})
		}
	}
	return out
}

func content(m *extension.Message) any {
	if len(m.Images) == 0 {
		return m.Content
	}
	parts := []map[string]any{{"type": "text", "text": m.Content}}
	for _, image := range m.Images {
		parts = append(parts, map[string]any{"type": "image_url", "image_url": map[string]string{"url": image}})
	}
	return parts
}

func tools(schemas []extension.ToolSchema) []tool {
	out := make([]tool, len(schemas))
	for i, schema := range schemas {
		schema.Parameters = shape.Parameters(schema)
		out[i] = tool{"function", schema}
	}
	return out
}

func validJSON(text string) bool { return jsontext.Value(text).IsValid(lenient()) }
