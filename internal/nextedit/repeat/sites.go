package repeat

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxSites = 16      // that one search returns
	maxHits  = 100_000 // that it looks at
)

// site is a place where a rule's change could be made.
type site struct {
	context
	start, end int
	line       int // the offset of its line
}

// sites lists the first places for the change that start from one offset up to another.
func (r *rule) sites(text string, from, to int) (sites []site) {
	needle, lead := r.needle()
	if strings.TrimSpace(needle) == "" {
		return nil
	}
	limit := min(len(text), to+len(needle))
	for at, hits := max(0, from-lead-len("\r\n")), 0; at < limit && len(sites) < maxSites && hits < maxHits; at, hits = at+1, hits+1 {
		found := strings.Index(text[at:limit], needle)
		if found < 0 {
			break
		}
		at += found
		place := at + lead
		if r.kind == addLines && lead > 0 { // The needle ends the line above.
			_, place, _ = lineAround(text, place)
		}
		if r.kind == inLine && (insideToken(text, place) || insideToken(text, place+len(r.old))) {
			continue
		}
		s, ok := r.siteAt(text, place)
		if ok && !slices.Contains(sites, s) && from <= s.start && s.start < to && s.holds(r.anchor) && (r.callee == "" || s.callee() == r.callee) {
			sites = append(sites, s)
		}
	}
	return sites
}

// needle returns text that every site has, and how much of it comes before the site.
func (r *rule) needle() (text string, lead int) {
	left, right := strings.Trim(r.anchor.left, "\n"), strings.Trim(r.anchor.right, "\n")
	switch {
	case r.kind != addLines:
		return left + r.old + right, len(left)
	case len(left) > len(right):
		return left, len(left)
	}
	return right, 0
}

func (r *rule) siteAt(text string, at int) (s site, ok bool) {
	start, end, ok := lineAround(text, at)
	if !ok {
		return s, false
	}
	line := text[start:end]
	if r.kind == inLine {
		return site{contextIn(line, at-start, at-start+len(r.old)), at, at + len(r.old), start}, !r.madeAt(text, at)
	}
	aboveStart, _, _ := lineAround(text, max(0, start-1))
	above := text[min(aboveStart, start):start]
	if r.kind == deleteLines {
		_, belowEnd, _ := lineAround(text, end)
		return site{contextBetween(above, text[end:belowEnd]), start, end, start}, strings.TrimSpace(line) == r.old
	}
	lines := workspace.SplitLines(r.new)
	return site{contextBetween(above, line), start, start, start},
		workspace.LF(line) != lines[0] && workspace.LF(above) != lines[len(lines)-1]
}

// lineAround returns the line that holds an offset, with its ending, unless it is too long.
func lineAround(text string, at int) (start, end int, ok bool) {
	from, to := max(0, at-maxLineBytes), min(len(text), at+maxLineBytes)
	before, after := strings.LastIndexByte(text[from:at], '\n'), strings.IndexByte(text[at:to], '\n')
	if before < 0 && from > 0 || after < 0 && to < len(text) {
		return at, at, false
	}
	if after >= 0 {
		to = at + after + 1
	}
	return from + before + 1, to, true
}

// madeAt reports whether the old text at an offset is a part of the new text, as it is once the change is made.
func (r *rule) madeAt(text string, at int) bool {
	for lead := 0; r.new != "" && lead+len(r.old) <= len(r.new) && lead <= at; lead++ {
		if strings.HasPrefix(r.new[lead:], r.old) && strings.HasPrefix(text[at-lead:], r.new) {
			return true
		}
	}
	return false
}
