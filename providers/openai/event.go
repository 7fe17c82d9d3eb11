package openai

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// event is one piece of a stream, or a whole answer from a server that doesn't stream.
type event struct {
	Error   any                  `json:"error"`
	Object  string               `json:"object"`
	Code    any                  `json:"code"` // with Message, an error that has no envelope
	Message any                  `json:"message"`
	Usage   *jsonx.Counts[usage] `json:"usage"`
	Choices []struct {
		Index   int            `json:"index"`
		Text    string         `json:"text"` // from /completions
		Delta   *delta         `json:"delta"`
		Message *delta         `json:"message"`
		Finish  string         `json:"finish_reason"`
		Error   jsontext.Value `json:"error"`
	} `json:"choices"`
}

type delta struct {
	Content          content     `json:"content"`
	Refusal          string      `json:"refusal"`
	ReasoningContent string      `json:"reasoning_content"`
	Reasoning        string      `json:"reasoning"`
	ReasoningDetails []detail    `json:"reasoning_details"`
	ToolCalls        []toolDelta `json:"tool_calls"`
}

// content is a delta's text, or Mistral's list of text and thinking parts.
type content struct {
	text, thinking, signature string
	thinks                    bool // it had a thinking part
}

func (c *content) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '[' {
		return json.UnmarshalDecode(in, &c.text)
	}
	var parts []struct {
		Type      string  `json:"type"`
		Text      string  `json:"text"`
		Thinking  content `json:"thinking"`
		Signature string  `json:"signature"`
	}
	err := json.UnmarshalDecode(in, &parts)
	var text, thinking strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
		thinking.WriteString(part.Thinking.text)
		c.thinks, c.signature = c.thinks || part.Type == "thinking", cmp.Or(part.Signature, c.signature)
	}
	c.text, c.thinking = text.String(), thinking.String()
	return err
}

type toolDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string    `json:"name"`
		Arguments arguments `json:"arguments"`
	} `json:"function"`
	Extra extraContent `json:"extra_content"`
}

// arguments is JSON text, which Mistral may also send as the object itself.
type arguments string

func (a *arguments) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() != '{' {
		return json.UnmarshalDecode(in, (*string)(a))
	}
	value, err := in.ReadValue()
	*a = arguments(value)
	return err
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"`
	PromptDetails struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

func (u *usage) counts() extension.Usage {
	hits := cmp.Or(u.CacheHit, u.PromptDetails.Cached)
	return extension.Usage{
		PromptTokens:     u.Prompt,
		CompletionTokens: u.Completion,
		TotalTokens:      cmp.Or(u.Total, u.Prompt+u.Completion),
		CacheHitTokens:   hits,
		CacheMissTokens:  max(u.Prompt-hits, 0),
		ReasoningTokens:  u.CompletionDetails.Reasoning,
	}
}
