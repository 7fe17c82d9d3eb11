package edit

import (
	"slices"
	"strings"
	"unicode"
)

// withoutEcho drops the text on both sides of the selection from an answer that
// repeats it, as when a model is asked for a word and gives the whole function.
func withoutEcho(answer, before, original, after string) string {
	body, first, last := strings.TrimSpace(answer), "", ""
	for at := len(before); at > 0; {
		at = strings.LastIndexByte(before[:at-1], '\n') + 1
		if echo := strings.TrimLeft(before[at:], " \t\n"); strings.HasPrefix(body, echo) {
			first = echo
		}
	}
	if !strings.ContainsFunc(first, unicode.IsLetter) || strings.HasPrefix(strings.TrimSpace(original), first) {
		return answer
	}
	body = body[len(first):]
	at := 0
	for line := range strings.Lines(after) {
		at += len(line)
		if echo := strings.TrimRight(after[:at], " \t\n"); strings.HasSuffix(body, echo) {
			last = echo
		}
	}
	// With nothing left of its line, a selection has only one side to repeat.
	tail, _, _ := strings.Cut(after, "\n")
	oneSided := !strings.HasSuffix(first, "\n") && strings.TrimSpace(tail) == "" || strings.TrimSpace(after) == ""
	body = strings.TrimSuffix(body, last)
	if last == "" && !oneSided || strings.TrimSpace(body) == "" {
		return answer
	}
	if strings.HasSuffix(first, "\n") && original == "" && !strings.HasSuffix(body, "\n") {
		body += "\n"
	}
	return body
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

// repeatsOneSide reports whether an answer runs on into the lines above or below
// the selection. A repeat may also be meant, so they must be exact, indentation
// included, and must not be all that the answer adds.
func repeatsOneSide(lines []string, selected, wide stretch, answer string) bool {
	written, own := nonBlank(strings.Split(answer, "\n")), nonBlank(lines[selected.first:selected.end])
	above, below := nonBlank(lines[wide.first:selected.first]), nonBlank(lines[selected.end:wide.end])
	whole := slices.Concat(above, own, below)
	if len(own) == 0 || len(written) <= len(above)+len(below) || slices.Equal(written, whole) || openBrackets(written) != openBrackets(whole) {
		return false
	}
	if len(above) > 0 && declaresTheSame(above[0], written[0]) { // No function is declared again inside itself.
		return slices.Equal(above[1:], written[1:len(above)]) && slices.Equal(below, written[len(written)-len(below):])
	}
	distinctive := func(line string) bool { return len(wordsIn(line)) > 0 && !slices.Contains(own, line) }
	repeated := slices.Concat(above, below)
	if len(repeated) == 1 && indentOf(repeated[0]) == indentOf(own[0]) { // One statement may well come twice.
		return false
	}
	return slices.Equal(above, written[:len(above)]) && slices.Equal(below, written[len(written)-len(below):]) && slices.ContainsFunc(repeated, distinctive)
}

// declaresTheSame reports whether two headers differ only after the function's name.
func declaresTheSame(line, answer string) bool {
	name := callee().FindString(line)
	return name != "" && strings.HasPrefix(answer, name) && isRewordedHeader(line, answer)
}
