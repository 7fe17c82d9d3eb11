package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// How editors turn a file's bytes into a buffer.
func asLatin1(data string) string {
	runes := make([]rune, len(data))
	for i := range len(data) {
		runes[i] = rune(data[i])
	}
	return string(runes)
}

func asUTF8(data string) string       { return strings.ToValidUTF8(data, "\uFFFD") }
func withCRSymbol(data string) string { return strings.ReplaceAll(data, "\r", "␍") }
func withOneEnding(data string) string {
	return strings.ReplaceAll(strings.ReplaceAll(data, "\r\n", "\n"), "\n", "\r\n")
}

func TestAnEditIsWorkedOutFromTheEditorsOwnText(t *testing.T) {
	type file struct {
		disk   string
		decode func(string) string
		want   string
	}
	each(t, map[string]file{
		"a lone CR":     {"printf 'a\rb'\nx=1\nkeep=7\n", withCRSymbol, "printf 'a␍b'\nkeep=7\n"},
		"mixed endings": {"a\r\nb\nx=1\nkeep=7\r\n", withOneEnding, "a\r\nb\r\nkeep=7\r\n"},
		"Latin-1":       {"caf\xe9\nx=1\nkeep=7\n", asLatin1, "café\nkeep=7\n"},
	}, func(t *testing.T, w *world, f file) {
		w.opts.Features, w.opts.Decode = editor.AllFeatures, f.decode
		w.config(allowWrite)
		w.write("a.sh", f.disk)
		lacks(t, w.start().carriesOut(chatRead("a.sh"), chatEdit("a.sh", "x=1\n", "")), "error: ")
		equal(t, w.Buffer(w.uri("a.sh")).Text(), f.want)
		equal(t, len(w.Received("workspace/applyEdit")), 1)
		equal(t, len(w.Received("window/showDocument")), 0)
	})
}

func TestAFileIsLoadedAgainBeforeItsEditIsApplied(t *testing.T) {
	w := newWorld(t)
	w.opts.Features = editor.AllFeatures
	w.write("a.txt", threeLines)
	w.start().plans(chatRead("a.txt"), chatEdit("a.txt", "two", "2"))
	running := w.begin("change it")
	w.WaitFor("reasonix/proposal", `"pending"`)
	w.Buffer(w.uri("a.txt")).Close()
	w.Run("accept", nil).OK()
	running.Wait().OK()
	equal(t, w.Buffer(w.uri("a.txt")).Text(), "one\n2\nthree\n")
	equal(t, len(w.Received("window/showDocument")), 0)
}

func TestAFailedLoadRefusesTheEditWithItsCause(t *testing.T) {
	w := newWorld(t)
	w.opts.Features = editor.AllFeatures
	w.config(allowWrite)
	b := w.start().open("a.txt", threeLines)
	w.Handle("reasonix/files", func(json.RawMessage) (any, error) {
		return obj{"failed": []obj{{"uri": b.URI, "why": "it is read in the wrong encoding"}}}, nil
	})
	has(t, w.carriesOut(chatRead("a.txt"), chatEdit("a.txt", "two", "2")), "wrong encoding")
	w.Run("edit", obj{"instruction": "shorter", "uri": b.URI, "range": b.Find("two"), "wait": true}).Refused("wrong encoding")
	equal(t, len(w.Received("workspace/applyEdit")), 0)
}

func TestAnExcludedFileIsNeverLoaded(t *testing.T) {
	w := newWorld(t)
	w.opts.Features = editor.AllFeatures
	w.write(".env", "A=1\n")
	has(t, w.start().carriesOut(chatEdit(".env", "A", "B")), "withheld")
	equal(t, len(w.Received("reasonix/files")), 0)
}

