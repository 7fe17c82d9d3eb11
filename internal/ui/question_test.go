package ui

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func TestQuestionLine(t *testing.T) {
	for _, c := range []struct{ plugin, title, message, label, want string }{
		{"p", "Setup", "Describe it.", "Name", "p: Setup: Describe it. Name"},
		{"", "Trust it?", "one\r\ntwo\n", "", "Trust it? one two"},
		{"p", "Token", "", "Token", "p: Token"},
		{"p", "Choose: ", "Now!", "Size", "p: Choose: Now! Size"},
		{"", "Run", "echo 'a  b'", "", "Run: echo 'a  b'"},
		{"p", "", " ", "", "p: a question"},
	} {
		q := Question{Plugin: c.plugin, Form: extension.Form{Title: c.title, Message: c.message}}
		if got := q.Line(c.label); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
