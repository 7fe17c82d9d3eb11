package plain

import (
	"context"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// ShowProposal shows a pending change as a file with its diff, and removes that afterwards.
func (p *Presenter) ShowProposal(proposal ui.Proposal) {
	if proposal.State != ui.Pending {
		if diff, ok := p.diffs.LoadAndDelete(proposal.ID); ok {
			p.removeUnlessOpen(diff.(uri.URI))
		}
		return
	}
	text := "# " + display.Inline(proposal.Name+": "+proposal.Title) + "\n\nRun the code action Accept or Reject.\n\n"
	for _, warning := range proposal.Warnings {
		text += "**Warning:** " + display.Inline(warning) + "\n\n"
	}
	text += display.Fenced("diff", proposal.Texts.Diff()) + "\n"
	u, err := p.views.write("edit-"+proposal.ID, text)
	if err != nil {
		p.Client.ShowFailure(err)
		return
	}
	p.diffs.Store(proposal.ID, u)
	p.trail.markTemporary(u)
	p.Client.Tasks.Go(func() { p.Client.Reveal(p.Client.Ctx, u) })
}

// LeaveDiff takes the user out of a proposal's diff, before their decision takes effect.
func (s *Standard) LeaveDiff(ctx context.Context, proposalID string) {
	if diff, ok := s.diffs.Load(proposalID); ok {
		s.leaveView(ctx, diff.(uri.URI))
	}
}

// proposalActions lists Accept and Reject for each proposal, newest first. In a
// diff, they are those of its own proposal alone.
func (s *Standard) proposalActions(in uri.URI) (actions []client.Action) {
	for _, p := range slices.Backward(s.App.Reviews.Pending()) {
		about := " the edit to " + p.File.Name + " (" + p.Title + ")"
		pair := []client.Action{
			client.Run("Accept"+about, wire.CmdAccept, wire.AcceptArgs{ProposalID: p.ID}),
			client.Run("Reject"+about, wire.CmdReject, wire.RejectArgs{ProposalID: p.ID}),
		}
		if diff, _ := s.diffs.Load(p.ID); diff == in {
			return pair
		}
		actions = append(actions, pair...)
	}
	return actions
}