func TestWithoutLoadingAnEditIsRightOrRefused(t *testing.T) {
	type file struct {
		disk, client string
		open         bool
		decode       func(string) string
		want         string // the buffer, or the refusal
	}
	const latin1 = "caf\xe9\nx=1\n"
	each(t, map[string]file{
		"mixed endings":             {disk: "a\r\nb\nx=1\nc\n", decode: withOneEnding, want: "a\r\nb\r\nx=1\r\ny=2\r\nc\r\n"},
		"Latin-1, unopened":         {disk: latin1, decode: asLatin1, want: "error: a.sh can't be edited: its encoding is not UTF-8"},
		"Latin-1, open and misread": {disk: latin1, open: true, decode: asUTF8, want: "error: a.sh can't be edited: its encoding is not UTF-8"},
		"Latin-1, open":             {disk: latin1, open: true, decode: asLatin1, want: "café\nx=1\ny=2\n"},
		"a lone CR ends no line":    {disk: "a\rb\nx=1\n", client: "Neovim", want: "error: the edit was not applied: line 1 holds a carriage return"},
	}, func(t *testing.T, w *world, f file) {
		w.opts.Decode = f.decode
		w.opts.Adjust = func(params obj) { params["clientInfo"] = obj{"name": f.client} }
		w.config(allowWrite)
		path := w.start().write("a.sh", f.disk)
		if f.open {
			w.OpenFile(path)
		}
		result := w.carriesOut(chatRead("a.sh"), chatEdit("a.sh", "x=1\n", "x=1\ny=2\n"))
		if strings.HasPrefix(f.want, "error: ") {
			has(t, result, f.want)
			equal(t, len(w.Received("workspace/applyEdit")), 0)
		} else {
			equal(t, w.Buffer(w.uri("a.sh")).Text(), f.want)
		}
		equal(t, w.read("a.sh"), f.disk)
	})
}

func TestAnEditWithNoVersionIsNeverMadeTwice(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile, w.opts.Decode = editor.Rich, strings.ToUpper // as the server can't foresee
	w.config(allowWrite)
	w.write("a.txt", threeLines)
	w.start().Handle("window/showDocument", func(json.RawMessage) (any, error) { return obj{"success": false}, nil })
	w.plans(chatRead("a.txt"), chatEdit("a.txt", "three\n", "three\nfour\n"))
	running := w.begin("add a line")
	w.WaitFor("reasonix/proposal", `"pending"`)
	w.Run("accept", nil).Refused("may already have changed")
	running.Wait().OK()
	equal(t, len(w.Received("workspace/applyEdit")), 1)
}

func TestAnEditorWithOnlyTheOldestKindOfEdit(t *testing.T) {
	w := newWorld(t)
	w.opts.Adjust = func(params obj) { delete(params["capabilities"].(obj)["workspace"].(obj), "workspaceEdit") }
	w.config(allowWrite)
	b := w.start().open("a.txt", threeLines)
	w.carriesOut(chatRead("a.txt"), chatEdit("a.txt", "two", "2"))
	equal(t, b.Text(), "one\n2\nthree\n")
	has(t, w.carriesOut(chatWrite("new.txt", "hello\n")), "can't create a file")
	equal(t, len(w.Received("workspace/applyEdit", "documentChanges")), 0)

	// A rich client reads nothing but documentChanges, whatever it advertises.
	w.opts.Profile = editor.Rich
	w.start().OpenFile(w.path("a.txt"))
	w.carriesOut(chatRead("a.txt"), chatEdit("a.txt", "two", "2"))
	w.WaitFor("workspace/applyEdit", "documentChanges")
}

func TestEverySpellingOfAURIIsOneDocument(t *testing.T) {
	each(t, map[string][2]string{
		"a drive letter": {"file:///C:/p/a.go", "file:///c%3A/p/a.go"},
		"escapes":        {"file:///p/%c3%a9%20%5bx%5d@.go", "file:///p/é%20[x]%40.go"},
	}, func(t *testing.T, w *world, spellings [2]string) {
		w.opts.Features = editor.AllFeatures
		b := w.start().Open(spellings[0], threeLines)
		w.says("```\n2\n```")
		w.Run("edit", obj{"instruction": "a digit", "uri": spellings[1], "range": b.Find("two"), "wait": true}).OK()
		w.Run("accept", nil).OK()
		equal(t, b.Text(), "one\n2\nthree\n")
	})
}
