package main

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/repeat"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	// maxChangedLines leaves out commits that a program made, one of which would outweigh all the rest.
	maxChangedLines = 300
	// otherFiles is how many files the server remembers beside the present one.
	otherFiles = 7
)

// score counts lines and offers. Changed lines are those replaced, added or deleted.
type score struct {
	changed, replaced    int
	offers               int
	right, rightReplaced int
}

// replay makes one commit's changes, file by file, starting with no recent edits.
func (s *score) replay(files []changedFile) {
	var steps [][]workspace.Change
	for _, f := range files {
		steps = append(steps, stepsOf(f))
	}
	if len(slices.Concat(steps...)) > maxChangedLines {
		return
	}
	u := user{score: s}
	for i, f := range files {
		u.edit(workspace.NewText(f.before), steps[i])
	}
}

// user makes a commit's changes, takes each right offer, and rejects each wrong one.
type user struct {
	*score
	finder  repeat.Finder
	clock   uint64
	earlier [][]recent.Edit // of each file before this one
}

func (u *user) edit(text workspace.Text, steps []workspace.Change) {
	var file recent.File
	elsewhere := slices.Concat(u.earlier[max(0, len(u.earlier)-otherFiles):]...)
	for next := 0; len(steps) > 0; {
		step := steps[next]
		steps = slices.Delete(steps, next, next+1)
		for i := next; i < len(steps); i++ {
			steps[i].Start += len(step.New) - len(step.Old)
		}
		before := text
		text = text.With([]workspace.Change{step})
		u.clock++
		file.Changed(before, text, []workspace.Change{step}, u.clock)
		file.Accepted(text) // Each line is an edit of its own.
		u.changed++
		u.replaced += replaces(step)

		offer, offered := u.finder.Find(repeat.Query{Text: text, Cursor: step.Start + len(workspace.TrimEnding(step.New)), Edits: file.Edits(text), Elsewhere: elsewhere, Rejected: file.Rejected()})
		next = 0
		if !offered {
			continue
		}
		u.offers++
		right := slices.IndexFunc(steps, func(step workspace.Change) bool { return sameResult(text, step, offer) })
		if right < 0 {
			file.Offer(offer)
			file.Reject()
			continue
		}
		next = right
		u.right++
		u.rightReplaced += replaces(steps[next])
	}
	u.earlier = append(u.earlier, file.Edits(text))
}

func replaces(step workspace.Change) int { return min(1, len(step.Old), len(step.New)) }

func sameResult(text workspace.Text, a, b workspace.Change) bool {
	return len(a.New)-len(a.Old) == len(b.New)-len(b.Old) &&
		text.With([]workspace.Change{a}).String() == text.With([]workspace.Change{b}).String()
}
