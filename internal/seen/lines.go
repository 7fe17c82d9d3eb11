package seen

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPrefixBytes is how far into a line the end of a path and a line number is looked for.
const maxPrefixBytes = 1024

// lineNumber matches the end of what read_file and grep put in front of a line.
var lineNumber = lazy.Regexp(`^ *\d+→|:\d+:|-\d+-`)

// lines is a set of lines, without their endings.
type lines map[string]bool

func bare(line string) string { return bom.Trim(workspace.TrimEnding(line)) }

func blank(text string) bool { return strings.TrimSpace(bare(text)) == "" }

func (set lines) add(text string) {
	for _, line := range workspace.SplitLines(text) {
		set[bare(line)] = true
	}
}

// has reports whether every line of text is blank or in the set.
func (set lines) has(text string) bool {
	for _, line := range workspace.SplitLines(text) {
		if !set[bare(line)] && !blank(line) {
			return false
		}
	}
	return true
}

// linesOf returns the lines in messages, those of the model's own writes included.
func linesOf(messages []extension.Message) lines {
	set := lines{}
	for _, m := range messages {
		for _, line := range workspace.SplitLines(m.Content) {
			set[bare(line)] = true
			// A path may hold what looks like a line number, so each is tried.
			for _, number := range lineNumber().FindAllStringIndex(line[:min(len(line), maxPrefixBytes)], 4) {
				set[bare(line[number[1]:])] = true
			}
		}
		for _, call := range m.ToolCalls {
			var written struct {
				Content string `json:"content"`
				New     string `json:"new_string"`
			}
			_ = jsonx.Unmarshal([]byte(call.Arguments), &written)
			set.add(written.Content + "\n" + written.New)
		}
	}
	return set
}

// find returns the ranges of an excerpt that a message holds, which may have cut
// or masked some. There are none if it holds less than half, and so is about
// something else.
func (set lines) find(excerpt *workspace.Excerpt, message string) (ranges []Range) {
	line, balance := excerpt.Span.First, 0
	for _, segment := range excerpt.Segments() {
		first := line
		line += len(workspace.SplitLines(segment.Original))
		if !set.has(segment.Shown) {
			balance -= len(segment.Shown)
			continue
		}
		balance += len(segment.Shown)
		if n := len(ranges); n > 0 && ranges[n-1].End == first {
			ranges[n-1].End = line
		} else {
			ranges = append(ranges, Range{First: first, End: line, Message: message})
		}
	}
	if balance < 0 {
		return nil
	}
	return ranges
}
