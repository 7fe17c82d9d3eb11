package review

import (
	"slices"
	"sort"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// page is a text in which a hunk is looked for by its context.
type page struct {
	*workspace.Outline
	starts []int // of each line, and then the text's end
	filled []int // the lines that are not blank
}

func newPage(text workspace.Text) *page {
	p := &page{Outline: workspace.NewOutline(workspace.SplitLines(text.String())), starts: []int{0}}
	for i, line := range p.Lines {
		p.starts = append(p.starts, p.starts[i]+len(line))
		if p.Key(i) != 0 {
			p.filled = append(p.filled, i)
		}
	}
	return p
}

// lineAt returns the line of an offset. Past a final line ending it is the line count.
func (p *page) lineAt(offset int) int {
	line := sort.SearchInts(p.starts, offset+1) - 1
	if line > 0 && line == len(p.Lines) && !workspace.EndsLine(p.Lines[line-1]) {
		line--
	}
	return line
}

// line returns the nth line that is not blank, or the line count if there is none.
func (p *page) line(n int) int {
	if n >= len(p.filled) {
		return len(p.Lines)
	}
	return p.filled[n]
}

// site is a hunk's lines with their context. It counts only lines that are not
// blank: the hunk's run from first up to end, and its context from top up to bottom.
type site struct {
	top, first, end, bottom int
	named                   bool // top is a distinct line, and not just the text's start
	own                     int  // a distinct line of the hunk itself, or -1
}

// siteOf takes the context up to the nearest distinct line, and down to the next
// one or to the paragraph's end.
func (p *page) siteOf(start, end int) site {
	firstLine := p.lineAt(start)
	endLine := firstLine
	if start < end || start > p.starts[firstLine] {
		endLine = p.lineAt(max(start, end-1)) + 1
	}
	s := site{first: sort.SearchInts(p.filled, firstLine), end: sort.SearchInts(p.filled, endLine), own: -1}
	if own := slices.IndexFunc(p.filled[s.first:s.end], p.Distinct); own >= 0 {
		s.own = s.first + own
	}
	for s.top = s.first; s.top > 0 && !s.named; {
		s.top--
		s.named = p.Distinct(p.filled[s.top])
	}
	next := endLine
	if s.first == s.end { // A hunk with no line of its own lies between two.
		next = p.line(s.end)
	}
	for s.bottom = s.end; s.bottom < len(p.filled) && p.filled[s.bottom] == next; next++ {
		s.bottom++
		if p.Distinct(next) {
			break
		}
	}
	return s
}

// contextOf returns the bytes of a hunk with its context, without the last line ending.
func (p *page) contextOf(start, end int) (from, to int) {
	s := p.siteOf(start, end)
	from, to = 0, end
	if s.named {
		from = p.starts[p.filled[s.top]]
	}
	if s.bottom > s.top {
		last := p.filled[s.bottom-1]
		to = max(end, p.starts[last]+len(workspace.TrimEnding(p.Lines[last])))
	}
	return from, to
}

// ownLine returns a hunk's first line, the one above a hunk that has none, or -1.
func (p *page) ownLine(start, end int) int {
	s := p.siteOf(start, end)
	if s.first == s.end {
		s.first--
	}
	if s.first < 0 {
		return -1
	}
	return p.filled[s.first]
}

// scopeAt returns what encloses a hunk.
func (p *page) scopeAt(start, end int) []string {
	if line := p.ownLine(start, end); line >= 0 {
		return p.Scope(line)
	}
	return nil
}

// locate returns where the bytes of p from start up to end start in other, if
// their context leaves no doubt.
func (p *page) locate(start, end int, other *page) (int, bool) {
	s, scope := p.siteOf(start, end), p.scopeAt(start, end)
	// shiftOf is how far a distinct line has moved, if it is still distinct.
	shiftOf := func(n int) (int, bool) {
		line := other.Only(p.Key(p.filled[n]))
		return sort.SearchInts(other.filled, line) - n, line >= 0
	}
	same := func(from, to, shift int) bool {
		return from+shift >= 0 && to+shift <= len(other.filled) &&
			slices.EqualFunc(p.filled[from:to], other.filled[from+shift:to+shift], func(a, b int) bool { return p.Key(a) == other.Key(b) })
	}
	shift, found := 0, true
	if s.named {
		shift, found = shiftOf(s.top)
	}
	found = found && same(s.top, s.bottom, shift)
	if !found && s.own >= 0 { // A distinct line needs its context on one side only.
		shift, found = shiftOf(s.own)
		above := same(s.top, s.end, shift) && (!s.named || other.Distinct(other.filled[s.top+shift]))
		below := same(s.first, s.bottom, shift)
		found = found && (above && (s.top < s.first || below) || below && s.end < s.bottom && len(scope) > 0)
	}
	if !found {
		return 0, false
	}
	// The hunk's lines, and the blank ones up to the next, must be there byte for byte.
	from, anchor := p.lineAt(start), p.line(s.first)
	to, lines := max(anchor, p.lineAt(max(start, end-1))+1), other.line(s.first+shift)-anchor
	if s.first == s.end {
		to = anchor
	}
	if from+lines < 0 || to+lines > len(other.Lines) || !slices.Equal(p.Lines[from:to], other.Lines[from+lines:to+lines]) {
		return 0, false
	}
	at := other.starts[from+lines] + start - p.starts[from]
	return at, slices.Equal(scope, other.scopeAt(at, at+end-start))
}

// rehomed returns the first line of now, from 1, where a change that was followed
// from base has come to lie in another function or section, or 0.
func rehomed(changes, followed []workspace.Change, base, now workspace.Text) int {
	before, after := newPage(base), newPage(now)
	for i, c := range followed {
		from, to := before.ownLine(changes[i].Start, changes[i].Start+len(c.Old)), after.ownLine(c.Start, c.Start+len(c.Old))
		if c.Old != "" && min(from, to) >= 0 && before.Rehomed(from, after.Outline, to) {
			return to + 1
		}
	}
	return 0
}
