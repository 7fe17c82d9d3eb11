package workspace

import (
	"iter"
	"strings"
	"unicode"
)

// rewrittenWords yields each run of words of original that shown lacks, with what stands in its place.
func rewrittenWords(original, shown string) iter.Seq2[string, string] {
	return func(yield func(old, next string) bool) {
		if original == shown {
			return
		}
		before, after := SplitLines(original), SplitLines(shown)
		for _, lines := range rewrites(before, after) {
			old := splitWords(strings.Join(before[lines.Start:lines.End], ""))
			next := splitWords(strings.Join(after[lines.ReplStart:lines.ReplEnd], ""))
			for _, words := range rewrites(old, next) {
				if !yield(strings.Join(old[words.Start:words.End], ""), strings.Join(next[words.ReplStart:words.ReplEnd], "")) {
					return
				}
			}
		}
	}
}

// splitWords cuts text into words and single other characters.
func splitWords(text string) (items []string) {
	start, joins := 0, false
	for at, r := range text {
		if at > 0 && (!joins || !inWord(r)) {
			items, start = append(items, text[start:at]), at
		}
		joins = inWord(r)
	}
	return append(items, text[start:])
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
