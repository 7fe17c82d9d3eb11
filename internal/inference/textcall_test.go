package inference

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func TestCallsWrittenAsText(t *testing.T) {
	const call = `{"name": "ls", "arguments": {"path":"a"}}`
	offered := []extension.ToolSchema{{Name: "ls"}}
	for _, text := range []string{call, "\n" + call + "\n", "```json\n" + call + "\n```", "```\n" + call + "\n```", "<tool_call>\n" + call + "\n</tool_call>",
		`{"name":"ls","parameters":{"path":"a"}}`, `{"name":"ls","arguments":"{\"path\":\"a\"}"}`} {
		if got, ok := callInText(text, offered); !ok || got.Name != "ls" || got.Arguments != `{"path":"a"}` {
			t.Errorf("%q: got %+v", text, got)
		}
		for end := range len(text) {
			if !mayBecomeCall(text[:end]) {
				t.Errorf("%q would be shown", text[:end])
			}
		}
	}
	for text, resembles := range map[string]bool{
		"I will call " + call: true, call + " Done.": true, call + call: true, "[" + call + "]": true, call[:len(call)-1]: true,
		`{"name":"rm","arguments":{}}`: true, `{"name":"ls"}`: true, `{"name":"ls","arguments":[]}`: true, "<function=ls>": true,
		`{"name":"ls","arguments":{},"parameters":{}}`: true, `{"name":"ls","arguments":{"path":"a","path":"b"}}`: true, `{"name":"ls","arguments":{},"note":1}`: true,
		`{"tool":"ls","args":{}}`: true, `{"function":"ls","arguments":{}}`: true,
		`{"name":"my-package","version":"1"}`: false, "Use ls.": false,
	} {
		if _, ok := callInText(text, offered); ok || resemblesCall(text, offered) != resembles {
			t.Errorf("%q: taken %v", text, ok)
		}
	}
}
