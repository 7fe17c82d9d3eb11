package edit

import (
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func nonBlank(lines []string) []string { return slices.DeleteFunc(slices.Clone(lines), isBlank) }

func trimmedLines(text string) []string {
	lines := workspace.SplitLines(text)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// sharedEnds counts the bytes that a and b share at their start and at their end.
func sharedEnds(a, b string) int {
	head, tail, most := 0, 0, min(len(a), len(b))
	for head < most && a[head] == b[head] {
		head++
	}
	for tail < most-head && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head + tail
}
