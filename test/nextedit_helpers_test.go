package test

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// nextEdit is an offer of textDocument/copilotInlineEdit.
type nextEdit struct {
	TextDocument struct{ Version int }
	Range        editor.Range
	Text         string
	Command      struct {
		Command   string
		Arguments []any
	}
}

// retypes deletes the first old after the text before, and types next, one key at a time.
func (u *coder) retypes(before, old, next string) {
	u.w.t.Helper()
	at := strings.Index(u.Text(), before+old)
	if at < 0 {
		u.w.t.Fatalf("no %q in %q", before+old, u.Text())
	}
	u.cursor = at + len(before+old)
	for keys := []rune(old); len(keys) > 0; keys = keys[:len(keys)-1] {
		end := u.position(u.cursor)
		u.cursor -= len(string(keys[len(keys)-1]))
		u.Edit(editor.Range{Start: u.position(u.cursor), End: end}, "")
	}
	for _, key := range next {
		u.types(string(key))
	}
}

func (u *coder) asksNext() *editor.Pending   { return u.send("textDocument/copilotInlineEdit", 1) }
func (u *coder) pausesNext() *editor.Pending { return u.send("textDocument/copilotInlineEdit", 2) }

func (u *coder) rejectsNext() { u.w.Notify("reasonix/nextEditRejected", u.ID()) }

// offered returns the edit in a reply, or nil.
func (u *coder) offered(p *editor.Pending) *nextEdit {
	u.w.t.Helper()
	var result struct{ Edits []nextEdit }
	p.Wait().OK().Into(&result)
	if result.Edits == nil || len(result.Edits) > 1 {
		u.w.t.Fatalf("the edits are %v, not a list of one or none", result.Edits)
	}
	if len(result.Edits) == 0 {
		return nil
	}
	return &result.Edits[0]
}

// takesNext applies the offer in a reply, and reports whether there was one.
func (u *coder) takesNext(p *editor.Pending) bool {
	u.w.t.Helper()
	offer := u.offered(p)
	if offer == nil {
		return false
	}
	u.Edit(offer.Range, offer.Text)
	u.w.Go("workspace/executeCommand", obj{"command": offer.Command.Command, "arguments": offer.Command.Arguments}).Wait().OK()
	u.cursor = len(strings.Join(strings.SplitAfter(u.Text(), "\n")[:offer.Range.Start.Line], ""))
	return true
}
