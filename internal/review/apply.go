package review

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	openLimit    = time.Second     // for the editor to open a file that it was shown
	confirmLimit = 3 * time.Second // for the didChange that follows an edit
)

// Applied is a proposal that the editor was seen to make.
type Applied struct {
	Result *workspace.Document
	// Inverse turns the text that the change left back into what it was.
	Inverse []workspace.Change
}

// Apply makes a proposal's change and ends it as accepted. If that fails, it
// stays pending. Only its owner may call it.
func (s *Service) Apply(ctx context.Context, p *Proposal) (Applied, error) {
	result, err := s.send(ctx, p)
	if err != nil {
		return Applied{}, err
	}
	s.workspace.MarkEdited(result.URI)
	s.End(p, ui.Accepted)
	return Applied{result, invert(p.sent)}, nil
}

// invert returns the changes that undo changes, with the offsets of the new text.
func invert(changes []workspace.Change) []workspace.Change {
	inverse, growth := make([]workspace.Change, len(changes)), 0
	for i, c := range changes {
		inverse[i] = workspace.Change{Start: c.Start + growth, Old: c.New, New: c.Old}
		growth += len(c.New) - len(c.Old)
	}
	return inverse
}

// send returns the document once the editor is seen to have made the edit.
func (s *Service) send(ctx context.Context, p *Proposal) (*workspace.Document, error) {
	s.applying.Lock()
	defer s.applying.Unlock()
	if p.sentTo != nil { // The editor may have made it after all.
		if result := s.workspace.Confirm(ctx, p.sentTo, p.sentTo.With(p.sent), 0); result != nil {
			return result, nil
		}
	}
	doc, err := s.target(ctx, p)
	if err != nil {
		return nil, err
	}
	changes, line := follow(p.changes, p.File.Document, doc)
	if line > 0 {
		return nil, &Conflict{p.File.Name, line}
	}
	for i, c := range changes {
		changes[i] = c.Trim(len(c.Old), len(c.Old))
	}
	appendInsideLastLine(changes, doc)
	p.sentTo, p.sent = doc, changes
	// Once it is sent, its fate matters even if the turn is stopped.
	ctx = context.WithoutCancel(ctx)
	if err := s.editor.Apply(ctx, p.Title, doc, changes, p.Create); err != nil {
		return nil, fmt.Errorf("%w; the proposal is kept", err)
	}
	result := s.workspace.Confirm(ctx, doc, doc.With(changes), confirmLimit)
	if result == nil {
		return nil, fmt.Errorf("the editor did not confirm the edit to %s, so the proposal is kept; look at the file before accepting again", p.File.Name)
	}
	return result, nil
}

// appendInsideLastLine moves lines that are added at the very end to before the
// final newline. The text is the same, but Neovim adds no blank line after it.
func appendInsideLastLine(changes []workspace.Change, doc *workspace.Document) {
	n, line := len(changes), doc.Lines(max(0, doc.LineCount()-1), doc.LineCount())
	ending := line[len(workspace.TrimEnding(line)):]
	if n == 0 || changes[n-1].Start != doc.Len() {
		return
	}
	at := doc.Len() - len(ending)
	if text, ok := strings.CutSuffix(changes[n-1].New, ending); ok && (n == 1 || changes[n-2].Start+len(changes[n-2].Old) <= at) {
		changes[n-1] = workspace.Change{Start: at, New: ending + text}
	}
}

// target returns the text that the editor will apply the edit to.
func (s *Service) target(ctx context.Context, p *Proposal) (*workspace.Document, error) {
	base, name := p.File.Document, p.File.Name
	doc, path := s.workspace.Document(base.URI), workspace.PathOf(base.URI)
	switch {
	case p.Create:
		if _, err := os.Lstat(path); !errors.Is(err, os.ErrNotExist) || doc != nil {
			return nil, &Conflict{Name: name}
		}
		return base, nil
	case doc == nil:
		disk, err := workspace.ReadDisk(base.URI)
		if err != nil || disk.String() != base.String() {
			return nil, &Conflict{Name: name}
		}
		// Open, it has a version, and any unsaved text of it comes to light.
		s.editor.Reveal(ctx, base.URI)
		opening, cancel := context.WithTimeout(ctx, openLimit)
		defer cancel()
		if s.workspace.Await(opening, func() bool { doc = s.workspace.Document(base.URI); return doc != nil }) != nil {
			return disk, ctx.Err()
		}
	}
	return doc, doc.CheckSync(name)
}
