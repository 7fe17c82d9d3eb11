package main

import (
	"os"
	"path/filepath"
	"time"

	"go.lsp.dev/uri"
)

// position counts characters in UTF-16.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// buffer is an open Go file.
type buffer struct {
	*session
	uri     uri.URI
	version int
}

// open saves a file in the workspace and opens it.
func (s *session) open(name, text string) (*buffer, error) {
	path := filepath.Join(s.root(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	b := &buffer{session: s, uri: uri.File(path)}
	s.notify("textDocument/didOpen", obj{"textDocument": obj{"uri": b.uri, "languageId": "go", "version": 0, "text": text}})
	return b, s.settle()
}

// replace queues an edit.
func (b *buffer) replace(start, end position, text string) {
	b.version++
	b.notify("textDocument/didChange", obj{
		"textDocument":   obj{"uri": b.uri, "version": b.version},
		"contentChanges": []obj{{"range": obj{"start": start, "end": end}, "text": text}},
	})
}

// complete invokes a completion, and returns its text, or "" for no item.
func (b *buffer) complete(at position) (string, time.Duration, error) {
	const invoked = 1
	var list struct{ Items []struct{ InsertText string } }
	took, err := b.call("textDocument/inlineCompletion",
		obj{"textDocument": obj{"uri": b.uri}, "position": at, "context": obj{"triggerKind": invoked}}, &list)
	if len(list.Items) == 0 {
		return "", took, err
	}
	return list.Items[0].InsertText, took, err
}
