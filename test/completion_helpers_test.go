package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// caret marks the cursor in the texts of completion tests.
const caret = "‸"

const caretInBody = "package a\n\nfunc f() int {\n\tx := ‸\n\treturn x\n}\n"

// fimConfig makes mock/small, which fills in the middle, the completion model.
// Each of keys is a line of the [completion] table, or of a table after it.
func (w *world) fimConfig(keys ...string) *world {
	w.rawConfig(w.configText("") + "fim = \"completions\"\n[completion]\nmodel = \"mock/small\"\n" + strings.Join(keys, "\n") + "\n")
	return w
}

// fimAuto is fimConfig with automatic completion and no debounce.
func (w *world) fimAuto(keys ...string) *world {
	return w.fimConfig(append([]string{`trigger = "auto"`, "debounce_ms = 0"}, keys...)...)
}

// fimSent is the prompt and suffix of the model's latest request.
func (w *world) fimSent() (prompt, suffix string) {
	w.t.Helper()
	var body struct{ Prompt, Suffix string }
	must(w.t, json.Unmarshal(w.lastRequest().Body, &body))
	return body.Prompt, body.Suffix
}

// completionStatus is the JSON of status.completion.
func (w *world) completionStatus() string {
	w.t.Helper()
	var status struct{ Completion json.RawMessage }
	w.Run("status", nil).Into(&status)
	return string(status.Completion)
}

// holdsFIM makes the model's next answer wait for release before its first byte.
func (w *world) holdsFIM(pieces ...string) (release func()) {
	gate := make(chan struct{})
	w.model.Script(mockmodel.Reply{Text: pieces, Hold: gate})
	return func() { close(gate) }
}

// coder is a user with a cursor in a buffer.
type coder struct {
	*editor.Buffer
	w      *world
	cursor int // in bytes
}

// typeIn opens a file, with the cursor at the caret.
func (w *world) typeIn(name, marked string) *coder {
	w.t.Helper()
	before, after, _ := strings.Cut(marked, caret)
	return &coder{w.open(name, before+after), w, len(before)}
}

func (u *coder) position(offset int) editor.Position {
	before := u.Text()[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	width := map[string]int{
		editor.UTF8: len(line), editor.UTF16: len(utf16.Encode([]rune(line))), editor.UTF32: utf8.RuneCountInString(line),
	}
	return editor.Position{Line: strings.Count(before, "\n"), Character: width[u.w.Encoding()]}
}

func (u *coder) here() editor.Range {
	at := u.position(u.cursor)
	return editor.Range{Start: at, End: at}
}

func (u *coder) types(text string) {
	u.Edit(u.here(), text)
	u.cursor += len(text)
}

// moveAfter puts the cursor after the first occurrence of text.
func (u *coder) moveAfter(text string) { u.cursor = strings.Index(u.Text(), text) + len(text) }

func (u *coder) send(method string, kind int) *editor.Pending {
	return u.w.Go(method, obj{"textDocument": u.ID(), "position": u.here().Start, "context": obj{"triggerKind": kind}})
}

func (u *coder) invoked() *editor.Pending   { return u.send("textDocument/inlineCompletion", 1) }
func (u *coder) automatic() *editor.Pending { return u.send("textDocument/inlineCompletion", 2) }

// ghosts decodes the reply to an inline request.
func (u *coder) ghosts(r editor.Reply) []editor.TextEdit {
	u.w.t.Helper()
	var list struct {
		Items []struct {
			InsertText string
			Range      *editor.Range
		}
	}
	if strings.HasPrefix(string(r.OK().Result), "[") {
		r.Into(&list.Items)
	} else {
		r.Into(&list)
	}
	var edits []editor.TextEdit
	for _, item := range list.Items {
		if item.Range == nil {
			item.Range = new(u.here())
		}
		edits = append(edits, editor.TextEdit{Range: *item.Range, NewText: item.InsertText})
	}
	return edits
}

// sees expects one suggestion.
func (u *coder) sees(p *editor.Pending) editor.TextEdit {
	u.w.t.Helper()
	edits := u.ghosts(p.Wait())
	if len(edits) != 1 {
		u.w.t.Fatalf("got %d suggestions, want 1\n%s", len(edits), u.w.Transcript())
	}
	if r := edits[0].Range; r.Start.Line != r.End.Line {
		u.w.t.Errorf("the range %v spans lines, which VS Code refuses", r)
	}
	return edits[0]
}

// seesNothing expects a reply with no suggestion, or one that says cancelled.
func (u *coder) seesNothing(p *editor.Pending) {
	u.w.t.Helper()
	if r := p.Wait(); r.Err == nil || r.Err.Code != editor.Cancelled {
		equal(u.w.t, u.ghosts(r), nil)
	}
}

// accepts takes the suggestion, and returns the buffer's text.
func (u *coder) accepts(p *editor.Pending) string {
	u.w.t.Helper()
	edit := u.sees(p)
	u.Edit(edit.Range, edit.NewText)
	return u.Text()
}

type popupList struct {
	IsIncomplete bool
	Items        []struct {
		Label            string
		InsertTextFormat int
		TextEdit         editor.TextEdit
	}
}

func (u *coder) popup() (list popupList) {
	u.w.t.Helper()
	if r := u.send("textDocument/completion", 1).Wait().OK(); string(r.Result) != "[]" {
		r.Into(&list)
	}
	return list
}

// filled is marked with text in place of its caret.
func filled(marked, text string) string { return strings.Replace(marked, caret, text, 1) }

// numberedLines is Go code of n lines that all differ.
func numberedLines(stem string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "var %s%05d = compute(%d)\n", stem, i, i)
	}
	return text.String()
}

// wellFormedFIM expects a request within the byte budget, cut between characters.
func wellFormedFIM(t testing.TB, prompt, suffix string) {
	t.Helper()
	if size := len(prompt) + len(suffix); size > 64<<10 {
		t.Errorf("%d bytes were sent", size)
	}
	lacks(t, prompt+suffix, "\uFFFD")
}
