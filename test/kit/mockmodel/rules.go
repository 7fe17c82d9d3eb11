package mockmodel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Vendor is a set of documented rules for requests.
type Vendor int

// The vendors. Ollama is one whose model has neither tools nor thinking.
const (
	DeepSeek Vendor = iota + 1
	OpenAI
	Ollama
	Anthropic
)

// Enforce makes the server answer 400 where the vendor does. A refused request
// is recorded, and uses up no scripted reply.
func (s *Server) Enforce(vendor Vendor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.vendor = vendor
}

func refusal(fault string) Reply {
	return Reply{Status: http.StatusBadRequest,
		Body: encode(object{"type": "error", "error": object{"type": "invalid_request_error", "message": fault}})}
}

var identifier = regexp.MustCompile(`^[A-Za-z0-9_-]{1,128}$`)

// members are the parts of a request that the rules read beside [Request].
type members struct {
	Stream        bool
	StreamOptions any    `json:"stream_options"`
	MaxTokens     int    `json:"max_tokens"`
	Effort        string `json:"reasoning_effort"`
	ToolChoice    any    `json:"tool_choice"`
	Temperature   any
	TopP          any `json:"top_p"`
	Stop          []string
	Thinking      struct {
		Type   string
		Budget int `json:"budget_tokens"`
	}
}

func when(broken bool, fault string) string {
	if broken {
		return fault
	}
	return ""
}

// fault returns the first rule that r breaks, or "".
func (v Vendor) fault(r Request) string {
	if v == 0 {
		return ""
	}
	var m members
	if err := json.Unmarshal(r.Body, &m); err != nil {
		return err.Error()
	}
	switch v {
	case DeepSeek:
		return cmp.Or(chatFault(r, m), deepSeekFault(r, m))
	case OpenAI:
		return cmp.Or(chatFault(r, m), openAIFault(r, m))
	case Ollama:
		thinks := m.Effort != "" && m.Effort != "none" || m.Thinking.Type == "enabled"
		return cmp.Or(when(len(r.Tools) > 0, r.Model+" does not support tools"), when(thinks, r.Model+" does not support thinking"))
	default:
		return cmp.Or(toolsFault(r), anthropicFault(r, m), messagesFault(r))
	}
}

func toolsFault(r Request) string {
	seen := map[string]bool{}
	for _, tool := range r.Tools {
		if !identifier.MatchString(tool.Name) || seen[tool.Name] || !strings.HasPrefix(string(tool.Parameters), "{") {
			return "a tool needs a unique, plain name and a schema"
		}
		seen[tool.Name] = true
	}
	return ""
}

func chatFault(r Request, m members) string {
	var open []string
	for _, message := range r.Messages {
		if i := slices.Index(open, message.ToolCallID); message.Role == "tool" && i >= 0 {
			open = slices.Delete(open, i, i+1)
		} else if message.Role == "tool" || len(open) > 0 {
			return "tool messages must answer the tool_calls just before them"
		}
		for _, call := range message.ToolCalls {
			if !json.Valid([]byte(call.Arguments)) {
				return "arguments must be JSON"
			}
			open = append(open, call.ID)
		}
	}
	return cmp.Or(toolsFault(r), when(len(open) > 0, "a tool call has no result"),
		when(m.StreamOptions != nil && !m.Stream, "stream_options needs stream"))
}

func deepSeekFault(r Request, m members) string {
	thinks := m.Thinking.Type == "enabled" || m.Thinking.Type == "" && m.Effort != "none"
	bare := slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Role == "assistant" && m.ReasoningContent == nil })
	return cmp.Or(
		when(thinks && len(r.Tools) > 0 && bare, "reasoning_content must be passed back"),
		when(thinks && m.ToolChoice != nil && m.ToolChoice != "auto" && m.ToolChoice != "none", "this tool_choice needs thinking off"),
		when(len(m.Stop) > 16, "too many stop strings"))
}

func openAIFault(r Request, m members) string {
	reasons := m.Effort != "none" && (strings.HasPrefix(r.Model, "gpt-5.6") || strings.HasPrefix(r.Model, "gpt-5.4") && m.Effort != "")
	return cmp.Or(
		when(m.Thinking.Type != "", "unknown parameter: thinking"),
		when(m.MaxTokens != 0 && strings.HasPrefix(r.Model, "o"), "use max_completion_tokens"),
		when(reasons && len(r.Tools) > 0, "function tools need reasoning_effort none"))
}

func anthropicFault(r Request, m members) string {
	old := strings.Contains(r.Model, "-4-5")
	return cmp.Or(
		when(r.Header.Get("Anthropic-Version") == "", "anthropic-version is required"),
		when(r.Model == "" || m.MaxTokens <= 0 || len(r.Messages) == 0, "model, messages and max_tokens are required"),
		when(!old && (m.Temperature != nil || m.TopP != nil), "sampling parameters are not supported"),
		when(m.Thinking.Type == "enabled" && !old || m.Thinking.Type == "adaptive" && old, "thinking.type."+m.Thinking.Type+" is not supported for this model"),
		when(m.Thinking.Type == "enabled" && (m.Thinking.Budget < 1024 || m.Thinking.Budget >= m.MaxTokens), "budget_tokens is out of range"),
		when(strings.Count(string(r.Body), `"cache_control":`) > 4, "too many cache_control markers"))
}

type contentBlock struct {
	Type, Text, Signature, ID string
	Thinking                  *string
	Input                     object
	ToolUseID                 string `json:"tool_use_id"`
}

func messagesFault(r Request) string {
	var body struct {
		Messages []struct {
			Role    string
			Content []contentBlock
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err.Error()
	}
	var open []string
	for _, message := range body.Messages {
		if message.Role != "user" && message.Role != "assistant" || len(message.Content) == 0 {
			return "a message needs content, and the role user or assistant"
		}
		var calls []string
		for _, b := range message.Content {
			if i := slices.Index(open, b.ToolUseID); i >= 0 {
				open = slices.Delete(open, i, i+1)
			} else if fault := cmp.Or(when(len(open) > 0, "tool results must come first"), b.fault()); fault != "" {
				return fault
			} else if b.Type == "tool_use" {
				calls = append(calls, b.ID)
			}
		}
		if len(open) > 0 {
			break
		}
		open = calls
	}
	return when(len(open) > 0, "a tool_use has no tool_result")
}

func (b contentBlock) fault() string {
	return cmp.Or(
		when(b.Type == "tool_result", "unexpected tool_use_id"),
		when(b.Type == "text" && strings.TrimSpace(b.Text) == "", "text must not be blank"),
		when(b.Type == "tool_use" && (b.Input == nil || !identifier.MatchString(b.ID)), "tool_use needs a plain id and an input object"),
		when(b.Type == "thinking" && (b.Thinking == nil || b.Signature != signature(*b.Thinking)), "Invalid `signature` in `thinking` block"))
}
