package openai

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestARefusalIsUnderstoodInOtherWords(t *testing.T) {
	for _, c := range []struct {
		part, words string
		status      int
	}{
		{`"tools"`, "This model doesn’t have tool support", 400},
		{`"tools"`, "Tool use is disabled for this deployment", 400},
		{`"tools"`, "functions are not supported", 400},
		{`"tools"`, "Invalid parameter: tools", 400},
		{`"tools"`, "create() got an unexpected keyword argument 'tools'", 500},
		{`"tools"`, "This model cannot use tools", 400},
		{`"stream_options"`, "UnsupportedParamsError: acme does not support parameters: ['stream_options']", 500},
		{`"role":"system"`, "Only user and assistant roles are supported!", 500},
		{`"role":"system"`, "role 'system' is not supported", 400},
		{`a-very-long-id`, "messages.3.content.0: `tool_use` ids must be unique", 400},
		{`"max_tokens":9000`, "`max_tokens` must be less than or equal to `8192`, the maximum value for `max_tokens` is less than the `context_window` for this model", 400},
		{`"max_tokens":9000`, "'max_tokens' or 'max_completion_tokens' is too large: 9000. This model's maximum context length is 8192 tokens and your request has 20 input tokens", 400},
	} {
		call, _ := fullChat()
		if got := run(open(t, spec{BaseURL: refusing(t, c.part, c.status, c.words).URL}), call); got.text != "ok" {
			t.Errorf("%v", got.err)
		}
	}
}

func TestAnOverflowOrAFaultTeachesNothingElse(t *testing.T) {
	for words, status := range map[string]int{
		"input length and `max_tokens` exceed context limit: 195000 + 9000 > 200000": 400,
		"the GPU's temperature is too high":                                          500,
	} {
		m := refusing(t, "", status, words)
		call, _ := fullChat()
		run(open(t, spec{BaseURL: m.URL}), call)
		if len(m.Requests()) != 1 {
			t.Errorf("%s: %d requests", words, len(m.Requests()))
		}
	}
}

func TestARefusalInsideAStreamNeedsNoCode(t *testing.T) {
	for _, event := range []string{`{"error":"tools are not supported"}`, "event: error\ndata: " + `{"error":{"message":"tools are not supported"}}`} {
		m := mockmodel.New(t)
		m.Script(raw(event))
		call, _ := fullChat()
		if got := run(open(t, spec{BaseURL: m.URL}), call); got.err != nil || call.Memory.For(nil) != adapt.NoTools {
			t.Errorf("got %v, and learned %b", got.err, call.Memory.For(nil))
		}
	}
}

func TestARequestIDDoesNotHideAWrongGuess(t *testing.T) {
	m := mockmodel.New(t)
	m.Handle(func(r mockmodel.Request) reply {
		if strings.Contains(string(r.Body), `"tools"`) {
			return reply{Status: 400, Body: fmt.Sprintf("tools are not supported, at any temperature (request id: 20260101120000%dabc)", len(r.Body))}
		}
		return reply{Text: []string{"ok"}}
	})
	call, _ := fullChat()
	if got := run(open(t, spec{BaseURL: m.URL}), call); got.err != nil || call.Memory.For(nil) != adapt.NoTools {
		t.Errorf("got %v, and learned %b", got.err, call.Memory.For(nil))
	}
}

func anEdit() providers.Call {
	call := chat()
	call.Purpose, call.Memory = extension.PurposeEdit, &adapt.Memory{}
	return call
}

func TestAnEditWorksWhereNoEffortIsRefusedWithoutAReason(t *testing.T) {
	m := refusing(t, "reasoning_effort", 400, "Request contains an invalid argument.")
	if got := run(open(t, spec{BaseURL: m.URL}), anEdit()); got.text != "ok" {
		t.Error(got.err)
	}
}

