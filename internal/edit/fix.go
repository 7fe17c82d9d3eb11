package edit

import (
	"slices"
	"strings"
)

// fixed is [widen] for the answer to a fix, which may change only lines above the selection.
// file is the whole text, of which lines may be only a part.
func fixed(file string, lines []string, selected stretch, answer string) (stretch, string) {
	written, respelt := nonBlank(strings.Split(answer, "\n")), slices.Clone(lines)
	if at := misspeltAbove(file, lines, selected, written[0]); at >= 0 && goesOnFrom(at, lines, selected, written) {
		if len(written) == 1 && !resembles(lines[selected.first:selected.end], answer) {
			return stretch{at, at + 1}, answer
		}
		respelt[at] = indentOf(lines[at]) + strings.TrimSpace(written[0]) // So the answer lines up with it.
	}
	wide, text := widen(respelt, selected, answer)
	return aboveOnly(lines, selected, wide, text)
}

// misspeltAbove returns the line above the selection that corrected respells, or -1.
// The new word is one that the selection uses, and the file has the old one only there.
func misspeltAbove(file string, lines []string, selected stretch, corrected string) int {
	used := wordsIn(strings.Join(lines[selected.first:selected.end], " "))
	right := wordsIn(corrected)
	for at, line := range slices.Backward(lines[:selected.first]) {
		wrong := wordsIn(line)
		if len(wrong) != len(right) {
			continue
		}
		for i, word := range wrong {
			if isTypo(word, right[i]) && slices.Contains(used, right[i]) && slices.Equal(wrong[:i], right[:i]) && slices.Equal(wrong[i+1:], right[i+1:]) &&
				occursOnce(word, wordsIn(file)) {
				return at
			}
		}
	}
	return -1
}

func occursOnce(word string, words []string) bool {
	at := slices.Index(words, word)
	return at >= 0 && !slices.Contains(words[at+1:], word)
}

// goesOnFrom reports whether an answer's second line, if it has one, is what follows the
// line at. Otherwise the answer declares something new that has a similar name.
func goesOnFrom(at int, lines []string, selected stretch, written []string) bool {
	between := nonBlank(lines[at+1 : selected.first])
	return len(written) == 1 || len(between) == 0 || strings.TrimSpace(between[0]) == strings.TrimSpace(written[1])
}

// isTypo reports whether two words differ by one letter more, or by two that changed
// places. Another letter in the same place is often meant, as in minX and minY.
func isTypo(a, b string) bool {
	const shortest = 4
	longer, shared := max(len(a), len(b)), sharedEnds(a, b)
	if longer < shortest || strings.ContainsAny(a+b, "0123456789") {
		return false
	}
	if len(a) != len(b) {
		return shared == longer-1
	}
	return shared == longer-2 && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

// aboveOnly corrects [widen] for a fix that gives only lines above the selection,
// such as the imports or the line that lacks a comma. The selection then stays.
func aboveOnly(lines []string, selected, wide stretch, answer string) (stretch, string) {
	written := nonBlank(strings.Split(answer, "\n"))
	above := nonBlank(lines[:selected.first])
	if resembles(lines[selected.first:selected.end], answer) || len(above) == 0 || wide.end > selected.end {
		return wide, answer
	}
	nearest := strings.TrimSpace(above[len(above)-1])
	endsAbove := wide.first < selected.first && slices.Equal(wordsIn(written[len(written)-1]), wordsIn(nearest))
	at := repeatedAbove(lines, selected.first, written)
	switch {
	case endsAbove && !slices.Equal(written, nonBlank(lines[wide.first:selected.first])):
		return stretch{wide.first, selected.first}, answer
	case at >= 0 && len(written) > 1 && !slices.Contains(trimmedLines(answer), nearest):
		return covered(lines[:selected.first], stretch{at, at + 1}, written), answer
	}
	return wide, answer
}
