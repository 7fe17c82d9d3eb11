package review

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// unformat takes back what the editor changed as it saved a file that an undo had
// given its old text. It writes the disk, since any save would format it again.
func (s *Service) unformat(ctx context.Context, edits []*journal.Step, undo *Proposal) {
	old, _ := edits[0].Texts()
	_, turns := edits[len(edits)-1].Texts()
	want, saved := undo.applied.Proposed, undo.applied.Result
	if !undo.applied.Saved || saved == nil || saved.SameLines(want) || !want.SameLines(workspace.NewText(old)) {
		return
	}
	back := slices.DeleteFunc(workspace.LineChanges(0, saved.String(), want.String()), func(c workspace.Change) bool {
		return !strings.Contains(turns, c.Old) && lettersOf(c.Old) != lettersOf(c.New) // The user may have typed it meanwhile.
	})
	s.applying.Lock()
	defer s.applying.Unlock()
	disk, err := workspace.ReadDisk(saved.URI)
	if err != nil || len(back) == 0 || s.workspace.Compare(saved.URI) != workspace.Saved || !disk.SameLines(workspace.NewText(bom.Trim(saved.String()))) {
		return
	}
	text, _ := inStyleOf(disk.String(), saved.With(back).String(), saved.String())
	if replaceFile(saved.URI, text) == nil { // Otherwise the file is undone, and stays formatted.
		s.catchUp(ctx, saved.URI)
	}
}

// lettersOf is a text without the spaces and the punctuation that a formatter changes.
func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}
