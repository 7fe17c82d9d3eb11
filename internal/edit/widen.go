package edit

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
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
		encloses := i < selected.first && !isBlank(line) && len(indentOf(line)) < len(indentOf(lines[selected.first]))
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
				gain := likeness(line, answer[j-1], words, answerWords[j-1], inside)
				if gain < 0 && encloses && isRewordedHeader(line, answer[j-1]) {
					gain = gainAlike
				}
				paired := cell{row[j-1].score + gain, row[j-1].first}
				next[j] = better(better(next[j], next[j-1]), paired)
			}
		}
		row = next
		if end := row[len(answer)]; i+1 >= selected.end && end.score > bestScore {
			best, bestScore = stretch{min(end.first, selected.first), i + 1}, end.score
		}
	}
	if best.first < selected.first && startsOwnBlock(answer[0], lines[best.first], lines[selected.first]) {
		best.first = selected.first
	}
	// Closing brackets are the answer's own while it has opened them itself.
	for best.end > selected.end && strings.Trim(lines[best.end-1], " \t)]},;") == "" && openBrackets(answer) == openBrackets(lines[best.first:best.end-1]) {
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
	case slices.Equal(words, answerWords), len(words) > 1 && len(answerWords) <= 2*len(words) && isSubsequence(words, answerWords),
		len(words) > 2 && afterKeyword(bare) != "" && afterKeyword(bare) == afterKeyword(bareAnswer):
		return gainAlike
	}
	return -costRewritten
}

// startsOwnBlock reports whether an answer's first line opens a new block, which
// only ends as the one above the selection does. repeated is the first line that they share.
func startsOwnBlock(first, repeated, selected string) bool {
	depth := len(indentOf(repeated))
	return depth > len(indentOf(selected)) && depth > len(indentOf(first)) && likeness(repeated, first, wordsIn(repeated), wordsIn(first), false) < 0
}

// statementAtMargin matches a block's header that declares nothing: a keyword of control, or a call.
var statementAtMargin = lazy.Regexp(`^(?:(?:async +)?(?:if|for|foreach|while|with|switch|match|when|using)\b|[\w$.]+\()`)

// isRewordedHeader reports whether two lines open a block at the same depth, and differ little.
// Models move answers to the margin, so a statement there may be a new one inside the old.
func isRewordedHeader(line, answer string) bool {
	bare, bareAnswer := strings.TrimSpace(line), strings.TrimSpace(answer)
	opener := bare[len(bare)-1:]
	return strings.Contains("{:", opener) && strings.HasSuffix(bareAnswer, opener) && indentOf(line) == indentOf(answer) &&
		sharedEnds(bare, bareAnswer)*2 > len(bare) && !statementAtMargin().MatchString(answer)
}

// declaration matches a line such as `const n = 1`. The group is all but its first word.
var declaration = lazy.Regexp(`^\pL+ (\pL.*=.*)`)

func afterKeyword(line string) string {
	if match := declaration().FindStringSubmatch(line); match != nil {
		return match[1]
	}
	return ""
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

// gap matches what parts two pieces of an answer: blank lines, or an ellipsis by itself or as a comment.
var gap = lazy.Regexp(`\n(?:[ \t]*(?:(?:(?://|#|--|/\*)[ \t]*)(?:\.{3}|…).*|\.{3}|…)?\n)+`)

// inPlace indents an answer that starts above the selection and was moved to the
// margin, where its headers and closing brackets match nothing.
func inPlace(lines []string, selected stretch, answer string) string {
	if indentOf(answer) != "" {
		return answer
	}
	whole := covered(lines, selected, strings.Split(answer, "\n"))
	if whole.first == selected.first {
		return answer
	}
	return reindented(answer, strings.Join(lines[whole.first:whole.end], "\n"))
}

// widen returns the lines that an answer to a fix stands for, and their new text.
// A first paragraph that repeats a line far above, as an import does, goes there.
func widen(lines []string, selected stretch, answer string) (stretch, string) {
	whole := covered(lines, selected, strings.Split(answer, "\n"))
	pieces := gap().Split(strings.TrimLeft(answer, "\n"), 2)
	if len(pieces) < 2 || isBlank(pieces[1]) {
		return whole, answer
	}
	topLines, rest := strings.Split(pieces[0], "\n"), pieces[1]
	at := repeatedAbove(lines, whole.first, topLines)
	if at < 0 {
		return whole, answer
	}
	lower := covered(lines, selected, strings.Split(rest, "\n"))
	continuesTop := lower == selected && len(indentOf(rest)) < len(indentOf(lines[selected.first])) && !resembles(lines[selected.first:selected.end], rest)
	if lower.first <= at || continuesTop {
		return whole, answer
	}
	upper := covered(lines[:lower.first], stretch{at, at + 1}, topLines)
	return stretch{upper.first, lower.end}, strings.Join(slices.Concat(topLines, lines[upper.end:lower.first], []string{strings.TrimLeft(rest, "\n")}), "\n")
}

// resembles reports whether an answer has a line like one of those selected.
func resembles(selected []string, answer string) bool {
	written := nonBlank(strings.Split(answer, "\n"))
	return slices.ContainsFunc(selected, func(line string) bool {
		return slices.ContainsFunc(written, func(other string) bool { return likeness(line, other, nil, nil, true) > gainBracket })
	})
}

// repeatedAbove returns the first line before end that starts at the margin,
// occurs once and is among written, or -1.
func repeatedAbove(lines []string, end int, written []string) int {
	at := slices.IndexFunc(lines[:end], func(line string) bool {
		return indentOf(line) == "" && len(wordsIn(line)) > 0 && slices.Contains(written, line)
	})
	if at >= 0 && slices.Contains(lines[at+1:], lines[at]) {
		return -1
	}
	return at
}
