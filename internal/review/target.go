package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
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

// fitToEditor returns the text that the editor will apply some of a proposal's changes to, and those changes to that text.
func (s *Service) fitToEditor(ctx context.Context, p *Proposal, changes []workspace.Change) (*workspace.Document, []workspace.Change, error) {
	doc, err := s.target(ctx, p)
	if err != nil {
		return nil, nil, err
	}
	// Nothing tells what became of an edit without a version, so it is sent again only to the same text.
	if p.sent != nil && !p.sent.to.Open && !doc.SameLines(p.sent.to.Text) {
		return nil, nil, &Refusal{"the editor may already have changed " + p.File.Name + "; look at the file"}
	}
	changes, line := carry(changes, p.File.Document, doc)
	if line > 0 {
		return nil, nil, &Conflict{Name: p.File.Name, Line: line}
	}
	return doc, changes, nil
}

// carry is [follow] for a document that may have got other line endings, or
// the byte order mark that a text from the disk is read without.
func carry(changes []workspace.Change, base, now *workspace.Document) ([]workspace.Change, int) {
	if !now.Continues(base) && now.HasBOM() && !base.HasBOM() {
		base, changes = &workspace.Document{Text: base.Replace(0, 0, bom.Mark)}, slices.Clone(changes)
		for i := range changes {
			changes[i].Start += len(bom.Mark)
		}
	}
	if (!now.Continues(base) || now.LineEnding() != base.LineEnding()) && now.SameLines(base.Text) {
		base, changes = now, withEndingsOf(now.Text, base.Text, changes)
	}
	return followNearby(changes, base, now)
}

func (s *Service) target(ctx context.Context, p *Proposal) (*workspace.Document, error) {
	base, name := p.File.Document, p.File.Name
	if p.Create {
		if occupied(s.workspace, base.URI) {
			return nil, &Conflict{Name: name}
		}
		return base, nil
	}
	doc, err := s.workspace.LoadBuffer(ctx, base.URI)
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &Refusal{fmt.Sprintf("%s: %v", name, err)})
	}
	if doc != nil && s.workspace.IsBehind(doc.URI) { // Its file is gone.
		return nil, &Conflict{Name: name}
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
	if s.editor == nil {
		return disk, nil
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
