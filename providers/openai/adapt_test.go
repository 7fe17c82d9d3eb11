package openai

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// refusing returns a server that refuses every request that holds part.
func refusing(t *testing.T, part string, status int, words string) *mockmodel.Server {
	m := mockmodel.New(t)
	m.Handle(func(r mockmodel.Request) reply {
		if strings.Contains(string(r.Body), part) {
			return reply{Status: status, Body: words, Header: http.Header{"X-Should-Retry": {"false"}}}
		}
		return reply{Text: []string{"ok"}}
	})
	return m
}

// fullChat has every optional part, and a memory of its own.
func fullChat() (call providers.Call, losses *[]string) {
	call, losses = chat(), new([]string)
	call.Memory, call.OnLoss = &adapt.Memory{}, func(loss string) { *losses = append(*losses, loss) }
	call.Request = extension.Request{MaxTokens: 9000, Temperature: new(0.5), ResponseFormat: &extension.ResponseFormat{Type: "json_object"},
		Tools: []extension.ToolSchema{{Name: "f"}},
		Messages: []extension.Message{{Role: "system", Content: "rules"}, {Role: "user", Content: "hi", Name: "ann"},
			{Role: "assistant", ReasoningContent: "hm", ToolCalls: calls{{ID: "a-very-long-id", Name: "f"}}}}}
	return call, losses
}

func TestARefusedPartIsLeftOutAndRemembered(t *testing.T) {
	for _, c := range []struct {
		part, words string
		status      int
		lost        bool
	}{
		{`"temperature"`, "Unsupported value: 'temperature' does not support 0.5 with this model.", 400, false},
		{`"response_format"`, "'response_format' of type 'json_object' is not supported with this model.", 400, false},
		{`"stream_options"`, "Unrecognized request argument supplied: stream_options", 400, false},
		{`"max_tokens":9000`, "max_tokens is too large: 9000. This model supports at most 4096 completion tokens.", 400, true},
		{`"role":"system"`, "System role not supported", 500, false},
		{`"name":"ann"`, "messages.1.user.name: Extra inputs are not permitted", 422, false},
		{`"reasoning_content"`, "property 'reasoning_content' is unsupported", 400, false},
		{`a-very-long-id`, "Invalid 'messages[2].tool_calls[0].id': string too long.", 400, false},
		{`"reasoning_effort"`, "Unsupported value: 'reasoning_effort' does not support 'max' with this model.", 400, true},
		{`"tools"`, "tools param requires --jinja flag", 500, true},
		{`"tools"`, "Function calling is not enabled for this model", 400, true},
		{`"role":"tool"`, "Conversation roles must alternate user/assistant/user/assistant/...", 500, true},
	} {
		m := refusing(t, c.part, c.status, c.words)
		call, losses := fullChat()
		p := open(t, spec{BaseURL: m.URL, Effort: "max"})
		first := run(p, call)
		asked := len(m.Requests())
		second := run(p, call)
		if first.text != "ok" || second.text != "ok" || asked < 2 || len(m.Requests()) != asked+1 {
			t.Errorf("%s: %v, %v, after %d and %d requests", c.words, first.err, second.err, asked, len(m.Requests()))
		}
		if told := strings.Join(*losses, "\n"); len(*losses) > 1 || strings.Contains(told, c.words) != c.lost {
			t.Errorf("%s: told %q", c.words, told)
		}
	}
}

func TestAWrongGuessIsTakenBack(t *testing.T) {
	m := refusing(t, `"tools"`, 400, "tools are not supported, at any temperature")
	call, _ := fullChat()
	if got := run(open(t, spec{BaseURL: m.URL}), call); got.err != nil || call.Memory.For(nil) != adapt.NoTools {
		t.Errorf("got %v, and learned %b", got.err, call.Memory.For(nil))
	}
}

func TestAdaptingIsBoundedAndLearnsNothingFromAFailure(t *testing.T) {
	m := refusing(t, "", 400, "not supported: stream_options temperature response_format max_tokens reasoning_content call_id system, alternate, effort, tools")
	call, losses := fullChat()
	got := run(open(t, spec{BaseURL: m.URL, Effort: "max"}), call)
	if got.err == nil || len(m.Requests()) != adapt.MaxSteps+1 || call.Memory.For(nil) != 0 || len(*losses) > 0 {
		t.Errorf("got %v after %d requests, learned %b, told %q", got.err, len(m.Requests()), call.Memory.For(nil), *losses)
	}
}

func TestWhatTheUserPutInExtraBodyIsNeverLeftOut(t *testing.T) {
	m := refusing(t, `"temperature"`, 400, "temperature is not supported")
	if got := run(open(t, spec{BaseURL: m.URL, ExtraBody: object{"temperature": 1}}), chat()); got.err == nil || len(m.Requests()) != 1 {
		t.Errorf("got %v after %d requests", got.err, len(m.Requests()))
	}
}

func TestGeminiGetsAPlaceholderForASignatureThatItRefuses(t *testing.T) {
	signs := func(signature string) reply {
		return raw(tc(`{"id":"a","function":{"name":"f"},"extra_content":{"google":{"thought_signature":"`+signature+`"}}}`), "[DONE]")
	}
	m := mockmodel.New(t)
	m.Script(signs("stale"))
	m.Handle(func(r mockmodel.Request) reply {
		switch body := string(r.Body); {
		case strings.Contains(body, "stale"):
			return reply{Status: 400, Body: "Corrupted thought signature."}
		case !strings.Contains(body, placeholderSignature):
			return reply{Status: 400, Body: "Function call is missing a thought_signature"}
		}
		return signs("fresh")
	})
	p, call := open(t, spec{BaseURL: m.URL}), chat()
	call.Memory = &adapt.Memory{}
	for range 3 {
		got := run(p, call)
		if got.err != nil {
			t.Fatal(got.err)
		}
		call.Request.Messages = append(call.Request.Messages, extension.Message{Role: "assistant", ToolCalls: got.calls})
	}
	if sent := m.Requests(); len(sent) != 5 || !strings.Contains(string(sent[4].Body), `"thought_signature":"fresh"`) {
		t.Errorf("%d requests, the last %s", len(sent), sent[len(sent)-1].Body)
	}
}
