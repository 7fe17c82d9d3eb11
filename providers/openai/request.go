package openai

import (
	"maps"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

type typed struct {
	Type string `json:"type"`
}

type message struct {
	Role             string         `json:"role"`
	Content          *string        `json:"content"` // never left out
	Name             string         `json:"name,omitzero"`
	ReasoningContent *string        `json:"reasoning_content,omitzero"`
	Reasoning        string         `json:"reasoning,omitzero"`
	ReasoningDetails jsontext.Value `json:"reasoning_details,omitzero"`
	ToolCalls        []toolCall     `json:"tool_calls,omitzero"`
	ToolCallID       string         `json:"tool_call_id,omitzero"`

	parts []object // those that come before the text, if the content must be a list
}

type toolCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function function     `json:"function"`
	Extra    extraContent `json:"extra_content,omitzero"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type tool struct {
	Type     string               `json:"type"`
	Function extension.ToolSchema `json:"function"`
}

// encode builds the request's body.
func (p *provider) encode(call providers.Call, changes adapt.Changes) object {
	request, body := &call.Request, object{}
	askUsage(body, changes)
	if tokens := shape.Limit(p.Spec, call, changes); tokens > 0 && p.Spec.MaxOutputTokens >= 0 {
		body[p.limitName(changes)] = tokens
	}
	p.askReasoning(body, call, changes)
	if request.Temperature != nil {
		body["temperature"] = *request.Temperature
	}
	if request.ResponseFormat != nil {
		body["response_format"] = typed{request.ResponseFormat.Type}
	}
	maps.Copy(body, p.Spec.ExtraBody)
	body["model"], body["messages"], body["stream"] = call.Model, messages{p.dialect, changes, seal.By(p.Spec, call.Model), request.Messages}, true
	delete(body, "tools")
	if len(request.Tools) > 0 {
		body["tools"] = tools(request.Tools)
	}
	return body
}

func askUsage(body object, changes adapt.Changes) {
	if !changes.Has(adapt.NoStreamOptions) {
		body["stream_options"] = object{"include_usage": true}
	}
}

// messages encodes a history one message at a time, so that a long one is not
// first copied whole.
type messages struct {
	dialect dialect
	changes adapt.Changes
	signer  seal.Signer
	history []extension.Message
}

func (m messages) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	var to message
	for i := range m.history {
		m.convert(&to, &m.history[i])
		var value any = &to
		if to.parts != nil || len(m.history[i].Images) > 0 {
			value = withParts{to, append(to.parts, parts(&m.history[i])...)}
		}
		if err := json.MarshalEncode(out, value); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func (m messages) convert(to *message, from *extension.Message) {
	*to = message{Role: from.Role, Content: &from.Content, ToolCallID: from.ToolCallID}
	if m.changes.Has(adapt.NoBlankText) && len(from.ToolCalls) > 0 && strings.TrimSpace(from.Content) == "" {
		to.Content = nil
	}
	if from.Role != extension.RoleTool || m.changes.Has(adapt.NamedResults) {
		to.Name = from.Name
	}
	if from.Role == extension.RoleAssistant {
		m.replay(to, from)
	}
	for i, call := range from.ToolCalls {
		to.ToolCalls = append(to.ToolCalls, toolCall{call.ID, "function", function{call.Name, shape.Arguments(call)}, m.signatureOf(call, i == 0)})
	}
}

// withParts is a message whose content is a list of parts.
type withParts struct {
	message
	Content []object `json:"content"`
}

func parts(m *extension.Message) (parts []object) {
	if m.Content != "" {
		parts = append(parts, object{"type": "text", "text": m.Content})
	}
	for _, image := range m.Images {
		parts = append(parts, object{"type": "image_url", "image_url": map[string]string{"url": image}})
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

func validJSON(text string) bool { return jsontext.Value(text).IsValid(httpcall.Lenient()) }
