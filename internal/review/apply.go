package review

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const confirmLimit = 3 * time.Second // for the didChange that follows an edit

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
	doc, changes, err := s.place(ctx, p)
	if err != nil {
		return nil, err
	}
	for i, c := range changes {
		changes[i] = c.Trim(len(c.Old), len(c.Old))
	}
	appendInsideLastLine(changes, doc)
	p.sentTo, p.sent = doc, changes
	// Once it is sent, its fate matters even if the turn is stopped.
	ctx = context.WithoutCancel(ctx)
	s.workspace.MarkEdited(doc.URI) // Even one that is never confirmed may have been made.
	err = s.editor.Apply(ctx, p.Title, doc, changes, p.Create)
	if Final(err) {
		return nil, err
	}
	if err != nil {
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
