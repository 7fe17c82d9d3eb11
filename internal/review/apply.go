package review

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const confirmLimit = 3 * time.Second // for the didChange that follows an edit

// Apply makes what is taken of a proposal, or all of it if nothing is. Once
// nothing is left, it ends as accepted. After a failure it is pending, with
// nothing taken. Only its owner may call it.
func (s *Service) Apply(ctx context.Context, p *Proposal) (Applied, error) {
	s.applying.Lock()
	defer s.applying.Unlock()
	if !p.Taken() {
		p.Take()
	}
	if err := s.carryOut(ctx, p); err != nil {
		p.untake()
		return p.applied, err
	}
	p.applied.Made = true
	if p.whole || p.Empty() {
		s.End(p, ui.Accepted)
	}
	return p.applied, nil
}

func (s *Service) carryOut(ctx context.Context, p *Proposal) error {
	if p.Delete {
		return s.delete(ctx, p)
	}
	if p.From != nil && !p.moved {
		if err := s.move(ctx, p); err != nil {
			return err
		}
	}
	s.confirmLate(ctx, p)
	if len(p.takenHunks()) == 0 {
		return nil
	}
	return s.send(ctx, p)
}

// send returns once the editor is seen to have made the taken hunks.
func (s *Service) send(ctx context.Context, p *Proposal) error {
	hunks := p.takenHunks()
	doc, changes, err := s.fitToEditor(ctx, p, changesOf(hunks))
	if err != nil {
		return err
	}
	for i, c := range changes {
		changes[i] = c.Trim(len(c.Old), len(c.Old))
	}
	appendInsideLastLine(changes, doc)
	want := doc.With(changes)
	step, err := p.keep(doc, want)
	if err != nil {
		return err
	}
	p.sent = &attempt{doc, changes, hunks, step, !s.workspace.HoldsUserText(doc.URI)}
	// Once it is sent, its fate matters even if the turn is stopped.
	ctx = context.WithoutCancel(ctx)
	if s.editor == nil || p.Create && s.workspace.Document(doc.URI) != nil {
		return s.writeDisk(ctx, p, want)
	}
	s.workspace.MarkEdited(doc.URI) // Even one that is never confirmed may have been made.
	if err := s.editor.Apply(ctx, p.Title, doc, changes, p.Create); err != nil {
		return s.refused(ctx, p, err)
	}
	result := s.workspace.Confirm(ctx, doc, want, confirmLimit)
	if result == nil {
		return fmt.Errorf("the editor did not confirm the edit to %s, so the proposal is kept; look at the file before accepting again", p.File.Name)
	}
	s.markMade(p, result)
	return nil
}

// keep stores an edit in the journal, if the set has one.
func (p *Proposal) keep(doc *workspace.Document, want workspace.Text) (*journal.Step, error) {
	step := &journal.Step{Change: ui.Changed, URI: doc.URI, Name: p.File.Name, TooLarge: p.tooLarge}
	if p.set.journal == nil {
		return step, nil
	}
	if p.Create {
		step.Change, step.NewFolder = ui.Created, missingFolder(doc.URI)
	}
	before := doc.String()
	if before == "\n" && isEmptyFile(doc.URI) { // Neovim gives an empty file a line.
		before = ""
	}
	step.SetTexts(before, want.String())
	return step, p.set.journal.Add(step)
}

// refused takes an edit that the editor turned down out of the journal, unless some of it may have been made.
func (s *Service) refused(ctx context.Context, p *Proposal, err error) error {
	sent := p.sent
	mayBeMade := unanswered(err) || p.Create && exists(sent.to.URI) || s.workspace.Confirm(ctx, sent.to, sent.to.With(sent.changes), 0) != nil
	if !mayBeMade {
		p.set.journal.Mark(journal.Void, sent.step)
	}
	if Final(err) {
		return err
	}
	return fmt.Errorf("%w; the proposal is kept", err)
}

func unanswered(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

// confirmLate checks whether the editor has made an unconfirmed edit after all.
func (s *Service) confirmLate(ctx context.Context, p *Proposal) {
	if p.sent == nil {
		return
	}
	if result := s.workspace.Confirm(ctx, p.sent.to, p.sent.to.With(p.sent.changes), 0); result != nil {
		s.markMade(p, result)
	}
}

// markMade records that the last edit was made.
func (s *Service) markMade(p *Proposal, result *workspace.Document) {
	sent := p.sent
	p.set.journal.Mark(journal.Made, sent.step)
	p.sent, p.applied.Made, p.applied.Result, p.applied.Saved = nil, true, result, !result.Open
	if result.Open {
		s.workspace.MarkEdited(result.URI)
	}
	if sent.ours && p.set.fromChat {
		s.workspace.MarkOurs(result.URI, sent.to.With(sent.changes))
	}
	p.rebase(sent.hunks, result)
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
