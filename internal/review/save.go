package review

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var errUserText = errors.New("it also holds unsaved text of the user's")

// CanSave reports whether the editor saves when the server asks it to.
func (s *Service) CanSave() bool { return s.workspace.Features.Files != nil }

// SaveApplied saves the files that proposals of one set have changed, if the
// editor can, but none that holds unsaved text of the user's. It returns the
// saves that failed.
func (s *Service) SaveApplied(ctx context.Context, proposals []*Proposal) (failures []error) {
	var files []uri.URI
	var saving []*Proposal
	for _, p := range proposals {
		switch result := p.applied.Result; {
		case !s.CanSave() || result == nil || p.applied.Saved:
		case s.workspace.HoldsUserText(result.URI):
			p.applied.NotSaved = errUserText
		default:
			files, saving = append(files, result.URI), append(saving, p)
		}
	}
	if len(files) == 0 {
		return nil
	}
	failed := s.Save(ctx, saving[0].set.journal, files)
	for i, p := range saving {
		p.applied.Saved, p.applied.NotSaved = failed[files[i]] == nil, failed[files[i]]
		if doc := s.workspace.Document(files[i]); doc != nil {
			p.applied.Result = doc
		}
		if !p.applied.Saved {
			failures = append(failures, fmt.Errorf("%s was changed, but not saved: %w", p.File.Name, p.applied.NotSaved))
		}
	}
	return failures
}

// Save saves files, whoever's text they hold, and returns why any failed. What
// the editor changes as it saves one of a turn's files counts as that turn's.
func (s *Service) Save(ctx context.Context, turn *journal.Turn, files []uri.URI) map[uri.URI]error {
	before := map[uri.URI]*workspace.Document{}
	for _, u := range files {
		before[u] = s.workspace.Document(u)
	}
	saved, failed := s.workspace.Save(context.WithoutCancel(ctx), files...)
	if turn == nil {
		return failed
	}
	for _, f := range filesOf(turn) {
		u := f.last().URI
		if text, ok := saved[u]; ok && before[u] != nil && !before[u].SameLines(text) {
			f.addRewrite(turn, before[u], text)
		}
	}
	return failed
}
