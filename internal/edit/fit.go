package edit

import (
	"slices"
	"strings"
)

// fit gives an answer the blank edges of the text that it replaces and, unless
// that is all it changes, its indentation. head and tail are the rest of its lines.
func fit(answer, head, original, tail string) string {
	if isBlank(answer) {
		return ""
	}
	if strings.TrimSpace(original) == "" {
		return inserted(answer, head, original, tail)
	}
	lead, body, trail := edges(original)
	_, answer, _ = edges(answer)
	if strings.TrimSpace(head) != "" && lead == "" {
		return indentOf(body) + strings.TrimLeft(answer, " \t") + trail
	}
	if lead != "" {
		head = ""
	}
	if !slices.Equal(nonBlank(trimmedLines(answer)), nonBlank(trimmedLines(original))) {
		answer = reindented(answer, head+body)
	}
	return lead + strings.TrimPrefix(answer, head) + trail
}

// inserted fits an answer that replaces only white space, or nothing. Whole
// lines put ahead of a line don't run into it.
func inserted(answer, head, original, tail string) string {
	ended, newlines := strings.HasSuffix(answer, "\n"), original[len(strings.TrimRight(original, "\n")):]
	answer = strings.TrimRight(strings.TrimLeft(answer, "\n"), " \t\n")
	if strings.TrimSpace(head) != "" {
		return answer + newlines
	}
	answer = strings.TrimPrefix(shift(answer, head, head), head)
	if ended && newlines == "" && (strings.TrimSpace(tail) != "" || head+tail == "") {
		return answer + "\n" + head
	}
	return answer + newlines
}

// edges splits off the blank lines at the start and the white space at the end.
func edges(text string) (lead, body, trail string) {
	body = strings.TrimRight(text, " \t\n")
	first := len(body) - len(strings.TrimLeft(body, " \t\n"))
	first = strings.LastIndexByte(body[:first], '\n') + 1
	return body[:first], body[first:], text[len(body):]
}

// shift indents an answer whose first line lacks the indentation want.
func shift(answer, want, rest string) string {
	if indentOf(answer) != "" {
		return answer
	}
	return indented(answer, want, rest)
}

// indented puts first before the first line, and rest before each other that has text.
func indented(answer, first, rest string) string {
	lines := strings.Split(answer, "\n")
	for i, line := range lines {
		if i == 0 {
			lines[i] = first + line
		} else if strings.TrimSpace(line) != "" {
			lines[i] = rest + line
		}
	}
	return strings.Join(lines, "\n")
}

// reindented undoes what models do to indentation: spaces for tabs, a block
// moved to the margin, or only its first line moved there.
func reindented(answer, original string) string {
	old := nonBlank(strings.Split(original, "\n"))
	answer = inStyleOf(answer, old)
	lines := nonBlank(strings.Split(answer, "\n"))
	want, base := indentOf(old[0]), indentOf(old[0])
	for _, line := range old {
		for !strings.HasPrefix(line, base) {
			base = base[:len(base)-1]
		}
	}
	// A selection may start deeper than it goes on, and then so does its copy at the margin.
	startsDeeper := base+indentOf(answer) == want && slices.ContainsFunc(lines, func(line string) bool { return indentOf(line) == "" })
	switch {
	case want == "" || indentOf(answer) != "" && !startsDeeper:
		return answer
	case atMargin(lines, old, base):
		return indented(answer, base, base)
	case base != "" || strings.TrimSpace(old[0]) != "" && !slices.Contains(old, lines[0]):
		return shift(answer, want, "")
	}
	return answer
}

// atMargin reports whether the lines after the first have lost base too.
func atMargin(lines, old []string, base string) bool {
	if base == "" || len(lines) == 1 {
		return false
	}
	kept, moved := 0, 0
	for _, line := range lines[1:] {
		switch {
		case !strings.HasPrefix(line, base):
			return true
		case slices.Contains(old, line):
			kept++
		case slices.Contains(old, base+line):
			moved++
		}
	}
	depth := len(indentOf(old[0]))
	if kept == moved {
		return lacksBody(lines, depth)
	}
	// The lines in a new block are one level deeper, and so look as if they were kept.
	return moved > kept || lacksBody(lines, depth) && isCode(lines[0], false) && !lacksBody(old, depth)
}

// lacksBody reports whether the first line opens a block, and the second is no deeper than depth.
func lacksBody(lines []string, depth int) bool {
	opener := strings.TrimSpace(lines[0])
	return len(lines) > 1 && strings.ContainsAny(opener[len(opener)-1:], ":{([") && len(indentOf(lines[1])) <= depth
}

// inStyleOf converts an answer that indents only with spaces where the original
// indents only with tabs, and the other way round.
func inStyleOf(answer string, old []string) string {
	lines := strings.Split(answer, "\n")
	from, to := unitOf(lines), unitOf(old)
	if from == "" || to == "" || from[0] == to[0] {
		return answer
	}
	for i, line := range lines {
		indent := indentOf(line)
		lines[i] = strings.ReplaceAll(indent, from, to) + line[len(indent):]
	}
	return strings.Join(lines, "\n")
}

// unitOf is one level of indentation: a tab, some spaces, or "" if the lines
// have none or mix the two.
func unitOf(lines []string) string {
	tabs, width := false, 0
	for _, line := range nonBlank(lines) {
		indent := indentOf(line)
		if strings.HasPrefix(indent, "\t") {
			tabs = true
			continue
		}
		if strings.HasPrefix(line[len(indent):], "*") { // the inside of a block comment
			continue
		}
		for n := len(indent); n > 0; {
			width, n = n, width%n
		}
	}
	switch {
	case tabs && width == 0:
		return "\t"
	case tabs || width < 2:
		return ""
	case width%4 == 0:
		return "    "
	}
	return strings.Repeat(" ", width)
}
