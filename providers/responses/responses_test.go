package responses

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

type reply = mockmodel.Reply

type result struct {
	extension.Message
	usage       extension.Usage
	cacheWrites int
	err         error
}

func run(t *testing.T, m *mockmodel.Server, history ...extension.Message) (r result) {
	t.Helper()
	p, err := New(providers.Spec{Name: "acme", BaseURL: m.URL}, func(context.Context) (providers.Key, error) { return providers.Key{}, nil })
	if err != nil {
		t.Fatal(err)
	}
	r.Role = extension.RoleAssistant
	call := providers.Call{Model: "big", Purpose: extension.PurposeChat, Request: extension.Request{Messages: history}, OnCacheWrite: func(n int) { r.cacheWrites = n }}
	r.err = p.Stream(t.Context(), call, func(c extension.Chunk) {
		switch c.Type {
		case extension.ChunkText:
			r.Content += c.Text
		case extension.ChunkReasoning:
			r.ReasoningContent, r.ReasoningSignature = r.ReasoningContent+c.Text, c.Signature
		case extension.ChunkToolCall:
			r.ToolCalls = append(r.ToolCalls, *c.ToolCall)
		case extension.ChunkUsage:
			r.usage = *c.Usage
		}
	})
	return r
}

const (
	thought = `{"encrypted_content":"E","id":"rs_1","summary":[{"text":"a","type":"summary_text"},{"text":"b","type":"summary_text"}],"type":"reasoning"}`
	said    = `{"type":"message","id":"msg_1","phase":"commentary","content":[{"type":"output_text","text":"hi"}]}`
	called  = `{"arguments":"{}","call_id":"c","name":"f","type":"function_call"}`
	whole   = `{"status":"completed","error":null,"output":[` + thought + `,` + said + `,` + called + `],"usage":{"input_tokens":10,"output_tokens":5,` +
		`"input_tokens_details":{"cached_tokens":6,"cache_write_tokens":3},"output_tokens_details":{"reasoning_tokens":2}}}`
	hi        = `{"type":"response.output_text.delta","output_index":1,"delta":"hi"}`
	completed = `{"type":"response.completed","response":` + whole + `}`
)

func done(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }

func TestAnAnswerGoesBackAsItCame(t *testing.T) {
	for name, r := range map[string]reply{
		"deltas": {Raw: []string{`{"type":"response.reasoning_summary_text.delta","delta":"a"}`, `{"type":"response.reasoning_summary_text.delta","summary_index":1,"delta":"b"}`,
			done(thought), `{"type":"response.new","delta":{}}`, hi, done(said), done(called), completed}},
		"items":        {Raw: []string{done(thought), done(said), done(called), completed}},
		"only the end": {Raw: []string{completed}},
		"not streamed": {Body: whole},
	} {
		m := mockmodel.New(t)
		m.Handle(func(mockmodel.Request) reply { return r })
		got := run(t, m)
		want := extension.Usage{PromptTokens: 10, CompletionTokens: 5, TotalTokens: 15, CacheHitTokens: 6, CacheMissTokens: 4, ReasoningTokens: 2, FinishReason: "tool_calls"}
		if got.err != nil || got.Content != "hi" || got.ReasoningContent != "a\n\nb" || got.usage != want || got.cacheWrites != 3 {
			t.Errorf("%s: got %+v", name, got)
		}
		run(t, m, got.Message)
		got.ReasoningContent = "masked by a guard"
		run(t, m, got.Message)
		const items = thought + `,{"content":"hi","phase":"commentary","role":"assistant","type":"message"},` + called
		if sent := m.Requests(); !strings.Contains(string(sent[1].Body), items) || strings.Contains(string(sent[2].Body), "rs_1") {
			t.Errorf("%s: sent %s\nand %s", name, sent[1].Body, sent[2].Body)
		}
	}
}

func TestFailures(t *testing.T) {
	for cause, r := range map[providers.Cause]reply{
		providers.CauseInterrupted:  {Raw: []string{hi, done(called)}},
		providers.CauseServerFault:  {Raw: []string{hi, `{"type":"error","code":"server_error","message":"oops"}`}},
		providers.CauseTooLong:      {Raw: []string{`{"type":"response.failed","response":{"status":"failed","error":{"code":"context_length_exceeded","message":"no"}}}`}},
		providers.CauseFiltered:     {Raw: []string{`{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"content_filter"}}}`}},
		providers.CauseWrongAddress: {Body: "<html>", Header: http.Header{"Content-Type": {"text/html"}}},
	} {
		m := mockmodel.New(t)
		m.Script(r)
		if got := run(t, m); providers.CauseOf(got.err) != cause || got.ToolCalls != nil || len(m.Requests()) != 1 {
			t.Errorf("%s: got %+v", cause, got)
		}
	}
}

func TestACutOffAnswerRunsNoCall(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Raw: []string{done(called), `{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}}}`}})
	if got := run(t, m); got.err != nil || got.ToolCalls != nil || got.usage.FinishReason != extension.FinishLength {
		t.Errorf("got %+v", got)
	}
}
