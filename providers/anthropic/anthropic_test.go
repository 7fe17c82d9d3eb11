package anthropic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

const testKey = "sk-ant-0123456789"

type (
	reply   = mockmodel.Reply
	spec    = providers.Spec
	message = extension.Message
	calls   = []extension.ToolCall
)

type result struct {
	message
	usage []extension.Usage
	err   error
}

func server(t *testing.T, replies ...reply) *mockmodel.Server {
	m := mockmodel.New(t)
	m.Enforce(mockmodel.Anthropic)
	m.Script(replies...)
	return m
}

func chat(history ...message) providers.Call {
	return providers.Call{Model: "claude-opus-5-6", Purpose: extension.PurposeChat, Request: extension.Request{
		Messages: append([]message{{Role: "system", Content: "rules"}, {Role: "user", Content: "hi"}}, history...)}}
}

func open(t *testing.T, s spec) providers.Provider {
	t.Helper()
	s.Name = "acme"
	p, err := New(s, func(context.Context) (providers.Key, error) {
		return providers.Key{Value: testKey, Source: "ACME_KEY"}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func run(t *testing.T, m *mockmodel.Server, s spec, call providers.Call) result {
	s.BaseURL = cmp.Or(s.BaseURL, m.URL)
	r := result{message: message{Role: "assistant"}}
	r.err = open(t, s).Stream(t.Context(), call, func(c extension.Chunk) {
		switch c.Type {
		case extension.ChunkText:
			r.Content += c.Text
		case extension.ChunkReasoning:
			r.ReasoningContent += c.Text
			r.ReasoningSignature += c.Signature
		case extension.ChunkToolCall:
			r.ToolCalls = append(r.ToolCalls, *c.ToolCall)
		case extension.ChunkUsage:
			r.usage = append(r.usage, *c.Usage)
		}
	})
	return r
}

// member returns a member of the last request's body.
func member(t *testing.T, m *mockmodel.Server, name string) string {
	t.Helper()
	requests := m.Wait(t, 1)
	var body map[string]json.RawMessage
	if err := json.Unmarshal(requests[len(requests)-1].Body, &body); err != nil {
		t.Fatal(err)
	}
	return string(body[name])
}

func raw(events ...string) reply { return reply{Raw: events} }
func start(index, block string) string {
	return `{"type":"content_block_start","index":` + index + `,"content_block":` + block + `}`
}

const (
	hi         = `{"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"hi"}}`
	stop       = `{"type":"message_stop"}`
	overloaded = "event: error\ndata: " + `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
)

func TestAnswers(t *testing.T) {
	two := calls{{ID: "a", Name: "f", Arguments: `{"x":1}`}, {ID: "b", Name: "g"}}
	whole := calls{two[0], {ID: "b", Name: "g", Arguments: "{}"}}
	for name, c := range map[string]struct {
		reply        reply
		text, finish string
		calls        calls
	}{
		"text":          {reply{Text: []string{"a", "b"}}, "ab", "stop", nil},
		"tools":         {reply{ToolCalls: two}, "", "tool_calls", whole},
		"limit":         {reply{ToolCalls: two, Finish: "max_tokens"}, "", "length", nil},
		"window":        {reply{Finish: "model_context_window_exceeded"}, "", "length", nil},
		"stop sequence": {reply{Finish: "stop_sequence"}, "", "stop", nil},
		"noise":         {raw(": hm", "event: ping\ndata: {}", "event: new\ndata: {\"delta\":1}", `{"type":"new"}`, hi, stop), "hi", "stop", nil},
		"not streamed":  {reply{Body: `{"type":"message","content":[{"type":"text","text":"hi"}],"stop_reason":"end_turn"}`}, "hi", "stop", nil},
	} {
		got := run(t, server(t, c.reply), spec{}, chat())
		want := result{message: message{Role: "assistant", Content: c.text, ToolCalls: c.calls}, usage: []extension.Usage{{FinishReason: c.finish}}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestUsageIsCumulativeAndCountsTheCache(t *testing.T) {
	got := run(t, server(t, raw(
		`{"type":"message_start","message":{"usage":{"input_tokens":1,"cache_creation_input_tokens":20,"cache_read_input_tokens":300,"output_tokens":1}}}`,
		`{"type":"message_delta","usage":{"output_tokens":4}}`,
		`{"type":"message_delta","usage":{"input_tokens":2,"cache_read_input_tokens":null,"output_tokens":7}}`, stop)), spec{}, chat())
	want := []extension.Usage{{PromptTokens: 322, CompletionTokens: 7, TotalTokens: 329, CacheHitTokens: 300, CacheMissTokens: 22, FinishReason: "stop"}}
	if !reflect.DeepEqual(got.usage, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFailuresAreExplainedAndNotRepeated(t *testing.T) {
	for want, r := range map[string]reply{
		"truncated":                 {ToolCalls: calls{{ID: "a", Name: "f"}}, Cut: true},
		"ended early":               raw(hi, `{"type":"message_delta","delta":{"stop_reason":"end_turn"}}`),
		"Overloaded":                raw(hi, overloaded),
		"queue timeout":             raw(`{"error":{"message":"queue timeout"}}`),
		"flat":                      raw("event: error\ndata: " + `{"code":400,"message":"flat","type":"x"}`),
		"refusal":                   {Finish: "refusal"},
		"pause_turn":                {Finish: "pause_turn"},
		"schema_enforcement_failed": {Finish: "schema_enforcement_failed"},
		"ACME_KEY":                  {Status: 401, Body: `{"error":{"message":"bad ` + testKey + `"}}`},
		"balance or quota":          {Status: 400, Body: `{"error":{"message":"Your credit balance is too low"}}`},
		"HTTP 403":                  {Status: 403},
		"HTTP 404":                  {Status: 404},
		"HTTP 413":                  {Status: 413},
	} {
		m := server(t, r)
		got := run(t, m, spec{}, chat())
		if got.err == nil || !strings.Contains(got.err.Error(), want) || strings.Contains(got.err.Error(), testKey) || got.ToolCalls != nil || len(m.Requests()) != 1 {
			t.Errorf("%s: got %+v after %d requests", want, got, len(m.Requests()))
		}
	}
}

func TestOverloadIsRetriedBeforeOutput(t *testing.T) {
	now := http.Header{"Retry-After": {"0"}}
	m := server(t, raw(overloaded), reply{Status: 529, Header: now}, reply{Status: 429, Header: now})
	if got := run(t, m, spec{}, chat()); got.err != nil || got.Content != "ok" || len(got.usage) != 1 || len(m.Requests()) != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestCancelHangsUp(t *testing.T) {
	m := server(t, reply{Text: []string{"a", "b"}, HoldAfter: make(chan struct{})})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := open(t, spec{BaseURL: m.URL}).Stream(ctx, chat(), func(extension.Chunk) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	<-m.Wait(t, 1)[0].Closed
}

func TestThinkingGoesBackUnchangedAndInOrder(t *testing.T) {
	blocks := []string{
		`{"type":"thinking","thinking":"é why\n","signature":"signed:é why\n"}`, `{"type":"redacted_thinking","data":"xyz"}`,
		`{"type":"text","text":"one"}`, `{"type":"thinking","thinking":"","signature":"signed:"}`,
		`{"type":"text","text":"two"}`, `{"type":"tool_use","id":"a","name":"f","input":{"x":1}}`,
	}
	var events []string
	for i, b := range blocks {
		events = append(events, start(string(rune('0'+i)), b))
	}
	m := server(t, raw(append(events, stop)...))
	first := run(t, m, spec{}, chat())
	got := run(t, m, spec{}, chat(first.message, message{Role: "tool", ToolCallID: "a", Content: "r"}))
	if sent := member(t, m, "messages"); got.err != nil || !strings.Contains(sent, "["+strings.Join(blocks, ",")+"]") {
		t.Errorf("%v; sent %s", got.err, sent)
	}
}

func TestThinkingThatCannotBeVerifiedIsDropped(t *testing.T) {
	for name, change := range map[string]func(*providers.Call, *message){
		"other model":    func(c *providers.Call, _ *message) { c.Model = "claude-haiku-5-5" },
		"other back end": func(_ *providers.Call, m *message) { m.ReasoningSignature = `[{"type":"reasoning.encrypted"}]` },
		"rewritten":      func(_ *providers.Call, m *message) { m.ReasoningContent = "hidden" },
	} {
		m := server(t, reply{Reasoning: []string{"sec", "ret"}, Text: []string{"a"}})
		call := chat(run(t, m, spec{}, chat()).message, message{Role: "user", Content: "more"})
		change(&call, &call.Request.Messages[2])
		if got := run(t, m, spec{}, call); got.err != nil || len(m.Requests()) != 2 || strings.Contains(member(t, m, "messages"), "thinking") {
			t.Errorf("%s: %v; sent %s", name, got.err, member(t, m, "messages"))
		}
	}
}

func TestRefusedSignatureIsStrippedOnce(t *testing.T) {
	m := server(t, raw(start("0", `{"type":"thinking","thinking":"a","signature":"stale"}`), start("1", `{"type":"text","text":"b"}`), stop))
	call := chat(run(t, m, spec{}, chat()).message, message{Role: "user", Content: "more"})
	if got := run(t, m, spec{}, call); got.err != nil || len(m.Requests()) != 3 {
		t.Errorf("got %v after %d requests", got.err, len(m.Requests()))
	}
	m.Handle(func(mockmodel.Request) reply { return reply{Status: 400, Body: "bad signature in thinking"} })
	if got := run(t, m, spec{}, call); got.err == nil || len(m.Requests()) != 5 {
		t.Errorf("got %v after %d requests", got.err, len(m.Requests()))
	}
}

func TestUntidyHistoryIsAccepted(t *testing.T) {
	m := server(t)
	call := chat(message{Role: "assistant", Content: " "}, message{Role: "user", Images: []string{"data:image/png;base64,AA"}},
		message{Role: "assistant", ToolCalls: calls{{ID: "f.0:a", Name: "f", Arguments: `{"x":`}, {ID: "b", Name: "f", Arguments: "[]"}}},
		message{Role: "system", Content: "note"}, message{Role: "tool", ToolCallID: "b", Content: "r"}, message{Role: "tool", ToolCallID: "stray"})
	call.Request.Tools, call.Request.Temperature = []extension.ToolSchema{{Name: "f"}}, new(0.2)
	got := run(t, m, spec{}, call)
	const want = `[{"role":"user","content":[{"type":"text","text":"hi"},{"type":"image","source":{"data":"AA","media_type":"image/png","type":"base64"}}]},` +
		`{"role":"assistant","content":[{"type":"tool_use","id":"f_0_a","name":"f","input":{}},{"type":"tool_use","id":"b","name":"f","input":{}}]},` +
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"f_0_a","content":"The call was interrupted and has no result."},` +
		`{"type":"tool_result","tool_use_id":"b","content":"r"},{"type":"text","text":"note","cache_control":{"type":"ephemeral"}}]}]`
	if sent := member(t, m, "messages"); got.err != nil || sent != want {
		t.Errorf("%v; sent %s", got.err, sent)
	}
	if sent := member(t, m, "system"); sent != `[{"type":"text","text":"rules","cache_control":{"type":"ephemeral"}}]` {
		t.Errorf("system is %s", sent)
	}
}

func TestThinkingSwitch(t *testing.T) {
	const off = `{"type":"disabled"}`
	loop := []message{{Role: "assistant", ToolCalls: calls{{ID: "a", Name: "f"}}}}
	for _, c := range []struct {
		spec                 spec
		purpose, model, want string
		history              []message
	}{
		{spec{}, "chat", "claude-opus-5-6", "", nil},
		{spec{Effort: "high"}, "edit", "claude-opus-5-6", off, nil},
		{spec{Thinking: "disabled"}, "chat", "claude-opus-5-6", off, nil},
		{spec{Effort: "max"}, "chat", "claude-opus-4-6", `{"display":"summarized","type":"adaptive"}{"effort":"max"}`, nil},
		{spec{Effort: "max"}, "chat", "claude-haiku-4-5-20251001", `{"budget_tokens":8192,"type":"enabled"}`, nil},
		{spec{Effort: "max"}, "chat", "claude-haiku-4-5", off, loop},
		{spec{Effort: "max", MaxOutputTokens: 1024}, "chat", "claude-haiku-4-5", off, nil},
		{spec{Effort: "max", ReasoningProtocol: "none"}, "edit", "x", "", nil},
	} {
		m, call := server(t), chat(c.history...)
		call.Purpose, call.Model = c.purpose, c.model
		got := run(t, m, c.spec, call)
		if sent := member(t, m, "thinking") + member(t, m, "output_config"); got.err != nil || sent != c.want {
			t.Errorf("%+v: %v; sent %s", c, got.err, sent)
		}
	}
}

func TestDeepSeekGetsUnsignedReasoningBack(t *testing.T) {
	m := mockmodel.New(t)
	run(t, m, spec{ReasoningProtocol: "deepseek", Effort: "max"}, chat(message{Role: "assistant", ToolCalls: calls{{ID: "a", Name: "f"}}}))
	if !strings.Contains(member(t, m, "messages"), `{"type":"thinking","thinking":""}`) || member(t, m, "output_config") != `{"effort":"max"}` {
		t.Errorf("sent %s", m.Requests()[0].Body)
	}
}

func TestOllamaModelWithoutToolsOrThinkingStillChats(t *testing.T) {
	m, call := mockmodel.New(t), chat()
	m.Enforce(mockmodel.Ollama)
	call.Model, call.Request.Tools = "smol", []extension.ToolSchema{{Name: "f"}}
	if got := run(t, m, spec{Thinking: "enabled"}, call); got.Content != "ok" || len(m.Requests()) != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestAddressAndKey(t *testing.T) {
	for suffix, prefix := range map[string]string{"": "", "/": "", "/v1/": "", "/v1/messages": "", "/anthropic": "/anthropic"} {
		m, bearer := server(t), suffix == "/"
		run(t, m, spec{BaseURL: strings.TrimSuffix(m.URL, "/v1") + suffix, AuthHeader: bearer}, chat())
		sent := m.Wait(t, 1)[0]
		if sent.Path != prefix+"/v1/messages" || (sent.Header.Get("X-Api-Key") == testKey) == bearer || (sent.Header.Get("Authorization") == "Bearer "+testKey) != bearer {
			t.Errorf("%q went to %s with %v", suffix, sent.Path, sent.Header)
		}
	}
}

func TestCompletionFillsAHoleWithoutThinking(t *testing.T) {
	m, call := server(t, reply{Text: []string{"+"}}), chat()
	call.Purpose = extension.PurposeCompletion
	call.Request.Messages = []message{{Role: "user", Name: "prefix", Content: "a "}, {Role: "user", Name: "suffix", Content: " b"}}
	got := run(t, m, spec{Thinking: "adaptive", FIM: "deepseek"}, call)
	sent := m.Requests()[0]
	if got.err != nil || got.Content != "+" || sent.Text() != "a <<FILL>> b" || !strings.Contains(string(sent.Body), `"thinking":{"type":"disabled"}`) {
		t.Errorf("got %+v for %s", got, sent.Body)
	}
}
