package openai

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// A second request shows that the mock's rules bite, and that the refusal is understood.
func TestVendorsAcceptAToolLoop(t *testing.T) {
	for name, c := range map[string]struct {
		vendor   mockmodel.Vendor
		spec     spec
		model    string
		requests int
	}{
		"deepseek":           {mockmodel.DeepSeek, spec{Name: "deepseek", Effort: "high"}, "deepseek-flash", 1},
		"deepseek as other":  {mockmodel.DeepSeek, spec{}, "deepseek-flash", 2},
		"o-series":           {mockmodel.OpenAI, spec{ReasoningProtocol: "openai"}, "o3", 1},
		"o-series as other":  {mockmodel.OpenAI, spec{}, "o3", 2},
		"gpt-5.4":            {mockmodel.OpenAI, spec{ReasoningProtocol: "openai", Effort: "high"}, "gpt-5.4", 2},
		"gpt-5.6":            {mockmodel.OpenAI, spec{ReasoningProtocol: "openai"}, "gpt-5.6", 2},
		"gpt-5.6 as other":   {mockmodel.OpenAI, spec{}, "gpt-5.6", 2},
		"plain ollama model": {mockmodel.Ollama, spec{Effort: "high"}, "smol", 3},
	} {
		m, call := mockmodel.New(t), chat()
		m.Enforce(c.vendor)
		c.spec.BaseURL, call.Model, call.Request.MaxTokens = m.URL, c.model, 99
		call.Request.Tools = []extension.ToolSchema{{Name: "f"}}
		call.Request.Messages = append(call.Request.Messages,
			extension.Message{Role: "assistant", ToolCalls: calls{{ID: "a", Name: "f", Arguments: `{"x`}, {ID: "b", Name: "f"}}},
			extension.Message{Role: "tool", ToolCallID: "b"}, extension.Message{Role: "tool", ToolCallID: "stray"})
		err := run(open(t, c.spec), call).err
		if err != nil || len(m.Requests()) != c.requests {
			t.Errorf("%s: got %v after %d requests", name, err, len(m.Requests()))
		}
	}
}

func TestVendorsFailures(t *testing.T) {
	octets := http.Header{"Content-Type": {"application/octet-stream"}}
	for want, r := range map[string]reply{
		"larger context": {Status: 400, Body: `{"error":{"code":400,"type":"exceed_context_size_error","message":"long","n_ctx":4096}}`},
		"422: bad":       {Status: 422, Header: octets, Body: `{"error":{"message":"bad"}}`},
		"trace id abc":   {Status: 500, Header: http.Header{"X-Ds-Trace-Id": {"abc"}, "X-Should-Retry": {"false"}}},
		"content_filter": {Finish: "content_filter"},
		"upstream":       raw(d(`{"content":"a"}`), `{"error":{"code":502,"message":"upstream"},"choices":[{"finish_reason":"error"}]}`),
		"truncated":      {Text: []string{"a", "a", "a"}, Cut: true},
	} {
		if got, m := play(t, r); got.err == nil || !strings.Contains(got.err.Error(), want) || len(m.Requests()) != 1 {
			t.Errorf("%s: got %v", want, got.err)
		}
	}
}

func TestServersAdviceToRetry(t *testing.T) {
	got, m := play(t, reply{Status: 402, Header: http.Header{"Retry-After": {"0"}}},
		reply{Status: 429, Header: http.Header{"Retry-After-Ms": {"1"}, "Retry-After": {"3600"}}},
		reply{Status: 409, Header: http.Header{"X-Should-Retry": {"true"}, "Retry-After": {"0"}}},
		reply{Body: "\n\n" + `{"choices":[{"message":{"content":"hi"}}]}`})
	if got.text != "hi" || len(m.Requests()) != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestChatURLIsUsedAsWritten(t *testing.T) {
	m := mockmodel.New(t)
	run(open(t, spec{ChatURL: m.URL + "/talk"}), chat())
	if got := m.Wait(t, 1)[0].Path; got != "/v1/talk" {
		t.Errorf("went to %s", got)
	}
}
