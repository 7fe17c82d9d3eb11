package review

import "github.com/reasonix-ls/reasonix-ls/internal/workspace"

// span is where the text that a change replaces lies now. Typing inside it
// stretches it, so that undoing the typing makes it whole again.
type span struct {
	start, end, size int
	lost             bool // it has no sure place
}

func (s *span) overlaps(start, end int) bool { return start < s.end && s.start < end }

func (s *span) move(typed workspace.Change) {
	start, end, growth := typed.Start, typed.Start+len(typed.Old), len(typed.New)-len(typed.Old)
	restoring := s.end-s.start < s.size && typed.Old == "" && s.start <= start && start <= s.end
	switch {
	case !restoring && start >= s.end:
	case !restoring && end <= s.start:
		s.start, s.end = s.start+growth, s.end+growth
	default:
		s.lost = s.lost || s.size == 0 // An insertion has lost the text on both sides.
		s.start, s.end = min(s.start, start), max(s.end, end)+growth
	}
}
