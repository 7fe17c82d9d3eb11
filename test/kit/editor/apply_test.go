package editor

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type wire struct{ strings.Builder }

func (*wire) Close() error { return nil }

func detached(t *testing.T, stdin io.WriteCloser) *Editor {
	return &Editor{t: t, stdin: stdin, encoding: UTF16, buffers: map[string]*Buffer{}}
}

func applied(t *testing.T, e *Editor, changes ...Object) bool {
	t.Helper()
	result, err := e.ApplyEdit(json.RawMessage(encode(Object{"edit": Object{"documentChanges": changes}})))
	if err != nil {
		t.Fatal(err)
	}
	return result.(Object)["applied"].(bool)
}

func edit(uri string, version any, edits ...TextEdit) Object {
	return Object{"textDocument": Object{"uri": uri, "version": version}, "edits": edits}
}

func TestApplyEditReadsEveryRangeInTheOldText(t *testing.T) {
	var sent wire
	e := detached(t, &sent)
	b := e.Open("untitled:a", "😀 one\r\ntwo\r\n")
	ok := applied(t, e, edit(b.URI, 1,
		TextEdit{Span(1, 0, 1, 99), "2"}, TextEdit{At(0, 3), "A\n"}, TextEdit{At(0, 3), "B "}))
	if want := "😀 A\nB one\r\n2\r\n"; !ok || b.Text() != want {
		t.Errorf("applied %t, got %q, want %q", ok, b.Text(), want)
	}
	if strings.Count(sent.String(), "didChange") != 1 || b.Version() != 2 {
		t.Errorf("want one didChange for version 2, sent %s", &sent)
	}
}

func TestApplyEditRefusesStaleAndOverlappingEdits(t *testing.T) {
	e := detached(t, &wire{})
	b := e.Open("untitled:a", "text")
	b.Append("!")
	if applied(t, e, edit(b.URI, 1, TextEdit{At(0, 0), "x"})) ||
		applied(t, e, edit(b.URI, 2, TextEdit{Span(0, 0, 0, 2), "x"}, TextEdit{Span(0, 1, 0, 3), "y"})) ||
		b.Text() != "text!" {
		t.Errorf("an edit was applied: %q", b.Text())
	}
}

func TestACreatedFileIsEmptyUntilSaved(t *testing.T) {
	e := detached(t, &wire{})
	path := filepath.Join(t.TempDir(), "new", "a b.txt")
	create := Object{"kind": "create", "uri": URI(path)}
	if !applied(t, e, create, edit(URI(path), nil, TextEdit{At(0, 0), "text"})) || applied(t, e, create) {
		t.Fatal("want the first creation applied and the second refused")
	}
	before, _ := os.ReadFile(path)
	e.Buffer(URI(path)).Save()
	after, _ := os.ReadFile(path)
	if got := fmt.Sprintf("%q %q", before, after); got != `"" "text"` {
		t.Errorf("on disk before and after saving: %s", got)
	}
}
