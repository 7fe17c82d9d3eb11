package openai

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// event is one piece of a stream, or a whole answer from a server that doesn't stream.
type event struct {
	Error   any    `json:"error"`
	Object  string `json:"object"`
	Usage   *usage `json:"usage"`
	Choices []struct {
		Index   int    `json:"index"`
		Text    string `json:"text"` // from /completions
		Delta   delta  `json:"delta"`
		Message *delta `json:"message"`
		Finish  string `json:"finish_reason"`
	} `json:"choices"`
}

type delta struct {
	Content          string           `json:"content"`
	Refusal          string           `json:"refusal"`
	ReasoningContent string           `json:"reasoning_content"`
	Reasoning        string           `json:"reasoning"`
	ReasoningDetails []jsontext.Value `json:"reasoning_details"`
	ToolCalls        []toolDelta      `json:"tool_calls"`
}

type toolDelta struct {
	Index    *int     `json:"index"`
	ID       string   `json:"id"`
	Function function `json:"function"`
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	CacheHit      int `json:"prompt_cache_hit_tokens"`
	PromptDetails struct {
		Cached int `json:"cached_tokens"`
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
