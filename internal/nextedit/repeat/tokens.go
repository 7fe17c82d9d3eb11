package repeat

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func inWord(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func isSpace(r rune) bool { return r == ' ' || r == '\t' }

func inOperator(r rune) bool { return strings.ContainsRune("=<>!+-&|", r) }

// joined reports whether two characters in a row belong to one token: a word, an
// operator, a run of spaces or a line ending. Any other character is a token by itself.
func joined(a, b rune) bool {
	return inWord(a) && inWord(b) || isSpace(a) && isSpace(b) || inOperator(a) && inOperator(b) || a == '\r' && b == '\n'
}

// insideToken reports whether an offset in text splits a token or a character.
func insideToken(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	if isLower(text[at-1]) && isLower(text[at]) { // the usual case, and several times as fast
		return true
	}
	a, _ := utf8.DecodeLastRuneInString(text[:at])
	b, _ := utf8.DecodeRuneInString(text[at:])
	return !utf8.RuneStart(text[at]) || joined(a, b)
}

func tokens(text string) (list []string) {
	start, last := 0, rune(0)
	for at, r := range text {
		if at > 0 && !joined(last, r) {
			list, start = append(list, text[start:at]), at
		}
		last = r
	}
	return append(list, text[start:])
}

func hasWord(text string) bool { return strings.ContainsFunc(text, inWord) }

// sharedStart is the length of the whole tokens that a and b both start with.
func sharedStart(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for insideToken(a, n) || insideToken(b, n) {
		n--
	}
	return n
}

// sharedEnd is the length of the whole tokens that a and b both end with.
func sharedEnd(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for insideToken(a, len(a)-n) || insideToken(b, len(b)-n) {
		n--
	}
	return n
}

// Narrow drops the whole tokens that the two sides of c share at their ends.
func Narrow(c workspace.Change) workspace.Change {
	head := sharedStart(c.Old, c.New)
	old, next := c.Old[head:], c.New[head:]
	tail := sharedEnd(old, next)
	return workspace.Change{Start: c.Start + head, Old: strings.Clone(old[:len(old)-tail]), New: strings.Clone(next[:len(next)-tail])}
}
