package openai

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// nativeEvent is a piece of a stream from Ollama's or llama.cpp's own endpoint.
// The two share no member but error.
type nativeEvent struct {
	Error any `json:"error"`

	Response   string `json:"response"`
	Done       bool   `json:"done"`
	DoneReason string `json:"done_reason"`
	Read       int    `json:"prompt_eval_count"`
	Written    int    `json:"eval_count"`

	Content   string `json:"content"`
	Stop      bool   `json:"stop"`
	StopType  string `json:"stop_type"`
	Evaluated int    `json:"tokens_evaluated"`
	Predicted int    `json:"tokens_predicted"`
	Timings   struct {
		Cached int `json:"cache_n"`
	} `json:"timings"`
}

func (a *answer) readNative(ctx context.Context, events iter.Seq2[string, error]) error {
	cause := ""
	for data, err := range events {
		if err = cmp.Or(ctx.Err(), err); err != nil {
			cause = ": " + err.Error()
			break
		}
		if strings.TrimSpace(data) == "" {
			continue
		}
		var e nativeEvent
		if json.Unmarshal([]byte(data), &e, lenient()) != nil {
			return a.fail("the response is not a completion; check base_url and fim. It began: "+data, false)
		}
		if e.Error != nil {
			return a.fail(data, false)
		}
		a.send(extension.ChunkText, cmp.Or(e.Response, e.Content))
		if e.Done || e.Stop {
			counted := usage{Prompt: cmp.Or(e.Read, e.Evaluated), Completion: cmp.Or(e.Written, e.Predicted), CacheHit: e.Timings.Cached}
			a.usage, a.finish = counted.counts(), e.DoneReason
			if e.StopType == "limit" {
				a.finish = extension.FinishLength
			}
			return a.end()
		}
	}
	return a.fail("the answer was truncated: its stream ended early"+cause, false)
}
