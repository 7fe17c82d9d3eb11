package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// oddCounts has ways to write a count, and what each is worth.
var oddCounts = map[string]int{`10.0`: 10, `1e1`: 10, `9.6`: 10, `"10"`: 10, `-1`: 0, `1e40`: 0, `"NaN"`: 0, `{"text":10}`: 0}

func TestAnOddCountCostsNoAnswer(t *testing.T) {
	type api struct{ kind, answer string }
	each(t, map[string]api{
		"openai": {"openai", `{"choices":[{"delta":{"content":"hi"},"finish_reason":"stop"}],` +
			`"usage":{"prompt_tokens_details":[],"prompt_tokens":COUNT,"completion_tokens":3}}`},
		"anthropic": {"anthropic", `{"type":"message","content":[{"type":"text","text":"hi"}],"usage":{"input_tokens":COUNT,"output_tokens":3}}`},
		"responses": {"responses", `{"type":"response.completed","response":{"status":"completed","output":[{"type":"message","content":[{"text":"hi"}]}],` +
			`"usage":{"input_tokens_details":0,"input_tokens":COUNT,"output_tokens":3}}}`},
	}, func(t *testing.T, w *world, c api) {
		w.rawConfig(strings.Replace(w.configText(""), "openai", c.kind, 1))
		w.start()
		for written, worth := range oddCounts {
			w.model.Script(mockmodel.Reply{Raw: []string{strings.Replace(c.answer, "COUNT", written, 1)}})
			got := w.ask("hi")
			equal(t, []any{written, got.Text, got.Usage.PromptTokens, got.Usage.CompletionTokens}, []any{written, "hi", worth, 3})
		}
		w.model.Script(mockmodel.Reply{Raw: []string{strings.NewReplacer(`"usage":`, `"usage":"none","other":`, "COUNT", "0").Replace(c.answer)}})
		equal(t, w.ask("hi").Text, "hi")
	})
}

func TestASidecarsOddCountCostsNoAnswer(t *testing.T) {
	for written, worth := range oddCounts {
		t.Run(written, func(t *testing.T) {
			w := newWorld(t)
			ref := w.plugin("p").Provide(func(s *puppet.Stream) {
				s.Text("hi")
				s.Chunk(obj{"type": "usage", "usage": obj{"promptTokens": json.RawMessage(written), "completionTokens": 3}})
			})
			got := w.start().ask("hi", obj{"model": ref})
			equal(t, []any{got.Text, got.Usage.PromptTokens}, []any{"hi", worth})
		})
	}
}
