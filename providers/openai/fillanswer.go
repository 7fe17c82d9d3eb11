package openai

import (
	"cmp"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
)

// nativeEvent is a piece of a stream from Ollama's or llama.cpp's own endpoint.
// The two share no member but error.
type nativeEvent struct {
	Error any `json:"error"`

	Response   string            `json:"response"`
	Done       bool              `json:"done"`
	DoneReason string            `json:"done_reason"`
	Read       jsonx.Counts[int] `json:"prompt_eval_count"`
	Written    jsonx.Counts[int] `json:"eval_count"`

	Content   string            `json:"content"`
	Stop      bool              `json:"stop"`
	StopType  string            `json:"stop_type"`
	Evaluated jsonx.Counts[int] `json:"tokens_evaluated"`
	Predicted jsonx.Counts[int] `json:"tokens_predicted"`
	Timings   jsonx.Counts[struct {
		Cached int `json:"cache_n"`
	}] `json:"timings"`
}

// nativeDecoder reads a stream of nativeEvents.
type nativeDecoder struct {
	*httpcall.Answer
	cutOff bool
}

func (d *nativeDecoder) Take(_, data string) (last bool, err error) {
	var e nativeEvent
	if json.Unmarshal([]byte(data), &e, httpcall.Lenient()) != nil {
		return false, d.Misformed("a completion", data)
	}
	if e.Error != nil {
		return false, d.Fail(data)
	}
	text := cmp.Or(e.Response, e.Content)
	d.Send(extension.ChunkText, text)
	last = e.Done || e.Stop
	if last {
		counted := usage{Prompt: cmp.Or(e.Read.V, e.Evaluated.V), Completion: cmp.Or(e.Written.V, e.Predicted.V), CacheHit: e.Timings.V.Cached}
		d.Usage, d.cutOff = counted.counts(), e.DoneReason == "length" || e.StopType == "limit"
	}
	return last, d.Grow(len(text), 0)
}

func (d *nativeDecoder) Complete() bool { return false }

func (d *nativeDecoder) End() error { return d.Finish("", nil, d.cutOff) }
