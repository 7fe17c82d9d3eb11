package main

import "github.com/reasonix-ls/reasonix-ls/internal/workspace"

// lookAhead is how many new lines are searched for an old line's new form.
const lookAhead = 8

// stepsOf lists a file's changed lines from the top. Each step replaces, adds or
// deletes one whole line, and has the offsets of the old text.
func stepsOf(f changedFile) (steps []workspace.Change) {
	for _, hunk := range workspace.LineChanges(0, f.before, f.after) {
		at, old, next := hunk.Start, workspace.SplitLines(hunk.Old), workspace.SplitLines(hunk.New)
		step := func(old, next string) {
			if old != next {
				steps = append(steps, workspace.Change{Start: at, Old: old, New: next})
			}
			at += len(old)
		}
		for i, line := range old {
			partner := 0
			if len(old)-i != len(next) {
				partner = mostAlike(line, next[:min(len(next), lookAhead)])
			}
			if partner < 0 {
				step(line, "")
				continue
			}
			for _, added := range next[:partner] {
				step("", added)
			}
			step(line, next[partner])
			next = next[partner+1:]
		}
		for _, added := range next {
			step("", added)
		}
	}
	return steps
}

// mostAlike returns the index of the candidate that keeps the most of line at its
// two ends, if that is more than half of it, or else -1.
func mostAlike(line string, candidates []string) int {
	best, leastLost := -1, (len(line)+1)/2
	for i, candidate := range candidates {
		if lost := len(workspace.Change{Old: line, New: candidate}.Trim(len(line), len(line)).Old); lost < leastLost {
			best, leastLost = i, lost
		}
	}
	return best
}
