package review

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const undoTitle = "Undo"

var errTooLarge = errors.New("the change was too large to keep")

// Undo takes back a turn's remaining changes, file by file. With save, it saves as an
// accepted change does. Each part finds out whether it is done already, so an
// undo that was cut short can be run again.
func (s *Service) Undo(ctx context.Context, turn *journal.Turn, save bool) ui.Undone {
	ctx = context.WithoutCancel(ctx)
	for _, f := range filesOf(turn) {
		if last := f.last(); last.Change == ui.Moved && exists(last.From) && !exists(last.URI) {
			turn.Mark(journal.Void, last)
		}
	}
	steps, files, fileOf := turn.Steps(), filesOf(turn), map[*journal.Step]*fileSteps{}
	for _, f := range files {
		f.kept = s.checkUndo(ctx, f)
		for _, step := range f.steps {
			fileOf[step] = f
		}
	}
	// Names are put back in the reverse of their order, since one file may have taken another's.
	for _, step := range slices.Backward(steps) {
		if f := fileOf[step]; f.kept == nil && step.Change != ui.Changed {
			f.kept = s.undoName(ctx, turn, f, step)
		}
	}
	var edited []*Proposal
	editsOf := map[*Proposal][]*journal.Step{}
	for _, f := range files {
		if f.kept == nil && !f.created() && len(f.edits()) > 0 {
			var p *Proposal
			p, f.kept = s.undoText(ctx, f)
			if f.kept == nil {
				edited, editsOf[p] = append(edited, p), f.edits()
				turn.Mark(journal.Void, f.edits()...)
			}
		}
	}
	if save {
		s.SaveApplied(ctx, edited)
		for _, p := range edited {
			s.unformat(ctx, editsOf[p], p)
		}
	}
	for _, step := range slices.Backward(steps) {
		if fileOf[step].kept == nil {
			removeNewFolders(step)
		}
	}
	return s.report(turn, files, edited)
}

func (s *Service) report(turn *journal.Turn, files []*fileSteps, edited []*Proposal) ui.Undone {
	undone := ui.Undone{TurnID: turn.TurnID, CommandRan: turn.Ran}
	for _, f := range files {
		u, name := f.origin()
		switch last := f.last(); {
		case f.kept != nil:
			undone.Kept = append(undone.Kept, ui.KeptFile{URI: last.URI, Name: last.Name, Why: reasonOf(f.kept)})
		case !slices.ContainsFunc(undone.Restored, func(other ui.FileChange) bool { return other.URI == u }):
			undone.Restored = append(undone.Restored, ui.FileChange{URI: u, Name: name})
		}
		if errors.Is(f.kept, errTooLarge) { // No later try could succeed.
			turn.Mark(journal.Void, f.steps...)
		}
		if f.kept == nil && f.created() && !exists(u) && !s.CanSave() && s.workspace.Document(u) != nil {
			undone.StillOpen = append(undone.StillOpen, name)
		}
	}
	for _, p := range edited {
		if p.applied.Result != nil && !p.applied.Saved {
			undone.Unsaved = append(undone.Unsaved, p.File.Name)
		}
	}
	return undone
}

func reasonOf(err error) string {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Reason
	}
	return err.Error()
}

