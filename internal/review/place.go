package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Refusal is the error for an edit that can't be made safely in this editor.
type Refusal struct{ Reason string }

func (r *Refusal) Error() string { return "the edit was not applied: " + r.Reason }

// Final reports whether an error of [Service.Apply] would only come again.
func Final(err error) bool {
	_, conflict := errors.AsType[*Conflict](err)
	_, refused := errors.AsType[*Refusal](err)
	return conflict || refused
}

// place returns the text that the editor will apply a proposal to, and its changes to that text.
func (s *Service) place(ctx context.Context, p *Proposal) (*workspace.Document, []workspace.Change, error) {
	doc, err := s.target(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	base, changes := p.File.Document, p.changes
	// Nothing tells what became of an edit without a version, so it is sent again only to the same text.
	if p.sentTo != nil && !p.sentTo.Open && !doc.SameLines(p.sentTo.Text) {
		return nil, nil, &Refusal{"the editor may already have changed " + p.File.Name + "; look at the file"}
	}
	if !doc.Continues(base) && doc.SameLines(base.Text) {
		base, changes = doc, withEndingsOf(doc.Text, base.Text, changes)
	}
	changes, line := follow(changes, base, doc)
	if line > 0 {
		return nil, nil, &Conflict{Name: p.File.Name, Line: line}
	}
	return doc, changes, nil
}

func (s *Service) target(ctx context.Context, p *Proposal) (*workspace.Document, error) {
	base, name := p.File.Document, p.File.Name
	if p.Create {
		if _, err := os.Lstat(workspace.PathOf(base.URI)); !errors.Is(err, os.ErrNotExist) || s.workspace.Document(base.URI) != nil {
			return nil, &Conflict{Name: name}
		}
		return base, nil
	}
	doc, err := s.workspace.LoadBuffer(ctx, base.URI)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &Refusal{fmt.Sprintf("%s: %v", name, err)})
	}
	if doc == nil {
		if doc, err = s.unopened(ctx, p); err != nil {
			return nil, err
		}
	}
	if err := doc.CheckEncoding(); err != nil {
		return nil, &Refusal{fmt.Sprintf("%s: %v", name, err)}
	}
	return doc, doc.CheckSync(name)
}

// unopened returns the text of a file that the editor could not be asked to load.
func (s *Service) unopened(ctx context.Context, p *Proposal) (*workspace.Document, error) {
	disk, err := workspace.ReadDisk(p.File.URI)
	if err != nil || !disk.SameLines(p.File.Text) {
		return nil, &Conflict{Name: p.File.Name}
	}
	if s.workspace.Features.Files == nil { // Open, it has a version, and any unsaved text of it comes to light.
		s.editor.Reveal(ctx, disk.URI)
		if doc := s.workspace.AwaitBuffer(ctx, disk.URI); doc != nil {
			return doc, nil
		}
	}
	if line := disk.FirstLoneCR(); line >= 0 {
		return nil, &Refusal{fmt.Sprintf("line %d of %s holds a carriage return by itself, which editors count differently; open the file first", line+1, p.File.Name)}
	}
	return disk, ctx.Err()
}

// withEndingsOf carries changes from base to text, which has the same lines with other endings.
func withEndingsOf(text, base workspace.Text, changes []workspace.Change) []workspace.Change {
	offset := func(at int) int { return text.Offset(base.Position(at, workspace.UTF8), workspace.UTF8) }
	carried := make([]workspace.Change, len(changes))
	for i, c := range changes {
		start, end := offset(c.Start), offset(c.Start+len(c.Old))
		carried[i] = workspace.Change{Start: start, Old: text.Slice(start, end), New: workspace.WithEndings(c.New, text.LineEnding())}
		if carried[i].Old == c.Old && text.Len() == base.Len() {
			carried[i].New = c.New
		}
		if c.Start == base.Len() && text.LineAt(start) < base.LineAt(c.Start) { // Only base ends its last line.
			carried[i].New = text.LineEnding() + carried[i].New
		}
	}
	return carried
}
