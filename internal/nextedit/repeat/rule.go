package repeat

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
)

const (
	maxAge   = 6 // edits since a change was last made, after which it is no longer offered
	maxRules = 4
)

// rule is a change that the user has made at least twice.
type rule struct {
	change
	examples []example // the latest last
	shared   context   // of them all
	anchor   context   // the part of that which every site must have
	callee   string    // that every site must be an argument of, where the anchor has no name
	here     int       // examples in this document
	first    int       // where the topmost of those is
	age      int       // edits since the latest example
}

// rules lists the changes that the user is repeating, the latest first.
func (f *Finder) rules(q Query) (rules []*rule) {
	type edit struct {
		recent.Edit
		here bool
	}
	var edits []edit
	for i, e := range slices.Concat(q.Elsewhere, notTakenBack(q.Edits)) {
		if !slices.Equal(strings.Fields(e.Old), strings.Fields(e.New)) { // White space ages no rule.
			edits = append(edits, edit{e, i >= len(q.Elsewhere)})
		}
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Time, b.Time) })
	byChange := map[change]*rule{}
	for i, e := range edits {
		for _, x := range f.examples(e.Edit) {
			r := byChange[x.change]
			if r == nil {
				r = &rule{change: x.change, shared: x.context, first: q.Cursor}
				byChange[x.change], rules = r, append(rules, r)
			}
			r.examples, r.shared, r.age = append(r.examples, x), r.shared.shared(x.context), len(edits)-1-i
			if e.here {
				r.here, r.first = r.here+1, min(r.first, e.Now+x.at)
			}
		}
	}
	rules = slices.DeleteFunc(rules, func(r *rule) bool { return len(r.examples) < 2 || r.age > maxAge })
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(a.age, b.age) })
	for _, r := range rules {
		r.anchor = r.anchorIn(r.shared)
		if r.kind == inLine && !hasName(r.anchor.left+r.old+r.anchor.right) {
			r.callee = sharedCallee(r.examples)
		}
	}
	return rules[:min(len(rules), maxRules)]
}

// notTakenBack leaves out each edit that was undone, and its undoing.
func notTakenBack(edits []recent.Edit) (kept []recent.Edit) {
	for _, e := range edits {
		undone := slices.IndexFunc(kept, func(k recent.Edit) bool { return k.Now == e.Now && k.Old == e.New && k.New == e.Old })
		if undone < 0 {
			kept = append(kept, e)
		} else {
			kept = slices.Delete(kept, undone, undone+1)
		}
	}
	return kept
}

// hasName reports whether text holds a word that is no number.
func hasName(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// isRename reports whether one name takes the place of another.
func (c change) isRename() bool {
	isName := func(text string) bool { return hasName(text) && strings.TrimFunc(text, inWord) == "" }
	return c.kind == inLine && isName(c.old) && isName(c.new)
}

// anchorIn returns as much of a context as it takes to find the change's places.
// If the old text has no name, that reaches to the nearest name beside it.
func (c change) anchorIn(shared context) context {
	switch {
	case c.kind == deleteLines || hasName(c.old):
		return context{}
	case c.kind == addLines || hasWord(c.old): // A number means nothing by itself.
		return shared
	}
	left, right := tokens(shared.left), tokens(shared.right)
	for n := 1; n <= max(len(left), len(right)); n++ {
		near := context{strings.Join(left[max(0, len(left)-n):], ""), strings.Join(right[:min(n, len(right))], "")}
		if hasName(near.left + near.right) {
			return near
		}
	}
	return shared
}

// sharedCallee returns the name of the function in whose arguments all the examples lie, or "".
func sharedCallee(examples []example) string {
	name := examples[0].callee()
	if slices.ContainsFunc(examples, func(x example) bool { return x.callee() != name }) {
		return ""
	}
	return name
}