func TestAWayToTurnReasoningOffThatWorkedIsNotBlamed(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Text: []string{"ok"}}, reply{Status: 400, Body: "No."})
	p, call := open(t, spec{BaseURL: m.URL}), anEdit()
	run(p, call)
	if got := run(p, call); got.err == nil || call.Memory.For(nil) != 0 {
		t.Errorf("got %v, and learned %b", got.err, call.Memory.For(nil))
	}
}

func TestGeminisFinishReasonForItsFilterIsAFailure(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Finish: "content_filter: PROHIBITED_CONTENT"})
	if got := run(open(t, spec{BaseURL: m.URL}), chat()); providers.CauseOf(got.err) != providers.CauseFiltered {
		t.Errorf("got %v", got.err)
	}
}

func TestABadCallByTheModelDoesNotCostItsTools(t *testing.T) {
	m := mockmodel.New(t)
	m.Script(reply{Status: 400, Body: `{"error":{"code":"tool_use_failed",` +
		`"message":"Tool call validation failed: parameters for tool f did not match schema: additionalProperties 'x' not allowed"}}`})
	call, _ := fullChat()
	run(open(t, spec{BaseURL: m.URL}), call)
	if call.Memory.For(nil) != 0 {
		t.Errorf("learned %b", call.Memory.For(nil))
	}
}

func TestUnsealedDetailsHoldNoTextThatAGuardTookOut(t *testing.T) {
	for reasoning, sent := range map[string]bool{"the key is 42": true, "the key is ***": false} {
		var to message
		messages{dialect: openRouter}.replay(&to, &extension.Message{ReasoningContent: reasoning,
			ReasoningSignature: `[{"type":"reasoning.text","text":"the key "},{"type":"reasoning.text","text":"is 42","signature":"s"}]`})
		if strings.Contains(string(to.ReasoningDetails), "the key is 42") != sent {
			t.Errorf("%s: sent %s", reasoning, to.ReasoningDetails)
		}
	}
}

func TestARefusedFormOfAToolStepCostsNoTools(t *testing.T) {
	for _, c := range [][2]string{
		{`"content":""`, "ValidationException: messages: text content blocks must be non-empty"},
		{`"content":""`, "The text field in the ContentBlock object at messages.1.content.0 is blank."},
		{`}},{"id":`, "This model only supports single tool-calls at once!"},
	} {
		m := refusing(t, c[0], 400, c[1])
		call, losses := fullChat()
		call.Request.Messages[2].ToolCalls = calls{{ID: "a", Name: "f"}, {ID: "b", Name: "f"}}
		got := run(open(t, spec{BaseURL: m.URL}), call)
		last := m.Requests()[len(m.Requests())-1]
		if got.err != nil || len(*losses) > 0 || strings.Count(string(last.Body), `"tool_call_id"`) != 2 {
			t.Errorf("%s: got %v, told %q, sent %s", c[1], got.err, *losses, last.Body)
		}
	}
}

func TestARefusedDefinitionCostsTheToolsOnlyWhileItIsAmongThem(t *testing.T) {
	for words, status := range map[string]int{
		"Invalid schema for function 'unheard_of': array schema missing items.":                                         400,
		"tools.7.custom.input_schema: JSON schema is invalid.":                                                          400,
		"Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 130.": 400,
		"JSON schema conversion failed: Unrecognized schema":                                                            500,
	} {
		m := refusing(t, `"odd"`, status, words)
		p := open(t, spec{BaseURL: m.URL})
		call, losses := fullChat()
		call.Request.Tools = append(call.Request.Tools, extension.ToolSchema{Name: "odd"})
		first, second := run(p, call), run(p, call)
		call.Request.Tools = call.Request.Tools[:1]
		run(p, call)
		sent := m.Requests()
		if first.err != nil || second.err != nil || len(sent) != 4 || len(sent[2].Tools) != 0 || len(sent[3].Tools) != 1 || len(*losses) != 1 || !strings.Contains((*losses)[0], words) {
			t.Errorf("%s: got %v after %d requests, told %q", words, first.err, len(sent), *losses)
		}
	}
}
