package main

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

func TestRefFollowsTheInstalledName(t *testing.T) {
	t.Setenv(extension.EnvPluginName, "preview")
	if got := extensiontest.New(t, register).Declaration.Providers; got[0].Ref != "plugin/preview/dry-run/echo" {
		t.Errorf("got %+v", got)
	}
}

func TestTheAnswerShowsEveryPart(t *testing.T) {
	host := extensiontest.New(t, register)
	got, err := host.Provide(host.Declaration.Providers[0].Ref, extension.Request{
		Messages: []extension.Message{
			{Role: "user", Name: "prefix", Content: "```go\r\n\tx\n```\n", Images: []string{"data:,"}},
			{Role: "assistant", ReasoningContent: "hm", ToolCalls: []extension.ToolCall{{ID: "c1", Name: "ls", Arguments: "{}"}}},
			{Role: "tool", ToolCallID: "c1", Content: "a.go"},
		},
		Tools:          []extension.ToolSchema{{Name: "ls", Description: "Lists.", Parameters: []byte("{}")}},
		MaxTokens:      9,
		Temperature:    new(0.0),
		ResponseFormat: &extension.ResponseFormat{Type: "json_object"},
	})
	want := notice +
		"\n### user (prefix)\n``````\n```go\r\n\tx\n```\n``````\n" +
		"\n### user (prefix), image\n```\na data URL of 6 bytes\n```\n" +
		"\n### assistant, reasoning\n```\nhm\n```\n" +
		"\n### assistant, calls ls (c1)\n```\n{}\n```\n" +
		"\n### tool (c1)\n```\na.go\n```\n" +
		"\n### tool on offer: ls\n```\nLists.\n{}\n```\n" +
		"\n### settings\n```\nmaxTokens: 9\ntemperature: 0\nresponseFormat: json_object\n```\n"
	if err != nil || got.Text != want {
		t.Errorf("got %v:\n%s\nwant:\n%s", err, got.Text, want)
	}
}
