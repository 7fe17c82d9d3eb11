package main

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

func params(t testing.TB, point string, payload any) *extension.InterceptParams {
	raw, err := json.Marshal(payload)
	if err != nil {
		t.Fatal(err)
	}
	return &extension.InterceptParams{Event: point, Payload: raw}
}

func decide(t *testing.T, point string, payload any) *extension.InterceptResult {
	t.Helper()
	result := extensiontest.New(t, register).Intercept(point, payload)
	return &result
}

func replaced[T any](t *testing.T, point string, payload, want T) {
	t.Helper()
	got, err := extension.Decode[T](decide(t, point, payload).Replacement)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v (%v)\nwant %+v", got, err, want)
	}
}

func TestWithholdsCredentialFiles(t *testing.T) {
	for decision, uris := range map[extension.InterceptDecision][]string{
		extension.InterceptDecisionConsume: {"file:///p/.env", "file:///p/secrets.yml~", "file:///p/a.tfstate.backup", "file:///p/%2Eenv.local", "file:///c%3A/p/Site.PEM", "file:///h/.ssh/work", "file:///h/.kube/config"},
		extension.InterceptDecisionAllow:   {"file:///p/.env.example", "file:///p/env.go", "file:///h/.ssh/id_rsa.pub", "file:///p/config", "untitled:Untitled-1"},
	} {
		for _, uri := range uris {
			if got := decide(t, extension.PointResourceLoad, extension.ResourceLoadPayload{URI: uri, Text: "x\n"}); got.Decision != decision {
				t.Errorf("%s: got %s, want %s", uri, got.Decision, decision)
			}
		}
	}
}

func TestMasksAFile(t *testing.T) {
	file := func(key string) extension.ResourceLoadPayload {
		return extension.ResourceLoadPayload{URI: "file:///a.go", LanguageID: "go", Purpose: "chat", Text: "use(" + key + ")\r\n"}
	}
	replaced(t, extension.PointResourceLoad, file(apiKey), file(redacted))
}

func TestMasksEveryTextOfARequest(t *testing.T) {
	request := func(key, password, signature string) extension.ProviderRequestPayload {
		return extension.ProviderRequestPayload{Request: extension.Request{
			Messages: []extension.Message{
				{Role: "user", Name: "prefix", Content: key},
				{Role: "assistant", ReasoningContent: "try " + key, ReasoningSignature: signature, ToolCalls: []extension.ToolCall{
					{ID: "1", Name: "bash", Arguments: `{"n": 1.0, "run": ["x\npassword=\"` + password + `\""], "password": "` + password + `"}`},
					{ID: "2", Name: "bash", Arguments: `{"cut off": "` + key},
				}},
			},
			Tools:     []extension.ToolSchema{{Name: "bash", Description: key, Parameters: []byte(`{"default":"` + key + `"}`)}},
			MaxTokens: 5,
		}}
	}
	replaced(t, extension.PointProviderRequest, request(apiKey, "swordfish", "sig"), request(redacted, redacted, ""))
	if got := decide(t, extension.PointProviderRequest, request("x", "", "sig")); got.Decision != extension.InterceptDecisionAllow {
		t.Errorf("a clean request got %s", got.Replacement)
	}
}

func TestUnreadablePayloadFails(t *testing.T) {
	for _, point := range []string{extension.PointResourceLoad, extension.PointCompactionPrepare, extension.PointProviderRequest} {
		if _, err := intercept(t.Context(), params(t, point, 1)); err == nil {
			t.Errorf("%s: no error", point)
		}
	}
}

func BenchmarkRequest(b *testing.B) {
	p := params(b, extension.PointProviderRequest, extension.ProviderRequestPayload{Request: extension.Request{Messages: []extension.Message{{Content: source}}}})
	for b.Loop() {
		if _, err := intercept(b.Context(), p); err != nil {
			b.Fatal(err)
		}
	}
}
