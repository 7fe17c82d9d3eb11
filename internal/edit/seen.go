package edit

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// checkSeen refuses changes that lose a line which the request did not hold.
func checkSeen(file *workspace.Excerpt, changes []workspace.Change, sent extension.Request) error {
	seen, readded := linesOf(sent), map[string]int{}
	for _, c := range changes {
		for _, line := range workspace.SplitLines(c.New) {
			readded[workspace.TrimEnding(line)]++
		}
	}
	for _, c := range changes {
		at := c.Start
		for _, line := range workspace.SplitLines(c.Old) {
			text := workspace.TrimEnding(line)
			if readded[text]--; readded[text] < 0 && !seen[text] && strings.TrimSpace(text) != "" {
				return unseen(file, at)
			}
			at += len(line)
		}
	}
	return nil
}

// numbered matches what read_file and grep put in front of a line.
var numbered = pattern(`^ *\d+→|^[^:]+:\d+:`)

// linesOf is the set of lines in a request, the model's own tool calls included.
func linesOf(request extension.Request) map[string]bool {
	seen := map[string]bool{}
	add := func(text string) {
		for _, line := range workspace.SplitLines(text) {
			line = workspace.TrimEnding(line)
			seen[line], seen[line[len(numbered().FindString(line)):]] = true, true
		}
	}
	for _, message := range request.Messages {
		add(message.Content)
		for _, call := range message.ToolCalls {
			var written struct {
				Content string `json:"content"`
				New     string `json:"new_string"`
			}
			_ = jsonx.Unmarshal([]byte(call.Arguments), &written)
			add(written.Content + "\n" + written.New)
		}
	}
	return seen
}
