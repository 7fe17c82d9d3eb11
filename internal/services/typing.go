package services

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// typing is what the user did to a document between two moments.
type typing struct {
	before, after *workspace.Document
	edits         []workspace.Change // each has the offsets that the one before left
}

// typingBetween narrows each edit to what it changed, since an editor may report
// a reload or a formatting as one replacement.
func typingBetween(before, after *workspace.Document) typing {
	t := typing{before: before, after: after}
	for _, edit := range after.ChangesSince(before) {
		parts := []workspace.Change{edit}
		if strings.ContainsAny(edit.Old, "\r\n") && edit.New != "" {
			parts = workspace.LineChanges(edit.Start, edit.Old, edit.New)
		}
		for _, part := range slices.Backward(parts) {
			t.edits = append(t.edits, part.Trim(len(part.Old), len(part.Old)))
		}
	}
	return t
}

// follow returns where the bytes from start up to end begin now. It reports
// false if the user has typed in them, or right against them.
func (t typing) follow(start, end int) (at int, intact bool) {
	at, size := start, end-start
	for _, edit := range t.edits {
		switch {
		case edit.Start+len(edit.Old) <= at:
			at += len(edit.New) - len(edit.Old)
		case edit.Start < at+size:
			return 0, false
		}
	}
	if at < 0 || at+size > t.after.Len() {
		return 0, false
	}
	text := t.before.Slice(start, end)
	return at, t.after.Slice(at, at+size) == text && byteAt(t.after, at-1) == byteAt(t.before, start-1) &&
		(workspace.EndsLine(text) || byteAt(t.after, at+size) == byteAt(t.before, end))
}

// carry returns changes at their new places, or false if the user has touched one.
func (t typing) carry(changes []workspace.Change) ([]workspace.Change, bool) {
	carried := slices.Clone(changes)
	for i, c := range changes {
		at, intact := t.follow(c.Start, c.Start+len(c.Old))
		if !intact {
			return nil, false
		}
		carried[i].Start = at
	}
	return carried, true
}

// byteAt takes every kind of line edge as alike.
func byteAt(doc *workspace.Document, offset int) byte {
	if offset < 0 || offset >= doc.Len() || doc.Slice(offset, offset+1) == "\r" {
		return '\n'
	}
	return doc.Slice(offset, offset+1)[0]
}
