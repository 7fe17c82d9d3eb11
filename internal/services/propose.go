package services

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPending is how many of one plugin's edits may await review, so that they can't crowd out the user's own.
const maxPending = 16

// Propose puts a plugin's edits up for review.
func (p *process) Propose(ctx context.Context, params extension.EditProposeParams) (result extension.EditProposeResult, err error) {
	switch {
	case strings.TrimSpace(params.Title) == "":
		return result, invalid("an edit needs a title")
	case len(params.Edits) > maxEdits:
		return result, invalid("a call may have at most %d edits", maxEdits)
	case !p.HasEditor:
		return result, errors.New("there is no editor to review the edit in")
	}
	file, err := p.admit(ctx, params.URI)
	if err != nil {
		return result, err
	}
	read, err := p.versions.find(file, params.Version)
	if err != nil {
		return result, err
	}
	changes, err := changesOf(read.Text, params.Edits)
	if err != nil {
		return result, invalid("%v", err)
	}
	if len(changes) == 0 { // A formatter on a clean file has made no mistake.
		return result, errors.New("the edits change nothing")
	}
	changes, intact := typingBetween(read, file.Document).carry(changes)
	if !intact {
		return result, extension.ReasonStaleVersion.Errorf("version %d of %s is stale: the text under an edit has changed since; read the document again",
			params.Version, file.Name)
	}
	result.ProposalID, err = p.offer(params.Title, file, changes)
	return result, err
}

// offer puts changes up for review, as whole lines, and returns the proposal's id.
func (p *process) offer(title string, file *workspace.File, changes []workspace.Change, warnings ...string) (string, error) {
	if err := errors.Join(file.CheckSync(file.Name), file.CheckEncoding()); err != nil {
		return "", fmt.Errorf("%s can't be edited: %w", file.Name, err)
	}
	if !p.countPending(1) {
		return "", extension.ReasonBusy.Errorf("%d edits of plugin %s await review, which is the limit", maxPending, p.plugin.Name)
	}
	proposal := review.Change(p.titled(title), file, workspace.LineChanges(0, file.String(), file.With(changes).String()))
	proposal.Warnings = warnings
	for _, mask := range addedMasks(file, changes) {
		proposal.Warnings = append(proposal.Warnings, fmt.Sprintf("It writes %q, which is a guard's mask for hidden text.", mask))
	}
	proposal.CheckSyntax()
	set := review.NewSet("", proposal)
	p.Reviews.Offer(set)
	id := proposal.ID
	p.Background(func(ctx context.Context) error {
		defer p.countPending(-1)
		p.Reviews.Own(ctx, set)
		return nil
	})
	return id, nil
}

// countPending changes the count of the plugin's proposals, unless that would pass the limit.
func (p *process) countPending(by int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pending[p.plugin.Name]+by > maxPending {
		return false
	}
	p.pending[p.plugin.Name] += by
	return true
}

// titled names the plugin before a title of its own.
func (p *process) titled(title string) string { return p.plugin.Name + ": " + cleanTitle(title) }

func cleanTitle(title string) string { return display.Line(redact.Text(title), display.MaxTitle) }

// addedMasks lists the guards' masks that changes would write into a file.
func addedMasks(file *workspace.File, changes []workspace.Change) []string {
	var before, after strings.Builder
	for _, c := range changes {
		before.WriteString(c.Old + "\n")
		after.WriteString(c.New + "\n")
	}
	return file.Masks.Added(before.String(), after.String())
}
