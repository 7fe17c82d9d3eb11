package edit

import (
	"slices"
	"strings"
	"unicode"
)

// maxCells bounds the work of lining an answer up with its surroundings.
const maxCells = 1 << 20

// What lining up gains or loses for one line. Taking away a line outside the
// selection needs several repeated ones beyond it.
const (
	gainSame      = 3
	gainAlike     = 2
	gainBracket   = 1
	costRewritten = 2
	costRemoved   = 6
)

// stretch is the lines from first up to end.
type stretch struct{ first, end int }

// covered returns the lines that an answer stands for: those selected, and the
// ones around them that it repeats or mends.
func covered(lines []string, selected stretch, answer []string) stretch {
	answer = nonBlank(answer)
	if len(lines)*len(answer) > maxCells {
		return selected
	}
	type cell struct{ score, first int }
	better := func(a, b cell) cell {
		if b.score > a.score || b.score == a.score && b.first > a.first {
			return b
		}
		return a
	}
	answerWords := make([][]string, len(answer))
	for j, line := range answer {
		answerWords[j] = wordsIn(line)
	}
	row := make([]cell, len(answer)+1) // the best for the lines so far and each start of the answer
	best, bestScore := selected, 0
	for i, line := range lines {
		inside, words := selected.first <= i && i < selected.end, wordsIn(line)
		removal := costRemoved
		if inside || isBlank(line) {
			removal = 0
		}
		next := make([]cell, len(row))
		for j := range row {
			next[j] = cell{row[j].score - removal, row[j].first}
			if i < selected.first {
				next[j] = better(next[j], cell{0, i + 1})
			}
			if j > 0 {
				paired := cell{row[j-1].score + likeness(line, answer[j-1], words, answerWords[j-1], inside), row[j-1].first}
				next[j] = better(better(next[j], next[j-1]), paired)
			}
		}
		row = next
		if end := row[len(answer)]; i+1 >= selected.end && end.score > bestScore {
			best, bestScore = stretch{min(end.first, selected.first), i + 1}, end.score
		}
	}
	// Closing brackets are the answer's own while it has opened them itself.
	for best.end > selected.end && len(wordsIn(lines[best.end-1])) == 0 && openBrackets(answer) == openBrackets(lines[best.first:best.end-1]) {
		best.end--
	}
	return best
}

func likeness(line, answer string, words, answerWords []string, selected bool) int {
	bare, bareAnswer := strings.TrimSpace(line), strings.TrimSpace(answer)
	switch {
	case selected && bare == bareAnswer:
		return gainSame + 1
	case selected && sharedEnds(bare, bareAnswer)*2 > len(bare):
		return gainAlike + 1
	case selected:
		return gainBracket
	case len(words) == 0 && bare != "" && indentOf(line) == indentOf(answer) && strings.TrimRight(bare, ",;") == strings.TrimRight(bareAnswer, ",;"):
		return gainBracket + 1
	case len(words) == 0:
	case bare == bareAnswer:
		return gainSame
	case slices.Equal(words, answerWords), len(words) > 1 && len(answerWords) <= 2*len(words) && isSubsequence(words, answerWords):
		return gainAlike
	}
	return -costRewritten
}

func wordsIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isSubsequence(part, whole []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func openBrackets(lines []string) (open int) {
	for _, r := range strings.Join(lines, "") {
		if strings.ContainsRune("([{", r) {
			open++
		} else if strings.ContainsRune(")]}", r) {
			open--
		}
	}
	return open
}

// widen returns the lines that an answer to a fix stands for, and their new text.
// A first paragraph that repeats a line far above, as an import does, goes there.
func widen(lines []string, selected stretch, answer string) (stretch, string) {
	whole := covered(lines, selected, strings.Split(answer, "\n"))
	top, rest, parted := strings.Cut(strings.TrimLeft(answer, "\n"), "\n\n")
	if !parted || isBlank(rest) {
		return whole, answer
	}
	topLines := strings.Split(top, "\n")
	at := slices.IndexFunc(lines[:whole.first], func(line string) bool {
		return indentOf(line) == "" && len(wordsIn(line)) > 0 && slices.Contains(topLines, line)
	})
	if at < 0 || slices.Contains(lines[at+1:], lines[at]) {
		return whole, answer
	}
	lower := covered(lines, selected, strings.Split(rest, "\n"))
	if lower.first <= at {
		return whole, answer
	}
	upper := covered(lines[:lower.first], stretch{at, at + 1}, topLines)
	return stretch{upper.first, lower.end}, strings.Join(slices.Concat(topLines, lines[upper.end:lower.first], []string{strings.TrimLeft(rest, "\n")}), "\n")
}

// repeatsBothSides reports whether an answer has, word for word, a line from
// each side of the selection and most of those between.
func repeatsBothSides(lines []string, selected, wide stretch, answer string) bool {
	written := trimmedLines(answer)
	repeats := func(side []string) bool {
		kept := slices.DeleteFunc(nonBlank(side), func(line string) bool { return !slices.Contains(written, strings.TrimSpace(line)) })
		return len(wordsIn(strings.Join(kept, " "))) > 0 && 2*len(kept) >= len(nonBlank(side))
	}
	above, below := lines[wide.first:selected.first], lines[selected.end:wide.end]
	atEnd := wide.end == len(lines) && len(wordsIn(strings.Join(below, " "))) == 0 && len(nonBlank(above)) > 1
	return !isBlank(strings.Join(lines[selected.first:selected.end], "")) && repeats(above) && (repeats(below) || atEnd)
}
