package responses

import (
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// event is one piece of a stream. A server that doesn't stream sends just the response.
type event struct {
	response
	Type         string   `json:"type"`
	Delta        string   `json:"delta"`
	OutputIndex  int      `json:"output_index"`
	SummaryIndex int      `json:"summary_index"`
	Item         item     `json:"item"`
	Response     response `json:"response"`
}

type response struct {
	Status     string              `json:"status"`
	Error      any                 `json:"error"`
	Output     []item              `json:"output"`
	Usage      jsonx.Counts[usage] `json:"usage"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

// item is a message, some reasoning or a function call.
type item struct {
	Type      string `json:"type"`
	ID        string `json:"id"`
	Phase     string `json:"phase"`
	Content   []text `json:"content"`
	Summary   []text `json:"summary"`
	Encrypted string `json:"encrypted_content"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type text struct {
	Text    string `json:"text"`
	Refusal string `json:"refusal"`
}

type usage struct {
	Input        int `json:"input_tokens"`
	Output       int `json:"output_tokens"`
	InputDetails struct {
		Cached  int `json:"cached_tokens"`
		Written int `json:"cache_write_tokens"`
	} `json:"input_tokens_details"`
	OutputDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"output_tokens_details"`
}

func (u *usage) counts() extension.Usage {
	return extension.Usage{
		PromptTokens: u.Input, CompletionTokens: u.Output, TotalTokens: u.Input + u.Output,
		CacheHitTokens: u.InputDetails.Cached, CacheMissTokens: max(u.Input-u.InputDetails.Cached, 0), ReasoningTokens: u.OutputDetails.Reasoning,
	}
}
