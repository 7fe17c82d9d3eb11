package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// revert returns text without the edits of one file, and with all else that was done to it.
func revert(edits []*journal.Step, text string) (_ string, err error) {
	for _, step := range slices.Backward(standing(edits, text)) {
		if text, err = revertStep(step, text); err != nil {
			return "", err
		}
	}
	return text, nil
}

// standing leaves out the last edits if text is the file as it was before them, as after the editor's own undo.
func standing(edits []*journal.Step, text string) []*journal.Step {
	now := workspace.NewText(text)
	for i, step := range slices.Backward(edits) {
		if before, after := step.Texts(); now.SameAsFile(workspace.NewText(after)) || now.SameAsFile(workspace.NewText(before)) {
			return edits[:i+1]
		}
	}
	return edits
}

func revertStep(step *journal.Step, text string) (string, error) {
	before, after := step.Texts()
	if text == after || text == before {
		return before, nil
	}
	if !utf8.ValidString(text) && utf8.ValidString(before) {
		return "", errors.New("its encoding is not UTF-8; open it in the editor, and undo there")
	}
	before, after = inStyleOf(text, before, after)
	now := workspace.NewText(text)
	switch {
	case now.SameLines(workspace.NewText(after)):
		return before, nil
	case now.SameLines(workspace.NewText(before)):
		return text, nil
	case step.Change == ui.Created:
		return "", errors.New("it was changed after the turn created it")
	}
	since, back := workspace.LineChanges(0, after, text), workspace.LineChanges(0, after, before)
	if step.State == journal.Sent && sizeOf(workspace.LineChanges(0, before, text)) < sizeOf(since) {
		return text, nil // It was never made.
	}
	// Some of it may be undone already, by hand or by an undo that was cut short.
	done := slices.DeleteFunc(slices.Clone(back), func(c workspace.Change) bool { return !slices.Contains(since, c) })
	if len(done) > 0 && !slices.ContainsFunc(done, func(c workspace.Change) bool { return strings.Contains(c.New, c.Old) }) {
		// A hunk that is still there has only moved, and a twin of its function has taken its place.
		changes, line := follow(back, &workspace.Document{Text: workspace.NewText(after)}, &workspace.Document{Text: now})
		if line == 0 {
			return now.With(changes).String(), nil
		}
	}
	base := workspace.NewText(after).With(done)
	back = workspace.LineChanges(0, base.String(), before)
	changes, line := follow(back, &workspace.Document{Text: base}, &workspace.Document{Text: now})
	if line > 0 { // The user's typing next to a hunk leaves no context to find it by.
		since = workspace.LineChanges(0, base.String(), text)
		for i, c := range since {
			since[i] = c.Trim(len(c.Old), len(c.Old))
		}
		untyped, typed := workspace.Typed(base, since)
		changes, line = follow(back, untyped, typed)
		line = cmp.Or(line, rehomed(back, changes, base, now)) // A diff may take one function for its twin.
	}
	if line > 0 {
		return "", fmt.Errorf("line %d has changed since the turn changed it", line)
	}
	return now.With(changes).String(), nil
}

func sizeOf(changes []workspace.Change) (size int) {
	for _, c := range changes {
		size += len(c.Old) + len(c.New)
	}
	return size
}

// inStyleOf gives a step's texts the line endings, the final newline and the byte
// order mark of text. An editor's text and the disk's differ in those.
func inStyleOf(text, before, after string) (string, string) {
	ending := workspace.NewText(text).LineEnding()
	restyle := strings.ContainsAny(text, "\r\n") && strings.ContainsAny(after, "\r\n") && workspace.NewText(after).LineEnding() != ending
	sameEnd := workspace.EndsLine(before) == workspace.EndsLine(after)
	adapt := func(s string) string {
		if restyle {
			s = workspace.WithEndings(s, ending)
		}
		if sameEnd && s != "" && text != "" && workspace.EndsLine(s) != workspace.EndsLine(text) {
			if workspace.EndsLine(s) {
				s = workspace.TrimEnding(s)
			} else {
				s += ending
			}
		}
		if marked := bom.Has(text); marked != bom.Has(after) {
			s = bom.Trim(s)
			if marked {
				s = bom.Mark + s
			}
		}
		return s
	}
	return adapt(before), adapt(after)
}
