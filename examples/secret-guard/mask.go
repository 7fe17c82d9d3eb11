package main

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
)

// redacted stands in for a secret. No rule matches it, so masking twice is safe.
const redacted = "[REDACTED]"

// maxValue is the longest secret that is looked for, in bytes.
const maxValue = 8 << 10

// span is the place of a secret in a text. It never holds a line break.
type span struct{ start, end int }

// A rule looks for secrets around each place where its keyword occurs.
type rule struct {
	keyword string // at least three bytes; matched in any case
	find    func(text string, start, end int) []span
}

// ruleSet finds rules by the first three bytes of their keywords, so a text is
// read once, and nothing costly runs where no keyword is.
type ruleSet struct {
	groupAt [1 << slotBits]uint16 // 0 for none
	groups  [][]rule
}

const slotBits = 15

// slot hashes the three low bytes of window, ignoring the case of letters.
func slot(window uint32) uint32 {
	return (window<<8 | 0x20202000) * 0x9E3779B1 >> (32 - slotBits)
}

func newRuleSet(settings bool) *ruleSet {
	set := &ruleSet{groups: [][]rule{nil}}
	for _, r := range slices.Concat(tokenRules(), nameRules(settings), argumentRules(), privateKeyRules()) {
		group := &set.groupAt[slot(uint32(r.keyword[0])<<16|uint32(r.keyword[1])<<8|uint32(r.keyword[2]))]
		if *group == 0 {
			*group, set.groups = uint16(len(set.groups)), append(set.groups, nil) //nolint:gosec // There are fewer groups than slots.
		}
		set.groups[*group] = append(set.groups[*group], r)
	}
	return set
}

var (
	anyText = sync.OnceValue(func() *ruleSet { return newRuleSet(false) })
	// In a file of settings, a bare word is a literal and not a variable.
	settingsText = sync.OnceValue(func() *ruleSet { return newRuleSet(true) })
)

// rulesFor returns the rules for the file of this name or URI.
func rulesFor(file string) *ruleSet {
	if slices.Contains([]string{".yml", ".yaml", ".ini", ".cfg", ".cnf", ".conf", ".properties"}, strings.ToLower(path.Ext(file))) {
		return settingsText()
	}
	return anyText()
}

// next returns the first place from start on where a keyword may begin, and its rules.
func (set *ruleSet) next(text string, start int) (at int, rules []rule) {
	var window uint32
	for i := start; i < len(text); i++ {
		window = window<<8 | uint32(text[i])
		if group := set.groupAt[slot(window)]; group != 0 && i-2 >= start {
			return i - 2, set.groups[group]
		}
	}
	return -1, nil
}

func (set *ruleSet) find(text string) (found []span) {
	for at, rules := set.next(text, 0); at >= 0; at, rules = set.next(text, at+1) {
		resume := at
		for _, r := range rules {
			end := at + len(r.keyword)
			if end > len(text) || text[end-1]|0x20 != r.keyword[len(r.keyword)-1]|0x20 || !strings.EqualFold(text[at:end], r.keyword) {
				continue
			}
			if spans := r.find(text, at, end); len(spans) > 0 {
				found = append(found, spans...)
				if spans[0].start == at { // the keyword opens the secret, so nothing inside it matters
					resume = spans[0].end - 1
				}
			}
		}
		at = resume
	}
	return append(found, findLiterals(text)...)
}

// mask is [ruleSet.mask] for a text of any kind.
func mask(text string) string { return anyText().mask(text) }

// mask replaces the secrets in text. Every line break stays where it was.
func (set *ruleSet) mask(text string) string {
	found := set.find(text)
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(text))
	copied := 0
	for _, s := range found {
		if s.start >= copied {
			out.WriteString(text[copied:s.start])
			out.WriteString(redacted)
		}
		copied = max(copied, s.end)
	}
	out.WriteString(text[copied:])
	return out.String()
}
