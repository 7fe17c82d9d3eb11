package main

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/extensiontest"
)

func TestAsksForAShortAnswer(t *testing.T) {
	host := extensiontest.New(t, register)
	ruling := host.Intercept(extension.PointInputReceive, extension.InputPayload{Text: "Why?"})
	got, err := extension.Decode[extension.InputPayload](ruling.Replacement)
	if err != nil || got.Text != "Why?\n\nAnswer in one sentence." {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestCountsWords(t *testing.T) {
	host := extensiontest.New(t, register)
	host.SetDocument("file:///a.txt", "one two\nthree\n")
	if got := host.Action("count-words", map[string]string{"uri": "file:///a.txt"}); got.Message != "3 words" {
		t.Errorf("got %+v", got)
	}
}