// checkUndo finds, before anything is done to a file, why its text could not be put back.
func (s *Service) checkUndo(ctx context.Context, f *fileSteps) error {
	switch {
	case f.tooLarge():
		return errTooLarge
	case f.last().Change == ui.Deleted || len(f.edits()) == 0:
		return nil
	}
	_, _, err := s.reverted(ctx, f, f.last().URI)
	if f.created() && errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// reverted returns a file as the user sees it, and its text without the turn's edits.
func (s *Service) reverted(ctx context.Context, f *fileSteps, u uri.URI) (*workspace.Document, string, error) {
	doc, err := s.workspace.LoadBuffer(ctx, u)
	if err == nil && (doc == nil || s.workspace.IsBehind(doc.URI)) {
		doc, err = workspace.ReadDisk(u)
	}
	if err != nil {
		return nil, "", err
	}
	text, err := revert(f.edits(), doc.String())
	return doc, text, err
}

// undoName takes back a creation, a move or a deletion.
func (s *Service) undoName(ctx context.Context, turn *journal.Turn, f *fileSteps, step *journal.Step) (err error) {
	s.applying.Lock()
	defer s.applying.Unlock()
	done := []*journal.Step{step}
	switch step.Change {
	case ui.Deleted:
		err = s.restore(ctx, step)
	case ui.Moved:
		from := s.load(ctx, step.URI)
		if err = s.checkMove(from, step.From, step.Name, step.FromName); err == nil {
			err = s.rename(ctx, undoTitle, from, step.From)
		}
	case ui.Created:
		done, err = f.steps, s.uncreate(ctx, f, step.URI)
	}
	if err == nil {
		turn.Mark(journal.Void, done...)
	}
	return err
}

// restore writes a deleted file's own bytes, which an editor could not promise.
func (s *Service) restore(ctx context.Context, step *journal.Step) error {
	path := workspace.PathOf(step.URI)
	if exists(step.URI) {
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, step.Before) {
			return errors.New("another file has its name now")
		}
		return nil
	}
	if err := createFile(step.URI, step.Before, step.Mode); err != nil {
		return err
	}
	s.catchUp(ctx, step.URI)
	return os.Chmod(path, step.Mode) // whatever the umask
}

// uncreate deletes a file that holds nothing but what the turn wrote.
func (s *Service) uncreate(ctx context.Context, f *fileSteps, u uri.URI) error {
	doc, _, err := s.reverted(ctx, f, u)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !exists(u) {
		s.workspace.MarkGone(doc.URI)
		return nil
	}
	if disk, err := workspace.ReadDisk(u); err == nil && s.workspace.Compare(doc.URI) == workspace.Unsaved {
		if _, err := revert(f.edits(), disk.String()); err != nil && !f.wrote(disk.Text) {
			return err
		}
		if s.CanSave() { // Neovim deletes no file with unsaved text.
			s.Save(ctx, nil, []uri.URI{doc.URI})
		}
	}
	return s.remove(ctx, undoTitle, s.entryOf(u))
}

// wrote reports whether text is one that the turn gave the file.
func (f *fileSteps) wrote(text workspace.Text) bool {
	return slices.ContainsFunc(f.edits(), func(step *journal.Step) bool {
		_, after := step.Texts()
		return text.SameLines(workspace.NewText(after))
	})
}

// undoText puts back the text of a file that has its old name.
func (s *Service) undoText(ctx context.Context, f *fileSteps) (*Proposal, error) {
	u, name := f.origin()
	doc, text, err := s.reverted(ctx, f, u)
	if err != nil {
		return nil, err
	}
	changes := workspace.LineChanges(0, doc.String(), text)
	if s.editor == nil && doc.With(changes).String() != text { // Line endings differ too, which no edit in an editor changes.
		changes = []workspace.Change{{Old: doc.String(), New: text}}
	}
	p := Change(undoTitle, &workspace.File{Document: doc, Name: name}, changes)
	p.set.fromChat = true
	unsaved := s.workspace.Compare(doc.URI) == workspace.Unsaved
	if unsaved && f.undoesOnDiskTo(u, text) { // All that is unsaved is a part of this undo, made in the editor.
		s.workspace.MarkOurs(doc.URI, doc.Text)
	}
	if _, err = s.Apply(ctx, p); unsaved && p.applied.Result == nil {
		p.applied.Result = doc // It needed no edit, but has yet to be saved.
	}
	return p, err
}

// undoesOnDiskTo reports whether the file on disk, without the turn's edits, would be text.
func (f *fileSteps) undoesOnDiskTo(u uri.URI, text string) bool {
	disk, err := workspace.ReadDisk(u)
	if err != nil {
		return false
	}
	undone, err := revert(f.edits(), disk.String())
	return err == nil && workspace.NewText(text).SameAsFile(workspace.NewText(undone))
}
