package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func (w *world) onlyBackend(kind, url string) {
	w.setenv("ACME_API_KEY", "sk-acme-0123456789")
	w.rawConfig(fmt.Sprintf("default_model = \"acme/claude-opus-5-6\"\n[[providers]]\nname = \"acme\"\nkind = %q\nbase_url = %q\n"+
		"model = \"claude-opus-5-6\"\napi_key_env = \"ACME_API_KEY\"\neffort = \"high\"\n", kind, url))
}

func TestAnthropicAnswers(t *testing.T) {
	w := newWorld(t)
	w.model.Enforce(mockmodel.Anthropic)
	w.onlyBackend("anthropic", w.model.URL)
	w.model.Script(mockmodel.Reply{Reasoning: []string{"let me ", "see"}, Text: []string{"for", "ty"},
		Usage: mockmodel.Usage{PromptTokens: 10, CacheHitTokens: 8, CompletionTokens: 5}})
	first := w.start().ask("how many?")
	equal(t, first.Text, "forty")
	equal(t, first.Usage.CacheHitTokens, 8)
	equal(t, first.Usage.TotalTokens, 15)

	w.modelCalls(1)
	sent := w.lastRequest()
	equal(t, sent.Path, "/v1/messages")
	equal(t, sent.Header.Get("X-Api-Key"), "sk-acme-0123456789")
	has(t, string(sent.Body), "how many?", `"type":"adaptive"`, `"effort":"high"`)
	lacks(t, w.Log(), "sk-acme")
}

func TestProxyFromTheEnvironment(t *testing.T) {
	each(t, map[string]bool{"remote": true, "loopback": false}, func(t *testing.T, w *world, remote bool) {
		proxy := mockmodel.New(t) // it answers for any host
		proxy.Script(mockmodel.Reply{Text: []string{"proxied"}})
		w.setenv("HTTP_PROXY", strings.TrimSuffix(proxy.URL, "/v1"))
		url, want, connections := w.model.URL, "ok", 0
		if remote {
			url, want, connections = "http://llm.invalid/v1", "proxied", 1
		}
		w.onlyBackend("openai", url)
		equal(t, w.start().ask("hi").Text, want)
		equal(t, proxy.Connections(), connections)
	})
}
