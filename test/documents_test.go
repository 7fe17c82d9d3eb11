package test

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const wide = `s = "μ中😀"`

func TestColumnsInEachEncoding(t *testing.T) {
	each(t, map[string]int{editor.UTF16: 10, editor.UTF8: 15, editor.UTF32: 9}, func(t *testing.T, w *world, end int) {
		w.opts.Encodings = []string{filepath.Base(t.Name())}
		seen := w.spy()
		b := w.start().open("a.py", wide+" # tail\nnext\n")
		b.Edit(editor.At(0, end), "‸")
		equal(t, seen(b), wide+"‸ # tail\nnext\n")
		b.Replace("中😀", "😀\n中")
		b.Replace("tail", "end")
		equal(t, seen(b), "s = \"μ😀\n中\"‸ # end\nnext\n")
	})
}

func TestEncodingNegotiation(t *testing.T) {
	type row struct {
		offer []string
		want  string
	}
	each(t, map[string]row{
		"utf-16 among others": {[]string{"utf-8", "utf-16"}, editor.UTF16},
		"only utf-8":          {[]string{"utf-8"}, editor.UTF8},
		"only utf-32":         {[]string{"utf-32"}, editor.UTF32},
		"nothing":             {nil, editor.UTF16},
		"only unknown":        {[]string{"ebcdic"}, editor.UTF16},
	}, func(t *testing.T, w *world, r row) {
		w.opts.Encodings = r.offer
		equal(t, w.start().Encoding(), r.want)
	})
}

func TestPositionsPastTheEnd(t *testing.T) {
	type row struct {
		text string
		at   editor.Range
		want string
	}
	each(t, map[string]row{
		"end of line":     {"abc", editor.At(0, 3), "abc!"},
		"past the line":   {"abc", editor.At(0, 99), "abc!"},
		"before its LF":   {"abc\nd", editor.At(0, 99), "abc!\nd"},
		"before its CRLF": {"abc\r\nd", editor.At(0, 99), "abc!\r\nd"},
		"past the file":   {"abc", editor.At(5, 0), "abc!"},
		"empty file":      {"", editor.At(0, 0), "!"},
	}, func(t *testing.T, w *world, r row) {
		seen := w.spy()
		b := w.start().open("a.txt", r.text)
		b.Actions(r.at)
		w.ask("hi", about(b, r.at))
		w.ask("hi", about(b, editor.Range{End: r.at.End}))
		b.Edit(r.at, "!")
		equal(t, seen(b), r.want)
	})
}

func TestLineEndings(t *testing.T) {
	each(t, map[string]string{"LF": "\n", "CRLF": "\r\n", "CR": "\r"}, func(t *testing.T, w *world, eol string) {
		seen := w.spy()
		b := w.start().open("a.txt", "one"+eol+"two"+eol+"three"+eol)
		b.Edit(editor.Span(1, 1, 2, 2), "-")
		equal(t, seen(b), "one"+eol+"t-ree"+eol)
	})
}

func TestBrokenUnicodeKeepsLaterColumnsRight(t *testing.T) {
	type row struct {
		encoding, json string
		width          int
	}
	each(t, map[string]row{
		"lone surrogate":          {editor.UTF16, `\ud800`, 1},
		"lone surrogate in utf32": {editor.UTF32, `\udc00`, 1},
		"invalid byte in utf16":   {editor.UTF16, "\xff", 1},
		"invalid bytes in utf8":   {editor.UTF8, "\xff\xfe", 2},
	}, func(t *testing.T, w *world, r row) {
		w.opts.Encodings = []string{r.encoding}
		seen := w.spy()
		b := w.start().open("a.txt", "abcdefgh\n")
		b.RawChange(`{"range":{"start":{"line":0,"character":1},"end":{"line":0,"character":1}},"text":"` + r.json + `"}`)
		b.Edit(editor.At(0, 3+r.width), "‸")
		has(t, seen(b), "bc‸defgh\n")
	})
}

