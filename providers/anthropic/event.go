package anthropic

import (
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// event is one piece of a stream, or a whole message from a server that doesn't stream.
type event struct {
	Type    string              `json:"type"`
	Error   any                 `json:"error"`
	Index   int                 `json:"index"`
	Block   block               `json:"content_block"`
	Usage   jsonx.Counts[usage] `json:"usage"`
	Message struct {
		Usage jsonx.Counts[usage] `json:"usage"`
	} `json:"message"`
	Delta struct {
		Text        string `json:"text"`
		Thinking    string `json:"thinking"`
		Signature   string `json:"signature"`
		PartialJSON string `json:"partial_json"`
		StopReason  string `json:"stop_reason"`
	} `json:"delta"`

	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason"`
}

// usage is cumulative. A nil count is one that the event leaves as it was.
type usage struct {
	Input      *int `json:"input_tokens"`
	CacheWrite *int `json:"cache_creation_input_tokens"`
	CacheRead  *int `json:"cache_read_input_tokens"`
	Output     *int `json:"output_tokens"`
}

// counts is the sum of the usage events so far.
type counts struct{ input, cacheWrite, cacheRead, output int }

func (t *counts) update(u usage) {
	set := func(to, from *int) {
		if from != nil {
			*to = *from
		}
	}
	set(&t.input, u.Input)
	set(&t.cacheWrite, u.CacheWrite)
	set(&t.cacheRead, u.CacheRead)
	set(&t.output, u.Output)
}

func (t *counts) usage() extension.Usage {
	prompt := t.input + t.cacheWrite + t.cacheRead
	return extension.Usage{
		PromptTokens: prompt, CompletionTokens: t.output, TotalTokens: prompt + t.output,
		CacheHitTokens: t.cacheRead, CacheMissTokens: prompt - t.cacheRead,
	}
}
