// Package repeat finds the next place for a change that the user has made twice.
//
// It is part of reasonix-ls and not for outside use.
package repeat

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	reachBytes = 512 << 10 // that are searched on each side of the cursor
	maxParsed  = 512       // edits whose examples are cached; then the cache starts afresh
)

// Query asks for a change to Text.
type Query struct {
	Text      workspace.Text
	Cursor    int
	Edits     []recent.Edit // of this document, the oldest first
	Elsewhere []recent.Edit // of other documents
	Rejected  []workspace.Change
}

// Finder answers queries. It is safe for concurrent use.
type Finder struct {
	mu     sync.Mutex
	parsed map[recent.Edit][]example
}

// Forget drops the text that earlier queries left in the cache.
func (f *Finder) Forget() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.parsed = nil
}

func (f *Finder) examples(e recent.Edit) []example {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.parsed == nil || len(f.parsed) == maxParsed {
		f.parsed = map[recent.Edit][]example{}
	}
	e.Now = 0 // It moves with later edits.
	examples, known := f.parsed[e]
	if !known {
		examples = examplesIn(e)
		f.parsed[e] = examples
	}
	return examples
}

// search is one query at work. Its offsets are those of text, the part of the document that is in reach.
type search struct {
	Query
	text     string
	base     int // where text starts in the document
	cursor   int
	rejected []int // the lines of the offers that the user rejected
	rules    []*rule
}

// Find returns the change to offer: at the first likely place from the cursor on,
// or else from the top. It makes every repeated change that fits that line.
func (f *Finder) Find(q Query) (workspace.Change, bool) {
	lineOf := func(at int) int { return q.Text.LineStart(q.Text.LineAt(at)) }
	if last := len(q.Edits) - 1; last < 0 || q.Cursor < q.Edits[last].Now || q.Cursor >= q.Edits[last].Now+len(q.Edits[last].New) {
		q.Cursor = lineOf(q.Cursor) // The user has moved to this line, and passed over nothing in it.
	}
	s := search{Query: q, rules: f.rules(q)}
	if len(s.rules) == 0 {
		return workspace.Change{}, false
	}
	end := q.Text.Len()
	if q.Cursor+reachBytes < end {
		end = max(q.Cursor, lineOf(q.Cursor+reachBytes))
	}
	s.base = lineOf(max(0, q.Cursor-reachBytes))
	s.text, s.cursor = q.Text.Slice(s.base, end), q.Cursor-s.base
	for _, c := range q.Rejected {
		s.rejected = append(s.rejected, lineOf(c.Start)-s.base)
	}
	var offers []offer
	for _, r := range s.rules {
		if o, found := s.firstLikely(r); found {
			offers = append(offers, o)
		}
	}
	if len(offers) == 0 {
		return workspace.Change{}, false
	}
	order := func(o offer) int { return (o.site.start - s.cursor + len(s.text) + 1) % (len(s.text) + 1) }
	best := slices.MinFunc(offers, func(a, b offer) int { return cmp.Compare(order(a), order(b)) })
	c := best.Change
	c.Start += s.base
	if best.made[0].kind == inLine {
		return Narrow(c), true
	}
	c.Old, c.New = strings.Clone(c.Old), workspace.WithEndings(c.New, q.Text.LineEnding())
	return c, true
}

// offer is a change of one line, for a site in it.
type offer struct {
	workspace.Change
	site site
	made []change
}

// offerAt makes the change of r at a site and, inside a line, all others that fit there.
func (s *search) offerAt(r *rule, at site) offer {
	if r.kind != inLine {
		return offer{Change: workspace.Change{Start: at.start, Old: s.text[at.start:at.end], New: r.new}, site: at, made: []change{r.change}}
	}
	type part struct {
		site
		change
	}
	start, end, _ := lineAround(s.text, at.start)
	line, parts := s.text[start:end], []part{{at, r.change}}
	for _, other := range s.rules {
		if other.kind != inLine {
			continue
		}
		for _, found := range other.sites(line, 0, len(line)+1) {
			found.start, found.end = found.start+start, found.end+start
			clashes := func(p part) bool { return p.start == found.start || p.start < found.end && found.start < p.end }
			if !slices.ContainsFunc(parts, clashes) && (other.isRename() || found.holds(other.shared) || other == r && !at.holds(r.shared)) {
				parts = append(parts, part{found, other.change})
			}
		}
	}
	slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(a.start, b.start) })
	o, copied := offer{Change: workspace.Change{Start: start, Old: line}, site: at}, start
	for _, p := range parts {
		o.New, o.made, copied = o.New+s.text[copied:p.start]+p.new, append(o.made, p.change), p.end
	}
	o.New += s.text[copied:end]
	return o
}