func TestAnUndecodableRangeNeverReplacesTheDocument(t *testing.T) {
	each(t, map[string]string{
		"negative": `{"start":{"line":-1,"character":0},"end":{"line":0,"character":0}}`,
		"huge":     `{"start":{"line":0,"character":0},"end":{"line":0,"character":1e30}}`,
		"a string": `"everything"`,
	}, func(t *testing.T, w *world, bad string) {
		b := w.start().open("a.txt", "first line\nsecond line\n")
		b.RawChange(`{"range":` + bad + `,"text":"oops"}`)
		// The server may keep the old text, or refuse a document that is out of step.
		if w.try("hi", about(b)).Err == nil {
			has(t, w.sent(), "second line")
		}
		b.SetText("in step again\n")
		w.ask("hi", about(b))
		has(t, w.sent(), "in step again")
	})
}

func TestANullRangeReplacesTheDocument(t *testing.T) {
	w := newWorld(t)
	seen := w.spy()
	b := w.start().open("a.txt", "old\n")
	b.RawChange(`{"range":null,"text":"new\n"}`)
	equal(t, seen(b), "new\n")
}

func TestABurstOfChangesKeepsItsOrder(t *testing.T) {
	w := newWorld(t)
	seen := w.spy()
	b := w.start().open("a.txt", "")
	for i := range 3000 {
		b.Edit(editor.Span(0, i%7, 0, i%7+i%2), strconv.Itoa(i%10)+"é")
	}
	equal(t, seen(b), b.Text())
}

func TestUnsavedTextWinsUntilTheBufferCloses(t *testing.T) {
	w := newWorld(t)
	seen := w.spy()
	b := w.start().open("a.txt", "on disk\n")
	b.Replace("on disk", "unsaved")
	equal(t, seen(b), "unsaved\n")
	b.Close()
	equal(t, seen(b), "on disk\n")
}

func TestUntitledBuffersAreSeparate(t *testing.T) {
	w := newWorld(t).start()
	w.Open("untitled:Untitled-1", "the first draft\n")
	w.ask("hi", about(w.Open("untitled:Untitled-2", "the second draft\n")))
	has(t, w.sent(), "the second draft")
	lacks(t, w.sent(), "the first draft")
}

func TestDriveLetterSpellingsAreOneRoot(t *testing.T) {
	w := newWorld(t)
	w.opts.Roots = []string{"file:///C:/proj"}
	b := w.start().Open("file:///c%3A/proj/pkg/a.go", "package a\n")
	w.ask("hi", obj{"uri": "file:///C:/proj/pkg/a.go"})
	has(t, w.sent(), "pkg/a.go", b.Text())
	lacks(t, w.sent(), "proj/pkg")
}

func TestAFileBelongsToItsOwnRoot(t *testing.T) {
	w := newWorld(t)
	w.opts.Roots = []string{w.uri("app"), w.uri("app2")}
	w.start()
	w.ask("hi", about(w.open("app2/pkg/a.go", "package a\n")))
	has(t, w.sent(), "pkg/a.go")
	lacks(t, w.sent(), "2/pkg/a.go")

	w.AddRoot(w.uri("app3"))
	w.ask("hi", about(w.open("app3/pkg/b.go", "package b\n")))
	has(t, w.sent(), "pkg/b.go")
	lacks(t, w.sent(), "3/pkg/b.go")
}

func TestAURIThatWasNeverOpened(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Action("go", "Go", nil)
	w.start()
	ghost := obj{"uri": w.uri("ghost.go")}
	w.Notify("textDocument/didChange", obj{"textDocument": obj{"uri": ghost["uri"], "version": 2}, "contentChanges": []obj{{"text": "x"}}})
	w.Notify("textDocument/didClose", obj{"textDocument": ghost})
	var actions []editor.Action
	w.Call("textDocument/codeAction", obj{"textDocument": ghost, "range": editor.At(0, 0), "context": obj{"diagnostics": []any{}}}).Into(&actions)
	equal(t, len(actions), 0)
	w.flush(p)
	equal(t, w.Popups(), w.Popups("flushed"))
}
