package openai

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func named(name, text string) extension.Message {
	return extension.Message{Role: "user", Name: name, Content: text}
}

func completion(messages ...extension.Message) providers.Call {
	if messages == nil {
		messages = []extension.Message{named("context", "File: a.py\nA\n"), named("context", "File: b.go"),
			named("prefix", "P{suffix}\r\n "), named("suffix", "S{prefix}")}
	}
	return providers.Call{Model: "m", Purpose: extension.PurposeCompletion, Request: extension.Request{Messages: messages, MaxTokens: 64}}
}

func filled(t *testing.T, s spec, call providers.Call, r reply) (result, mockmodel.Request) {
	t.Helper()
	m := mockmodel.New(t)
	m.Script(r)
	s.BaseURL = m.URL
	got := run(open(t, s), call)
	if n := len(m.Requests()); n != 1 {
		t.Fatalf("%d requests, error %v", n, got.err)
	}
	return got, m.Requests()[0]
}

func TestFillFormats(t *testing.T) {
	const (
		p, s   = `P{suffix}\r\n `, `S{prefix}`
		lead   = `# File: a.py\nA\n\n// File: b.go\n` + p
		apart  = `"prompt":"` + lead + `","suffix":"` + s + `",`
		limit  = `"max_tokens":64,"temperature":0`
		legacy = limit + `,"stream_options":{"include_usage":true}`
		raw    = "/v1/completions"
	)
	for fim, want := range map[string]struct{ path, body string }{
		"completions": {raw, apart + legacy},
		"deepseek":    {"/beta/completions", apart + legacy},
		"mistral":     {"/v1/fim/completions", apart + limit},
		"ollama":      {"/api/generate", apart + `"think":false,"options":{"num_predict":64,"temperature":0}`},
		"llamacpp": {"/infill", `"input_prefix":"` + p + `","input_suffix":"` + s +
			`","input_extra":[{"filename":"a.py","text":"A\n"}],"n_predict":64,"cache_prompt":true,"temperature":0`},
		"qwen": {raw, legacy + `,"prompt":"<|file_sep|>a.py\nA\n\n<|file_sep|>b.go\n<|fim_prefix|>` + p + `<|fim_suffix|>` + s + `<|fim_middle|>",
			"stop":["<|endoftext|>","<|fim_pad|>","<|file_sep|>","<|repo_name|>","<|im_start|>","<|im_end|>","<|fim_prefix|>","<|fim_suffix|>","<|fim_middle|>"]`},
		"starcoder": {raw, legacy + `,"prompt":"<file_sep>a.py\nA\n\n<file_sep>b.go\n<fim_prefix>` + p + `<fim_suffix>` + s + `<fim_middle>",
			"stop":["<|endoftext|>","<file_sep>","<fim_prefix>","<fim_suffix>","<fim_middle>"]`},
		"codellama": {raw, legacy + `,"prompt":"<PRE> ` + lead + ` <SUF>` + s + ` <MID>","stop":["<EOT>","<PRE>","<SUF>","<MID>"]`},
		"deepseek-coder": {raw, legacy + `,"prompt":"<｜fim▁begin｜>` + lead + `<｜fim▁hole｜>` + s + `<｜fim▁end｜>",
			"stop":["<｜end▁of▁sentence｜>","<｜fim▁begin｜>","<｜fim▁hole｜>","<｜fim▁end｜>"]`},
		"codestral":                  {raw, legacy + `,"prompt":"[SUFFIX]` + s + `[PREFIX]` + lead + `","stop":["[SUFFIX]","[PREFIX]"]`},
		"<a>{prefix} or {suffix}<c>": {raw, legacy + `,"prompt":"<a>` + lead + ` or ` + s + `<c>","stop":["<a>","<c>"]`},
	} {
		t.Run(fim, func(t *testing.T) {
			got, sent := filled(t, spec{FIM: fim}, completion(), reply{Text: []string{"<think>", " x\n"},
				Finish: "length", Usage: mockmodel.Usage{PromptTokens: 9, CompletionTokens: 2}})
			var body, wanted any
			if json.Unmarshal(sent.Body, &body) != nil || json.Unmarshal([]byte(`{"model":"m","stream":true,`+want.body+`}`), &wanted) != nil ||
				sent.Path != want.path || !reflect.DeepEqual(body, wanted) || sent.Header.Get("Authorization") != "Bearer "+testKey {
				t.Errorf("sent %s %s\nwant %s %s", sent.Path, sent.Body, want.path, want.body)
			}
			used := []extension.Usage{{PromptTokens: 9, CompletionTokens: 2, TotalTokens: 11, CacheMissTokens: 9, FinishReason: "length"}}
			if got.err != nil || got.text != "<think> x\n" || !reflect.DeepEqual(got.usage, used) {
				t.Errorf("got %+v", got)
			}
			for says, r := range map[string]reply{
				"truncated": {Text: []string{"x"}, Cut: true},
				"HTTP 503":  {Status: 503},
				"no memory": {Raw: []string{`{"error":"no memory"}`}},
				"base_url":  {Raw: []string{"<html>"}},
			} {
				if got, _ := filled(t, spec{FIM: fim}, completion(), r); !strings.Contains(fmt.Sprint(got.err), says) {
					t.Errorf("error %v, want %q", got.err, says)
				}
			}
		})
	}
}

