package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var errUnchanged = errors.New("the model left the text unchanged")

// changesFor returns the changes to a file when the model wants next, with LF
// endings, in place of what it was shown of segments. above is what it was shown before them.
func changesFor(file *workspace.Excerpt, above []string, segments []workspace.Segment, next string) ([]workspace.Change, error) {
	var original strings.Builder
	for _, seg := range segments {
		original.WriteString(seg.Original)
	}
	ending := file.LineEnding()
	if first := segments[0].Original; workspace.EndsLine(first) {
		ending = first[len(workspace.TrimEnding(first)):]
	}
	restored, err := restore(file, above, segments, workspace.SplitLines(workspace.WithEndings(next, ending)))
	if err != nil {
		return nil, err
	}
	return workspace.LineChanges(segments[0].Start, original.String(), restored), nil
}

// draft is a model's changes to a file, before their last checks.
type draft struct {
	file     *workspace.Excerpt
	changes  []workspace.Change
	warnings []string
	returned []workspace.Segment // those that the model wrote out again
	quoted   bool                // the model spelled out the text that it replaces

	instruction string // the user's, for a selection
	onlyComment bool   // the answer for a selection holds no code
}

// withoutNumbers removes read_file's line numbers from a model's text, and says so.
func (d *draft) withoutNumbers(text string) string {
	text, numbered := withoutNumbers(text, d.file.Shown)
	if numbered {
		d.warnings = append(d.warnings, "The text had read_file's line numbers, which were removed.")
	}
	return text
}

// withoutWrapper removes a code fence from around the whole text of a file of code, and says so.
func (d *draft) withoutWrapper(text string) string {
	if isProse(d.file.File) || strings.Contains(d.file.Shown, backticks) {
		return text
	}
	text, wrapped := unwrapped(text)
	if wrapped {
		d.warnings = append(d.warnings, "The text was in a code fence, which was removed.")
	}
	return text
}

// propose refuses a draft that does damage, and adds a warning for each doubt.
func (d *draft) propose(title string, known *seen.View) (*review.Proposal, error) {
	if len(d.changes) == 0 {
		return nil, errUnchanged
	}
	if err := checkMasks(d.file, d.changes); err != nil {
		return nil, err
	}
	if err := checkHomes(d.file, d.changes, d.returned); err != nil {
		return nil, err
	}
	if err := checkSeen(d.file, d.changes, known); err != nil {
		return nil, err
	}
	doubts, err := d.checkElision()
	if err != nil {
		return nil, err
	}
	p := review.Change(title, d.file.File, d.changes)
	p.Warnings = slices.Concat(d.warnings, doubts)
	p.CheckSyntax()
	return p, nil
}

// checkMasks refuses changes that add a guard's mask, unless the file really has
// that text already and no guard hides any of it.
func checkMasks(file *workspace.Excerpt, changes []workspace.Change) error {
	var before, after strings.Builder
	for _, c := range changes {
		before.WriteString(c.Old + "\n")
		after.WriteString(c.New + "\n")
	}
	for _, mask := range file.Masks.Added(before.String(), after.String()) {
		if file.Original != file.Shown || !strings.Contains(file.Original, mask) {
			return fmt.Errorf("it would write %q into %s, which is a guard's mask for hidden text; use a placeholder that the user can fill in", mask, file.Name)
		}
	}
	return nil
}
