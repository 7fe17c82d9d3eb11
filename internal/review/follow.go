package review

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Conflict is the error for a proposal whose text has changed under it.
type Conflict struct {
	Name string
	Line int // from 1; 0 when the whole file is meant
}

func (c *Conflict) Error() string {
	if c.Line == 0 {
		return fmt.Sprintf("the edit was not applied: %s has changed on disk since it was proposed", c.Name)
	}
	return fmt.Sprintf("the edit was not applied: line %d of %s has changed since it was proposed, or so much around it that its place is in doubt", c.Line, c.Name)
}

// follow carries changes from base to now. It follows typing exactly. Across a
// wholesale change it moves a hunk only where its context leaves no doubt. If a
// hunk has no sure place, it reports the nearest line of now, and otherwise 0.
func follow(changes []workspace.Change, base, now *workspace.Document) (followed []workspace.Change, conflict int) {
	edits := now.ChangesSince(base)
	if len(edits) == 0 || now.Len() == base.Len() && now.String() == base.String() {
		return slices.Clone(changes), 0
	}
	reviewed, hunks := newPage(base.Text), make([]hunk, len(changes))
	for i, c := range changes {
		hunks[i].place(reviewed, c.Start, c.Start+len(c.Old))
	}
	text, current := base.Text, func() *page { return reviewed }
	for _, edit := range edits {
		after := text.With([]workspace.Change{edit})
		s := step{edit, text, current, sync.OnceValue(func() *page { return newPage(after) })}
		for i := range hunks {
			hunks[i].cross(s)
		}
		text, current = after, s.after
	}
	previous := 0
	for i, c := range changes {
		h := hunks[i]
		intact := !h.lost && h.start >= previous && now.Slice(h.start, h.end) == c.Old && byteAt(now, h.start-1) == byteAt(base, c.Start-1) &&
			(workspace.EndsLine(c.Old) || c.Old == "" && workspace.EndsLine(c.New) || byteAt(now, h.end) == byteAt(base, c.Start+len(c.Old)))
		// Some editors report a reload as small edits, which may swap two names and leave the bodies.
		if intact && h.disturbed {
			at, found := reviewed.locate(c.Start, c.Start+len(c.Old), current())
			intact = !found || at == h.start || c.Old == "" && strings.TrimSpace(now.Slice(min(at, h.start), max(at, h.start))) == ""
		}
		if !intact {
			return nil, now.LineAt(min(h.start, now.Len())) + 1
		}
		followed, previous = append(followed, workspace.Change{Start: h.start, Old: c.Old, New: c.New}), h.end
	}
	return followed, 0
}

// step is one edit as the editor reported it, with the texts on both sides.
type step struct {
	edit          workspace.Change
	text          workspace.Text // before it
	before, after func() *page
}

// wholesale reports whether the edit put lines in place of lines, or a text in
// place of the whole. Its range then says little of what became of each line.
func (s step) wholesale() bool {
	return s.edit.New != "" && s.edit.Old != "" && len(s.edit.Old) == s.text.Len() ||
		strings.ContainsAny(s.edit.Old, "\r\n") && strings.ContainsAny(s.edit.New, "\r\n")
}

// reach returns the bytes that the edit may really have changed. Where text
// repeats, the same result has several explanations, and it covers them all.
func (s step) reach() (start, end int) {
	size := len(s.edit.Old)
	fromStart, fromEnd := s.edit.Trim(size, 0), s.edit.Trim(0, size)
	head, tail := fromStart.Start, fromEnd.Start+len(fromEnd.Old)
	slack := max(0, size-len(s.edit.New))
	return min(head, max(s.edit.Start, tail-slack)), max(tail, min(s.edit.Start+size, head+slack))
}

// hunk is where a change lies now.
type hunk struct {
	span
	context   span
	disturbed bool // its context was typed in
}

func (h *hunk) place(p *page, start, end int) {
	from, to := p.contextOf(start, end)
	h.start, h.end, h.size, h.context = start, end, max(h.size, end-start), span{start: from, end: to}
}

// cross carries the hunk across one edit.
func (h *hunk) cross(s step) {
	start, end := s.edit.Start, s.edit.Start+len(s.edit.Old)
	switch {
	case h.lost:
	case !s.wholesale():
		h.lost = h.mayBeDeleted(s)
		h.shift(s.edit.Trim(len(s.edit.Old), len(s.edit.Old)))
	case !h.context.overlaps(start, end):
		h.shiftInScope(s, s.edit)
	case !h.context.overlaps(s.reach()):
		h.shiftInScope(s, s.edit.Trim(len(s.edit.Old), len(s.edit.Old)))
	case !h.overlaps(start, end) && s.before().siteOf(h.start, h.end).own >= 0:
		h.shiftInScope(s, s.edit)
	default:
		at, found := s.before().locate(h.start, h.end, s.after())
		h.lost = !found
		if found {
			h.place(s.after(), at, at+h.end-h.start)
		}
	}
}

func (h *hunk) shift(edit workspace.Change) {
	h.disturbed = h.disturbed || h.context.overlaps(edit.Start, edit.Start+len(edit.Old))
	h.move(edit)
	h.context.move(edit)
}

// shiftInScope is shift for an edit that must leave the hunk in the same function or section.
func (h *hunk) shiftInScope(s step, edit workspace.Change) {
	start, end := h.start, h.end
	h.shift(edit)
	if edit.Start < start && !h.lost {
		h.lost = !slices.Equal(s.before().scopeAt(start, end), s.after().scopeAt(h.start, h.end))
	}
}

// mayBeDeleted reports whether a deletion took the line that names the hunk's
// place, and reads the same as a deletion of the hunk itself.
func (h *hunk) mayBeDeleted(s step) bool {
	end := s.edit.Start + len(s.edit.Old)
	if s.edit.New != "" || h.context.start <= s.edit.Start || end <= h.context.start || h.start < end || h.end-end > len(s.edit.Old) {
		return false
	}
	kept := s.text.Slice(end, h.end)
	return strings.TrimSpace(kept) != "" && strings.HasPrefix(s.edit.Old, kept)
}

// byteAt is a neighbour of a change. Every kind of line edge is alike.
func byteAt(doc *workspace.Document, offset int) byte {
	if offset < 0 || offset >= doc.Len() {
		return '\n'
	}
	if b := doc.Slice(offset, offset+1)[0]; b != '\r' {
		return b
	}
	return '\n'
}
