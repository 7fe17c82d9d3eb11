package edit

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// undressed takes off what a model put around an answer and the file shows to be no
// part of it: <code> tags, or the selection's own line numbers. It warns of each.
func (sel *selection) undressed(answer string) (_ string, warnings []string) {
	inner, opened := strings.CutPrefix(strings.TrimSpace(answer), "<code>")
	if inner, closed := strings.CutSuffix(inner, "</code>"); opened && closed && !strings.Contains(sel.Shown+inner, "</") && !strings.Contains(sel.Shown, "/>") {
		answer, warnings = inner, []string{"The answer was in <code> tags, which were removed."}
	}
	first := sel.LineAt(sel.start) + 1
	if bare, numbered := cutNumbers(answer, first); numbered && !numberedLine().MatchString(sel.Shown) {
		answer, warnings = bare, append(warnings, "The answer had line numbers, which were removed.")
	}
	return answer, warnings
}

var numberedLine = lazy.Regexp(`(?m)^[ \t]*(\d+) ?[:|](?: |$)`)

// cutNumbers removes prefixes such as "3: ", if every line has one and they count up from first.
func cutNumbers(answer string, first int) (string, bool) {
	for i, line := range strings.Split(strings.Trim(answer, "\n"), "\n") {
		if match := numberedLine().FindStringSubmatch(line); match == nil || match[1] != strconv.Itoa(first+i) {
			return answer, false
		}
	}
	return numberedLine().ReplaceAllString(answer, ""), true
}

// doubtfulStart matches the start of an answer that may be code or talk: a span in backticks
// or <code> tags, or three plain words and a colon with no deeper line straight after them.
var doubtfulStart = lazy.Regexp("^(?:`|<code>|[\\pL'’,]+(?: [\\pL'’,]+){2,}:\\n[^ \\t])")

// mayHoldTalk reports whether an answer that was taken whole may be more than its code.
func mayHoldTalk(answer, original string) bool {
	answer = strings.TrimSpace(answer)
	start := doubtfulStart().FindString(answer)
	first, _, _ := strings.Cut(start, "\n")
	hasFence := func(text string) bool { return len(fencesIn(strings.Split(text, "\n"))) > 0 }
	return hasFence(answer) && !hasFence(original) ||
		start != "" && !slices.ContainsFunc(trimmedLines(original), func(line string) bool { return strings.HasPrefix(line, first) })
}
