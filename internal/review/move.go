package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Editors overwrite files and drop unsaved text when they move and delete, and
// say that they succeeded when they did nothing. So each operation here is
// checked first, and verified on disk afterwards.

func unsavedText(name string) error {
	return &Refusal{name + " has unsaved text, which the user must save or discard first"}
}

// move makes the move of a proposal, but not its hunks.
func (s *Service) move(ctx context.Context, p *Proposal) error {
	from := s.load(ctx, p.entry)
	if len(p.hunks) > 0 { // The file stays where it is, if its hunks no longer fit.
		if _, _, err := s.fitToEditor(ctx, Change(p.Title, p.From, nil), changesOf(p.hunks)); err != nil {
			return err
		}
	}
	step := &journal.Step{Change: ui.Moved, URI: p.File.URI, Name: p.File.Name, From: from, FromName: p.From.Name, NewFolder: missingFolder(p.File.URI)}
	if err := s.checkMove(from, step.URI, step.FromName, step.Name); err != nil {
		return err
	}
	if err := p.set.journal.Add(step); err != nil {
		return err
	}
	err := s.rename(ctx, p.Title, from, step.URI)
	p.set.journal.Mark(stateAfter(err), step)
	if err != nil {
		return err
	}
	p.moved, p.applied.Made, p.applied.Saved = true, true, true
	return nil
}

// stateAfter is the journal's state for a move or a deletion. An editor that has not answered may yet make it.
func stateAfter(err error) journal.State {
	switch {
	case err == nil:
		return journal.Made
	case unanswered(err):
		return journal.Sent
	}
	return journal.Void
}

// load brings any unsaved text of a file to light, and returns [Service.entryOf] it.
// A file that the editor can't load may still be moved or deleted.
func (s *Service) load(ctx context.Context, u uri.URI) uri.URI {
	_, _ = s.workspace.LoadBuffer(ctx, u)
	return s.entryOf(u)
}

// entryOf returns the URI by which to move or delete a file: its buffer's, unless that is a link's.
func (s *Service) entryOf(u uri.URI) uri.URI {
	if buffer := s.bufferURI(u); !realpath.IsLink(workspace.PathOf(buffer)) {
		return buffer
	}
	return u
}

// bufferURI returns the name under which a file is open, or else u.
func (s *Service) bufferURI(u uri.URI) uri.URI {
	if doc := s.workspace.BufferOf(u); doc != nil {
		return doc.URI
	}
	return u
}

func (s *Service) checkMove(from, to uri.URI, fromName, toName string) error {
	switch buffer := s.bufferURI(from); {
	case !isPlainFile(from):
		return &Refusal{fromName + " is no longer there"}
	case occupied(s.workspace, to):
		return &Refusal{toName + " already exists"}
	case s.workspace.HoldsUserText(buffer): // Neovim's own move would save it unasked.
		return unsavedText(fromName)
	case buffer != from && s.workspace.HoldsUnsaved(buffer): // A link's buffer may not follow the file.
		return unsavedText(fromName)
	case s.workspace.IsBehind(buffer): // The editor would carry its old text to the new name.
		return &Refusal{fmt.Sprintf("%s: %v", fromName, workspace.ErrBehind)}
	}
	return nil
}

func isPlainFile(u uri.URI) bool {
	info, err := os.Lstat(workspace.PathOf(u))
	return err == nil && info.Mode().IsRegular()
}

// occupied reports whether a name is a file's, or a buffer's that is more than what is left of a file.
func occupied(w *workspace.Workspace, u uri.URI) bool {
	doc := w.BufferOf(u)
	return exists(u) || doc != nil && (!w.IsBehind(doc.URI) || w.HoldsUnsaved(doc.URI))
}

// byEditor reports whether the editor should move or delete a file. One that may
// have buffers which it has not told of is left out of it, and so keeps them.
func (s *Service) byEditor(u uri.URI) bool {
	return s.editor != nil && (s.workspace.Features.Files != nil || s.workspace.Document(u) != nil)
}

func (s *Service) rename(ctx context.Context, label string, from, to uri.URI) (err error) {
	ctx = context.WithoutCancel(ctx)
	doc, unsaved := s.workspace.Document(from), s.workspace.Compare(from) == workspace.Unsaved
	buffer := s.bufferURI(from)
	err = ErrNoOperation
	if s.byEditor(from) {
		err = s.editor.Move(ctx, label, from, to)
	}
	if errors.Is(err, ErrNoOperation) && !unsaved {
		err = moveFile(from, to)
	}
	if exists(from) || !exists(to) {
		return cmp.Or(err, fmt.Errorf("the editor did not move %s", workspace.PathOf(from)))
	}
	s.workspace.MarkGone(buffer)
	if unsaved && s.workspace.AwaitBuffer(ctx, to) != nil {
		s.workspace.MarkEdited(to)
		s.workspace.MarkOurs(to, doc.Text)
	}
	s.catchUp(ctx, to)
	return nil
}

func (s *Service) delete(ctx context.Context, p *Proposal) error {
	u, name := s.load(ctx, p.entry), p.File.Name
	buffer := s.bufferURI(u)
	if s.workspace.HoldsUnsaved(buffer) {
		return unsavedText(name)
	}
	info, err := os.Lstat(workspace.PathOf(u))
	if err != nil || !info.Mode().IsRegular() {
		return &Conflict{Name: name}
	}
	if disk, err := workspace.ReadDisk(u); err == nil && disk.ValidUTF8() && !p.File.SameAsFile(disk.Text) {
		return &Conflict{Name: name} // The user has not seen this text go.
	}
	step := &journal.Step{Change: ui.Deleted, URI: u, Name: name, Mode: info.Mode().Perm(), TooLarge: p.tooLarge}
	if !p.tooLarge {
		if info.Size() > int64(min(journal.MaxFileBytes, p.set.journal.Room())) {
			return &Conflict{Name: name}
		}
		if step.Before, err = os.ReadFile(workspace.PathOf(u)); err != nil {
			return &Refusal{err.Error()}
		}
	}
	if err := p.set.journal.Add(step); err != nil {
		return err
	}
	if s.workspace.HoldsUnsaved(buffer) { // Storing the file takes long enough for a keystroke.
		err = unsavedText(name)
	} else {
		err = s.remove(ctx, p.Title, u)
	}
	p.set.journal.Mark(stateAfter(err), step)
	return err
}

func (s *Service) remove(ctx context.Context, label string, u uri.URI) (err error) {
	buffer := s.bufferURI(u)
	err = ErrNoOperation
	if s.byEditor(u) {
		err = s.editor.Delete(context.WithoutCancel(ctx), label, u)
	}
	if errors.Is(err, ErrNoOperation) {
		err = os.Remove(workspace.PathOf(u))
	}
	if exists(u) {
		return cmp.Or(err, fmt.Errorf("the editor did not delete %s", workspace.PathOf(u)))
	}
	s.workspace.MarkGone(buffer)
	return nil
}
