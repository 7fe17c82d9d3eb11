package edit

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
)

// lineNumber matches what read_file puts in front of a line.
var lineNumber = lazy.Regexp(`(?m)^[ \t]*\d+→`)

// withoutNumbers removes line numbers that a model copied into text for a file.
// They are the file's own if it has such lines, unless one precedes a line of it.
func withoutNumbers(text, file string) (string, bool) {
	if !strings.Contains(text, "→") {
		return text, false
	}
	known := map[string]bool{}
	for _, line := range trimmedLines(file) {
		known[line] = line != ""
	}
	lines, numbered, copied := nonBlank(trimmedLines(text)), 0, false
	for _, line := range lines {
		if prefix := lineNumber().FindString(line); prefix != "" {
			numbered++
			copied = copied || !known[line] && known[strings.TrimSpace(line[len(prefix):])]
		}
	}
	// A model that changes one line into several may number only the first.
	opens := numbered > 0 && lineNumber().MatchString(lines[0])
	if copied || (opens || numbered*2 > len(lines)) && !lineNumber().MatchString(file) {
		return lineNumber().ReplaceAllString(text, ""), true
	}
	return text, false
}
