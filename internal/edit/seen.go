package edit

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// checkSeen refuses changes that lose a line which the model has not seen.
func checkSeen(file *workspace.Excerpt, changes []workspace.Change, known *seen.View) error {
	knows, readded := known.Lines(file.File), map[string]int{}
	for _, c := range changes {
		for _, line := range workspace.SplitLines(c.New) {
			readded[workspace.TrimEnding(line)]++
		}
	}
	for _, c := range changes {
		at := c.Start
		for _, line := range workspace.SplitLines(c.Old) {
			text := workspace.TrimEnding(line)
			if readded[text]--; readded[text] < 0 && !knows(line) {
				return unseen(file, at)
			}
			at += len(line)
		}
	}
	return nil
}

// quotesSeenLines reports whether the model has seen every line of shown that old touches.
// Without it, an edit that only inserts could be aimed at a file by guessing.
func quotesSeenLines(file *workspace.File, shown, old string, known *seen.View) bool {
	knows, start, at := known.Lines(file), strings.Index(shown, old), 0
	for line := range strings.Lines(shown) {
		touched := at < start+len(old) && at+len(line) > start
		if at += len(line); touched && !knows(line) {
			return false
		}
	}
	return true
}
