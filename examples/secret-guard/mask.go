package main

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// redacted stands in for a secret. No rule matches it, so masking twice is safe.
const redacted = "[REDACTED]"

// span is the place of a secret in a text. It never holds a line break.
type span struct{ start, end int }

// A rule looks for secrets around each place where its keyword occurs.
type rule struct {
	keyword string // at least three bytes; matched in any case
	find    func(text string, start, end int) []span
}

// ruleIndex finds rules by the first three bytes of their keywords, so a text is
// read once, and nothing costly runs where no keyword is.
type ruleIndex struct {
	used  [1 << slotBits]bool
	rules map[uint32][]rule
}

const slotBits = 14

// slot hashes the three low bytes of window, ignoring the case of letters.
func slot(window uint32) uint32 {
	return (window<<8 | 0x20202000) * 0x9E3779B1 >> (32 - slotBits)
}

var index = sync.OnceValue(func() *ruleIndex {
	ix := &ruleIndex{rules: map[uint32][]rule{}}
	for _, r := range slices.Concat(tokenRules(), assignmentRules(), privateKeyRules()) {
		s := slot(uint32(r.keyword[0])<<16 | uint32(r.keyword[1])<<8 | uint32(r.keyword[2]))
		ix.used[s], ix.rules[s] = true, append(ix.rules[s], r)
	}
	return ix
})

// next returns the first place from start on where a keyword may begin, and its slot.
func (ix *ruleIndex) next(text string, start int) (at int, s uint32) {
	var window uint32
	for i := start; i < len(text); i++ {
		window = window<<8 | uint32(text[i])
		if s := slot(window); ix.used[s] && i-2 >= start {
			return i - 2, s
		}
	}
	return -1, 0
}

func findSecrets(text string) (found []span) {
	ix := index()
	for at, s := ix.next(text, 0); at >= 0; at, s = ix.next(text, at+1) {
		resume := at
		for _, r := range ix.rules[s] {
			end := at + len(r.keyword)
			if end > len(text) || !strings.EqualFold(text[at:end], r.keyword) {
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
	return found
}

// mask replaces the secrets in text. Every line break stays where it was.
func mask(text string) string {
	found := findSecrets(text)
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

func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
func isLower(b byte) bool  { return 'a' <= b && b <= 'z' }
func isLetter(b byte) bool { return isLower(b | 0x20) }
func isAlnum(b byte) bool  { return isLetter(b) || isDigit(b) }
func isWord(b byte) bool   { return isAlnum(b) || b == '_' }
func isBlank(b byte) bool  { return b == ' ' || b == '\t' }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// skip returns the first place from at on whose byte is not in class.
func skip(text string, at int, class func(byte) bool) int {
	for at < len(text) && class(text[at]) {
		at++
	}
	return at
}
