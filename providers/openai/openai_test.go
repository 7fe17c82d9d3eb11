package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

const testKey = "sk-test-0123456789"

type (
	reply = mockmodel.Reply
	spec  = providers.Spec
	calls = []extension.ToolCall
)

type result struct {
	text, reasoning, signature string
	calls                      calls
	usage                      []extension.Usage
	err                        error
}

func open(t testing.TB, s spec) *provider {
	t.Helper()
	s.Name, s.Kind = cmp.Or(s.Name, "acme"), "openai"
	p, err := providers.Registry{"openai": New}.Open(s, func(context.Context) (providers.Key, error) {
		return providers.Key{Value: testKey, Source: "the variable ACME_KEY"}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p.(*provider)
}

func chat() providers.Call {
	return providers.Call{Model: "big", Purpose: extension.PurposeChat, Request: extension.Request{
		Messages: []extension.Message{{Role: "user", Content: "hi"}},
	}}
}

func run(p *provider, call providers.Call) (r result) {
	r.err = p.Stream(context.Background(), call, func(c extension.Chunk) {
		switch c.Type {
		case extension.ChunkText:
			r.text += c.Text
		case extension.ChunkReasoning:
			r.reasoning += c.Text
			r.signature += c.Signature
		case extension.ChunkToolCall:
			r.calls = append(r.calls, *c.ToolCall)
		case extension.ChunkUsage:
			r.usage = append(r.usage, *c.Usage)
		}
	})
	return r
}

func play(t *testing.T, replies ...reply) (result, *mockmodel.Server) {
	m := mockmodel.New(t)
	m.Script(replies...)
	return run(open(t, spec{BaseURL: m.URL}), chat()), m
}

func raw(events ...string) reply { return reply{Raw: events} }
func d(delta string) string      { return `{"choices":[{"delta":` + delta + `}]}` }
func fin(reason string) string   { return `{"choices":[{"finish_reason":"` + reason + `"}]}` }
func tc(call string) string      { return d(`{"tool_calls":[` + call + `]}`) }

func TestAnswers(t *testing.T) {
	two := calls{{ID: "a", Name: "f", Arguments: `{"x":1}`}, {ID: "b", Name: "g", Arguments: "{}"}}
	big := strings.Repeat("x", 300_000)
	for name, c := range map[string]struct {
		reply           reply
		text, reasoning string
		calls           calls
		finish          string
	}{
		"empty pieces":   {reply: raw(": keep-alive", "", `{"choices":[]}`, `{"choices":null,"error":null}`, d(`{"content":null}`), d(`{"content":"hi"}`), "[DONE]"), text: "hi"},
		"no DONE":        {reply: raw(d(`{"content":"hi"}`), fin("eos")), text: "hi"},
		"large event":    {reply: reply{Text: []string{big}}, text: big},
		"invalid UTF-8":  {reply: raw(d("{\"content\":\"a\xffb\"}"), "[DONE]"), text: "a\ufffdb"},
		"both reasoning": {reply: raw(d(`{"reasoning":"a","reasoning_content":"a"}`), d(`{"reasoning":"b"}`), "[DONE]"), reasoning: "ab"},
		"think tags":     {reply: reply{Text: []string{"\n<thi", "nk>h<m</th", "ink>\n", "\tx := 1"}}, text: "\tx := 1", reasoning: "h<m"},
		"unclosed think": {reply: reply{Text: []string{"<think>a</"}}, reasoning: "a</"},
		"later think":    {reply: reply{Text: []string{" ", `s := "`, `<think>"`}}, text: ` s := "<think>"`},
		"half a tag":     {reply: reply{Text: []string{"<th"}}, text: "<th"},
		"not streamed":   {reply: reply{Body: `{"choices":[{"message":{"content":"hi"}}]}`}, text: "hi"},
		"length":         {reply: reply{Text: []string{"a"}, ToolCalls: two, Finish: "length"}, text: "a", finish: "length"},
		"stop and calls": {reply: reply{ToolCalls: two, Finish: "stop"}, calls: two, finish: "tool_calls"},
		"no index": {reply: raw(tc(`{"id":"a","function":{"name":"f","arguments":"{\"x\""}}`), tc(`{"function":{"name":"","arguments":":1}"}}`),
			tc(`{"id":"b","function":{"name":"g"}}`), "[DONE]"), calls: two, finish: "tool_calls"},
		"always index 0": {reply: raw(tc(`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\":1}"}}`),
			tc(`{"index":0,"id":"b","function":{"name":"g"}}`), "[DONE]"), calls: two, finish: "tool_calls"},
		"interleaved": {reply: raw(tc(`{"index":0,"id":"a","function":{"name":"f"}},{"index":1,"id":"b","function":{"name":"g"}}`),
			tc(`{"index":0,"function":{"arguments":"{\"x\":1}"}}`), "[DONE]"), calls: two, finish: "tool_calls"},
	} {
		t.Run(name, func(t *testing.T) {
			got, _ := play(t, c.reply)
			want := result{text: c.text, reasoning: c.reasoning, calls: c.calls, usage: []extension.Usage{{FinishReason: cmp.Or(c.finish, "stop")}}}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestCallsWithoutIDsGetDistinctOnes(t *testing.T) {
	call := tc(`{"function":{"name":"f","arguments":"{}"}}`)
	got, _ := play(t, raw(call, call, "[DONE]"))
	if len(got.calls) != 2 || got.calls[0].ID == "" || got.calls[0].ID == got.calls[1].ID {
		t.Errorf("got %+v", got)
	}
}

func TestUsage(t *testing.T) {
	want := extension.Usage{PromptTokens: 10, CompletionTokens: 5, TotalTokens: 15, CacheHitTokens: 8, CacheMissTokens: 2, ReasoningTokens: 3, FinishReason: "stop"}
	for _, r := range []reply{{Usage: want}, raw(`{"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":10,` +
		`"completion_tokens":5,"prompt_cache_hit_tokens":8,"completion_tokens_details":{"reasoning_tokens":3}}}`)} {
		if got, _ := play(t, r); !slices.Equal(got.usage, []extension.Usage{want}) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestFailuresAreExplainedAndNotRepeated(t *testing.T) {
	hi := d(`{"content":"hi"}`)
	for name, c := range map[string]struct {
		reply   reply
		want    string
		billing bool
	}{
		"cut":             {reply: reply{ToolCalls: calls{{ID: "a", Name: "f"}}, Cut: true}, want: "truncated"},
		"error then DONE": {reply: raw(hi, `{"error":{"message":"boom","code":503}}`, "[DONE]"), want: "acme failed: boom"},
		"aborted":         {reply: reply{Finish: "aborted"}, want: "aborted"},
		"no capacity":     {reply: reply{Text: []string{"a"}, Finish: "insufficient_system_resource"}, want: "capacity"},
		"JSON in a 200":   {reply: reply{Body: `{"error":"no such model"}`}, want: "failed: no such model"},
		"web page":        {reply: reply{Body: "<html>\n", Header: http.Header{"Content-Type": {"text/html"}}}, want: "check base_url"},
		"400":             {reply: reply{Status: 400, Body: `{"error":{"message":"too\nlong","code":null}}`}, want: "HTTP 400: too long"},
		"401":             {reply: reply{Status: 401, Body: `{"error":{"message":"bad ` + testKey + `"}}`}, want: "the variable ACME_KEY"},
		"key in a stream": {reply: raw(`{"error":{"message":"bad ` + testKey + `"}}`), want: "bad [hidden]"},
		"402":             {reply: reply{Status: 402}, want: "balance", billing: true},
		"quota":           {reply: reply{Status: 429, Body: `{"error":{"code":"insufficient_quota"}}`}, want: "quota", billing: true},
		"long wait":       {reply: reply{Status: 429, Header: http.Header{"Retry-After": {"3600"}}}, want: "try again in 1h"},
		"told not to":     {reply: reply{Status: 500, Header: http.Header{"X-Should-Retry": {"false"}}}, want: "HTTP 500"},
		"redirect":        {reply: reply{Status: 307, Header: http.Header{"Location": {"/other"}}}, want: "redirects are not followed"},
	} {
		t.Run(name, func(t *testing.T) {
			got, m := play(t, c.reply)
			err, ok := errors.AsType[*providers.Error](got.err)
			if !ok || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), testKey) {
				t.Fatalf("got %v, want %q", got.err, c.want)
			}
			if (err.Cause == providers.CauseBilling) != c.billing || err.Status != cmp.Or(c.reply.Status, 200) || got.calls != nil || len(m.Requests()) != 1 {
				t.Errorf("got %#v, calls %v, %d requests", err, got.calls, len(m.Requests()))
			}
		})
	}
}

func TestRetries(t *testing.T) {
	busy := reply{Status: 503, Header: http.Header{"Retry-After": {"0"}}}
	dated := reply{Status: 429, Header: http.Header{"Retry-After": {"Mon, 02 Jan 2006 15:04:05 GMT"}}}
	if got, m := play(t, reply{Finish: "insufficient_system_resource"}, busy, dated); got.text != "ok" || len(m.Requests()) != 4 {
		t.Errorf("got %+v after %d requests", got, len(m.Requests()))
	}
	got, m := play(t, busy, busy, busy, busy, busy)
	if err, ok := errors.AsType[*providers.Error](got.err); !ok || err.Status != 503 || len(m.Requests()) != 4 {
		t.Errorf("got %v after %d requests", got.err, len(m.Requests()))
	}
	call := chat()
	call.Purpose = extension.PurposeCompletion
	if got := run(open(t, spec{BaseURL: m.URL}), call); got.err == nil {
		t.Error("a completion was tried again")
	}
}

func TestCancelHangsUp(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Text: []string{"a", "b"}, HoldAfter: make(chan struct{})})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := open(t, spec{BaseURL: m.URL}).Stream(ctx, chat(), func(extension.Chunk) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-m.Wait(t, 1)[0].Closed
}

func TestSilenceEndsTheCall(t *testing.T) {
	never := make(chan struct{})
	for _, r := range []reply{{Hold: never}, {Text: []string{"a"}, HoldAfter: never}} {
		m := mockmodel.New(t)
		m.Script(r)
		p := open(t, spec{BaseURL: m.URL})
		p.Idle = 100 * time.Millisecond
		if got := run(p, chat()); got.err == nil || !strings.Contains(got.err.Error(), "sent nothing") {
			t.Errorf("got %v", got.err)
		}
	}
}

func TestConnectionsAreReused(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Status: 400, Body: "no"})
	for range 10 {
		run(open(t, spec{BaseURL: m.URL}), chat())
	}
	if m.Connections() != 1 || len(m.Requests()) != 10 {
		t.Errorf("%d connections for %d requests", m.Connections(), len(m.Requests()))
	}
}

func TestBaseURLSpellings(t *testing.T) {
	m := mockmodel.New(t)
	root := strings.TrimSuffix(m.URL, "/v1")
	for suffix, want := range map[string]string{"": "", "/": "", "/v1": "/v1", "/v1/": "/v1", "/beta": "", "/beta/": "", "/v1/chat/completions": "/v1", "/v1?a=b": "/v1"} {
		run(open(t, spec{Name: "deepseek", BaseURL: root + suffix}), chat())
		if got := m.Requests()[len(m.Requests())-1].Path; got != want+"/chat/completions" {
			t.Errorf("%q went to %s", suffix, got)
		}
	}
}

func TestRequestMembers(t *testing.T) {
	for name, c := range map[string]struct {
		spec                 spec
		purpose, model, want string
	}{
		"plain":         {spec{}, "edit", "big", `{"max_tokens":99,"reasoning_effort":"none"}`},
		"capped":        {spec{MaxOutputTokens: 7}, "chat", "big", `{"max_tokens":7}`},
		"extra":         {spec{MaxOutputTokens: -1, ExtraBody: map[string]any{"top_k": 4, "model": "x", "tools": 1}}, "chat", "big", `{"top_k":4}`},
		"local edit":    {spec{Effort: "high"}, "edit", "big", `{"max_tokens":99,"reasoning_effort":"none"}`},
		"deepseek chat": {spec{Name: "deepseek", Effort: "max"}, "chat", "big", `{"max_tokens":99,"reasoning_effort":"max","thinking":{"type":"enabled"}}`},
		"deepseek edit": {spec{Models: []string{"deepseek-flash"}, Effort: "max"}, "edit", "big", `{"max_tokens":99,"thinking":{"type":"disabled"}}`},
		"openai":        {spec{ReasoningProtocol: "openai"}, "summary", "gpt-5.6", `{"max_completion_tokens":99,"reasoning_effort":"none"}`},
		"none":          {spec{ReasoningProtocol: "none", Effort: "high"}, "chat", "big", `{"max_tokens":99}`},
	} {
		m := mockmodel.New(t)
		c.spec.BaseURL, c.spec.Headers = m.URL, map[string]string{"x-team": "a"}
		call := chat()
		call.Purpose, call.Model, call.Request.MaxTokens = c.purpose, c.model, 99
		run(open(t, c.spec), call)
		sent := m.Wait(t, 1)[0]
		var body map[string]any
		if err := json.Unmarshal(sent.Body, &body); err != nil {
			t.Fatal(err)
		}
		for _, always := range []string{"model", "messages", "stream", "stream_options"} {
			delete(body, always)
		}
		if got, _ := json.Marshal(body); string(got) != c.want || sent.Model != c.model || sent.Text() != "hi" {
			t.Errorf("%s: sent %s", name, sent.Body)
		}
		if sent.Header.Get("Authorization") != "Bearer "+testKey || sent.Header.Get("X-Team") != "a" {
			t.Errorf("%s: headers %v", name, sent.Header)
		}
	}
}

func TestDeepSeekGetsReasoningBack(t *testing.T) {
	m := mockmodel.New(t)
	m.Enforce(mockmodel.DeepSeek)
	call := chat()
	call.Request.Tools = []extension.ToolSchema{{Name: "f", Parameters: []byte(`{"type":"object"}`)}}
	call.Request.Messages = []extension.Message{
		{Role: "assistant", ReasoningContent: " why\n", ToolCalls: calls{{ID: "a", Name: "f", Arguments: `{"x":`}}},
		{Role: "tool", ToolCallID: "a", Content: "bad \xff byte"},
		{Role: "assistant", ToolCalls: calls{{ID: "b", Name: "f", Arguments: "{}"}}},
	}
	if got := run(open(t, spec{BaseURL: m.URL, ReasoningProtocol: "deepseek"}), call); got.err != nil {
		t.Error(got.err)
	}
	sent := m.Wait(t, 1)[0]
	why, none := " why\n", ""
	want := []mockmodel.Message{
		{Role: "assistant", ReasoningContent: &why, ToolCalls: calls{{ID: "a", Name: "f", Arguments: "{}"}}},
		{Role: "tool", ToolCallID: "a", Content: "bad \ufffd byte"},
		{Role: "assistant", ReasoningContent: &none, ToolCalls: calls{{ID: "b", Name: "f", Arguments: "{}"}}},
		{Role: "tool", ToolCallID: "b", Content: "The call was interrupted and has no result."},
	}
	if !reflect.DeepEqual(sent.Messages, want) || sent.Tools[0].Name != "f" || string(sent.Tools[0].Parameters) != `{"type":"object"}` {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestOpenRouterGetsDetailsBackJoinedAndOnlyIfUnchanged(t *testing.T) {
	const pieces = `[{"type":"reasoning.text","text":"a","index":0},{"type":"reasoning.text","text":"b"},{"type":"reasoning.text","signature":"s"},{"type":"reasoning.encrypted","data":"x"}]`
	const joined = `"reasoning_details":[{"type":"reasoning.text","text":"ab","signature":"s","index":0},{"type":"reasoning.encrypted","data":"x"}]`
	got, m := play(t, raw(d(`{"reasoning_details":`+pieces+`}`), "[DONE]"))
	for name, c := range map[string]struct {
		reasoning, signature string
		dialect              dialect
		want                 bool
	}{
		"sealed":              {got.reasoning, got.signature, generic, true},
		"masked by a guard":   {"a*", got.signature, openRouter, false},
		"unsealed":            {"ab", pieces, openRouter, true},
		"unsealed, elsewhere": {"ab", pieces, generic, false},
	} {
		p, call := open(t, spec{BaseURL: m.URL}), chat()
		p.dialect = c.dialect
		call.Request.Messages = []extension.Message{{Role: "assistant", Content: "hi", ReasoningContent: c.reasoning, ReasoningSignature: c.signature}}
		run(p, call)
		body := string(m.Requests()[len(m.Requests())-1].Body)
		if strings.Contains(body, joined) != c.want || strings.Contains(body, "reasoning_details") != c.want {
			t.Errorf("%s: sent %s", name, body)
		}
	}
}

func BenchmarkCall(b *testing.B) {
	p := open(b, spec{BaseURL: mockmodel.New(b).URL})
	for b.Loop() {
		if got := run(p, chat()); got.err != nil {
			b.Fatal(got.err)
		}
	}
}
