// Package repeat finds the next place for a change that the user has made twice.
//
// It is part of reasonix-ls and not for outside use.
package repeat

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Query asks for a change to Text.
type Query struct {
	Text      workspace.Text
	Cursor    int
	Edits     []recent.Edit // of this document, the oldest first
	Elsewhere []recent.Edit // of other documents
	Rejected  []workspace.Change
}

// Find returns the change to offer, if there is one.
func Find(q Query) (workspace.Change, bool) {
	seen := map[[2]string]int{}
	var last [2]string
	for _, e := range q.Edits {
		head := sharedStart(e.Old, e.New)
		tail := sharedEnd(e.Old[head:], e.New[head:])
		last = [2]string{e.Old[head : len(e.Old)-tail], e.New[head : len(e.New)-tail]}
		seen[last]++
	}
	if seen[last] < 2 || !hasWord(last[0]) {
		return workspace.Change{}, false
	}
	text := q.Text.String()
	for _, at := range []int{q.Text.LineStart(q.Text.LineAt(q.Cursor)), 0} {
	search:
		for ; ; at++ {
			found := strings.Index(text[at:], last[0])
			if found < 0 {
				break
			}
			at += found
			c := workspace.Change{Start: at, Old: last[0], New: last[1]}
			for _, rejected := range q.Rejected {
				if rejected == c {
					continue search
				}
			}
			if !insideToken(text, at) && !insideToken(text, at+len(c.Old)) {
				return c, true
			}
		}
	}
	return workspace.Change{}, false
}
