package repeat

import (
	"slices"
	"strings"
)

const (
	// enoughPoints and the points themselves were fitted with tools/replay. Each
	// point multiplies the odds that an offer is right by about 1.6.
	enoughPoints = 5
	farLines     = 50
	shortBytes   = 3
	longBytes    = 8 // of an old text that seldom occurs by chance
	maxSkips     = 2 // offers in a row that the user may reject and still get another
)

// survey is where a rule's change is yet to be made, and what the user did there.
type survey struct {
	*rule
	above  []site // the topmost example
	passed []site // between that and the cursor
	ahead  []site
	// rejected counts the rejected offers behind the cursor, and skipped those ahead of it.
	rejected, skipped int
}

// firstLikely returns the offer for the first site of r that the user is likely to change, if any.
func (s *search) firstLikely(r *rule) (offer, bool) {
	top := max(0, r.first-s.base)
	v := survey{rule: r, above: r.sites(s.text, 0, top), passed: r.sites(s.text, top, s.cursor), ahead: r.sites(s.text, s.cursor, len(s.text)+1)}
	isRejected := func(at site) bool { return slices.Contains(s.rejected, at.line) }
	for _, line := range s.rejected {
		switch {
		case !slices.ContainsFunc(slices.Concat(v.above, v.passed, v.ahead), func(at site) bool { return at.line == line }):
		case line >= s.cursor && r.age == 0:
			v.skipped++
		default:
			v.rejected++
		}
	}
	candidates := v.ahead
	if r.isRename() && v.rejected+v.skipped == 0 {
		candidates = slices.Concat(v.ahead, v.above, v.passed)
	}
	for _, at := range candidates {
		if isRejected(at) || v.skipped > maxSkips {
			continue
		}
		o := s.offerAt(r, at)
		far := max(s.linesTo(at), -s.linesTo(at)) > farLines
		likely := v.plain(o, far) || at.start >= s.cursor && v.points(o, far) >= enoughPoints
		if likely && !r.breaks(o) {
			return o, true
		}
	}
	return offer{}, false
}

func (s *search) linesTo(at site) int {
	return s.Text.LineAt(s.base+at.start) - s.Text.LineAt(s.Cursor)
}

// plain reports whether the user has just made the change twice in this document,
// and nothing speaks against the offer. Then it needs no points.
func (v survey) plain(o offer, far bool) bool {
	leftOut := len(v.above) + len(v.passed)
	switch {
	case v.here < 2 || v.rejected > 0:
		return false
	case v.isRename():
		// A short name, such as err, is often that of several things, and the more so the farther apart they are.
		oneThing := len(v.old) >= longBytes || !far && (len(v.old) > shortBytes || leftOut <= 2)
		return (v.age == 0 && oneThing || v.age <= 2 && leftOut == 0) && slices.ContainsFunc(v.examples, o.covers)
	case v.kind == addLines && !hasName(v.shared.left):
		return false
	}
	fits := o.site.holds(v.shared) || hasName(v.anchor.left+v.anchor.right)
	return v.age == 0 && !far && leftOut == 0 && fits && o.covers(v.examples[len(v.examples)-1])
}

// covers reports whether the offer makes all the changes that the user made in an example's line.
func (o offer) covers(x example) bool {
	return !slices.ContainsFunc(x.with, func(c change) bool { return !slices.Contains(o.made, c) })
}

// points weighs what speaks for and against an offer.
func (v survey) points(o offer, far bool) (sum int) {
	someExample := func(holds func(x, shared context) bool) bool {
		return slices.ContainsFunc(v.examples, func(x example) bool { return holds(x.context, x.shared(o.site.context)) })
	}
	for _, sign := range []struct {
		points int
		holds  bool
	}{
		// How much the site is like the examples.
		{2, o.site.holds(v.shared)},
		{2, someExample(func(x, _ context) bool { return x == o.site.context })},
		{1, someExample(func(x, _ context) bool { return firstToken(x.left) == firstToken(o.site.left) })},
		{1, someExample(func(_, shared context) bool { return countTokens(shared.right) >= 1 })},
		{1, someExample(func(_, shared context) bool { return countTokens(shared.left)+countTokens(shared.right) >= 4 })},
		// How particular the change is.
		{1, hasName(v.shared.left + v.shared.right)},
		{1, len(v.old) >= longBytes},
		{1, v.isRename() || v.kind == deleteLines},
		{-1, v.kind == inLine && !hasName(v.old+v.new)},
		{-4, v.kind == addLines},
		// How set on it the user is.
		{1, len(v.examples) >= 3},
		{1, v.here >= 5},
		{-1, v.here < 2},
		{-1, v.age > 0 && v.kind != addLines},
		{-2, far},
		// Where they did not make it, or made more.
		{-2, len(v.above) > 0},
		{-1, len(v.passed) > 0},
		{-2, slices.ContainsFunc(v.passed, func(at site) bool { return at.holds(v.shared) })},
		{-2, v.rejected > 0},
		{-9, !o.covers(v.examples[len(v.examples)-1])},
	} {
		if sign.holds {
			sum += sign.points
		}
	}
	return sum
}

func firstToken(text string) string { return tokens(strings.TrimSpace(text))[0] }

// countTokens counts all but spaces.
func countTokens(text string) int {
	return len(slices.DeleteFunc(tokens(text), func(token string) bool { return strings.Trim(token, " \t") == "" }))
}
