package review

import (
	"cmp"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// ExpectRewrite counts what happens on disk to one of a turn's files, from now until
// done is called, as the turn's own change. It does not if the file's buffer
// differs from the disk now or changes meanwhile, since the text may be the user's.
func (s *Service) ExpectRewrite(turn *journal.Turn, u uri.URI) (done func()) {
	buffer := s.workspace.Document(u)
	disk, err := workspace.ReadDisk(u)
	if err != nil || buffer != nil && !buffer.SameLines(disk.Text) {
		return func() {}
	}
	return func() {
		after, err := workspace.ReadDisk(u)
		if err != nil || s.workspace.Document(u) != buffer || after.String() == disk.String() {
			return
		}
		for _, f := range filesOf(turn) {
			if f.last().URI == u {
				f.addRewrite(turn, cmp.Or(buffer, disk), after.Text)
			}
		}
	}
}

// addRewrite notes that a program, such as a formatter, turned the file's text into another.
func (f *fileSteps) addRewrite(turn *journal.Turn, before *workspace.Document, after workspace.Text) {
	last := f.last()
	if last.Change == ui.Deleted {
		return
	}
	step := &journal.Step{Change: ui.Changed, URI: last.URI, Name: last.Name}
	step.SetTexts(before.String(), after.String())
	if err := turn.Add(step); err == nil { // Otherwise an undo takes it for the user's.
		turn.Mark(journal.Made, step)
	}
}
