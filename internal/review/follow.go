package review

import (
	"fmt"
	"slices"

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
	return fmt.Sprintf("the edit was not applied: line %d of %s has changed since it was proposed", c.Line, c.Name)
}

// follow carries changes from base to now, across what the user typed between.
// It reports the line of now where the user typed over one, or 0.
func follow(changes []workspace.Change, base, now *workspace.Document) (followed []workspace.Change, conflict int) {
	spans := make([]span, len(changes))
	for i, c := range changes {
		spans[i] = span{start: c.Start, end: c.Start + len(c.Old), size: len(c.Old)}
	}
	for _, typed := range now.ChangesSince(base) {
		for _, piece := range slices.Backward(typed.Pieces()) {
			for i := range spans {
				spans[i].move(piece)
			}
		}
	}
	previous := 0
	for i, c := range changes {
		s := spans[i]
		intact := !s.orphaned && s.start >= previous && now.Slice(s.start, s.end) == c.Old && byteAt(now, s.start-1) == byteAt(base, c.Start-1) &&
			(workspace.EndsLine(c.Old) || c.Old == "" && workspace.EndsLine(c.New) || byteAt(now, s.end) == byteAt(base, c.Start+len(c.Old)))
		if !intact {
			return nil, now.LineAt(s.start) + 1
		}
		followed, previous = append(followed, workspace.Change{Start: s.start, Old: c.Old, New: c.New}), s.end
	}
	return followed, 0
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

// span is where the text that a change replaces lies now. Typing inside it
// stretches it, so that undoing the typing makes it whole again.
type span struct {
	start, end, size int
	orphaned         bool // an insertion whose text on both sides is gone
}

func (s *span) move(typed workspace.Change) {
	start, end, growth := typed.Start, typed.Start+len(typed.Old), len(typed.New)-len(typed.Old)
	restoring := s.end-s.start < s.size && typed.Old == "" && s.start <= start && start <= s.end
	switch {
	case !restoring && start >= s.end:
	case !restoring && end <= s.start:
		s.start, s.end = s.start+growth, s.end+growth
	default:
		s.orphaned = s.orphaned || s.size == 0
		s.start, s.end = min(s.start, start), max(s.end, end)+growth
	}
}
