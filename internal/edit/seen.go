package edit

import (
	"fmt"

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
			readded[text]--
			if readded[text] < 0 && !knows(line) {
				return unseen(file, at)
			}
			at += len(line)
		}
	}
	return nil
}

func unseen(file *workspace.Excerpt, offset int) error {
	return fmt.Errorf("it would change line %d of %s, which the model was not shown as it is: a guard rewrote it, or it was never read",
		file.LineAt(offset)+1, file.Name)
}