func TestDeepSeekFillsUnderEverySpelling(t *testing.T) {
	const host = "https://api.deepseek.com"
	specs := []spec{{RequestURL: host + "/chat/completions"}, {ChatURL: host + "/v1/chat/completions"}}
	for _, ending := range []string{"", "/", "/v1", "/v1/", "/beta", "/beta/", "/beta/v1", "/v1/beta", "/beta/completions", "/v1/chat/completions"} {
		specs = append(specs, spec{BaseURL: host + ending})
	}
	for _, s := range specs {
		if got := open(t, s).filler.url; got != host+"/beta/completions" {
			t.Errorf("%+v goes to %s", s, got)
		}
	}
	for _, s := range []spec{{BaseURL: host, FIM: "chat"}, {BaseURL: host, Kind: "anthropic", FIM: "deepseek"}, {BaseURL: "http://localhost"}} {
		if s.Fills() {
			t.Errorf("%+v fills", s)
		}
	}
}

func TestFillAfterGuards(t *testing.T) {
	_, sent := filled(t, spec{FIM: "completions"}, completion(named("prefix", "a"), named("prefix", "b"),
		named("context", "[withheld]"), extension.Message{Role: "system", Content: "No GPL."}), reply{})
	if sent.Prompt != "[withheld]\n\nNo GPL.\n\nab" || sent.Suffix != "" {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestOllamaFillsAnEmptyFile(t *testing.T) {
	extra := object{"options": object{"num_ctx": 8192, "num_predict": -1}}
	_, sent := filled(t, spec{FIM: "ollama", ExtraBody: extra}, completion(named("prefix", ""), named("suffix", "")), reply{})
	if sent.Prompt != "\n" || sent.Suffix != "\n" || !strings.Contains(string(sent.Body), `"num_ctx":8192,"num_predict":64`) {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestChatModelFillsAHole(t *testing.T) {
	_, sent := filled(t, spec{ReasoningProtocol: "deepseek"}, completion(named("context", "File: a.go"),
		named("prefix", "<<FILL>> a"), named("suffix", "b"), extension.Message{Role: "system", Content: "No GPL."}), reply{})
	m := sent.Messages
	if len(m) != 2 || !strings.Contains(m[0].Content, "<<FILL2>>") || !strings.HasSuffix(m[0].Content, "No GPL.") ||
		m[1].Content != "File: a.go\n<<FILL>> a<<FILL2>>b" || !strings.Contains(string(sent.Body), `"thinking":{"type":"disabled"}`) {
		t.Errorf("sent %s", sent.Body)
	}
}

func TestFimLeavesChatAlone(t *testing.T) {
	if _, sent := filled(t, spec{FIM: "ollama"}, chat(), reply{}); sent.Path != "/v1/chat/completions" || sent.Text() != "hi" {
		t.Errorf("sent %s %s", sent.Path, sent.Body)
	}
}

func TestAnOddCountCostsNoCompletion(t *testing.T) {
	for fim, event := range map[string]string{
		"ollama":   `{"response":"x","done":true,"prompt_eval_count":9.0,"eval_count":"2"}`,
		"llamacpp": `{"content":"x","stop":true,"timings":[],"tokens_evaluated":9.0,"tokens_predicted":2.0}`,
	} {
		if got, _ := filled(t, spec{FIM: fim}, completion(), raw(event)); got.err != nil || got.text != "x" || got.usage[0].TotalTokens != 11 {
			t.Errorf("%s: got %+v", fim, got)
		}
	}
}

func TestAnOddWindowHidesNoModel(t *testing.T) {
	m := mockmodel.New(t)
	m.List(reply{Body: `{"data":[{"id":"a","context_length":8192.0},{"meta":"none","id":"b"}]}`})
	got, err := open(t, spec{BaseURL: m.URL}).Models(t.Context())
	if want := []providers.Listed{{ID: "a", Window: 8192}, {ID: "b"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
