package plain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// pendingSets lists the sets that await review, the newest first.
func (s *Standard) pendingSets() (sets [][]ui.Proposal) {
	for _, p := range s.App.Reviews.Pending() {
		i := slices.IndexFunc(sets, func(set []ui.Proposal) bool { return set[0].SetID == p.SetID })
		if i < 0 {
			i, sets = len(sets), append(sets, nil)
		}
		sets[i] = append(sets[i], p)
	}
	slices.Reverse(sets)
	return sets
}

// ShowProposal shows a pending set as one file with its diffs, and removes that afterwards.
func (p *Presenter) ShowProposal(proposal ui.Proposal) {
	set := slices.DeleteFunc(p.App.Reviews.Pending(), func(other ui.Proposal) bool { return other.SetID != proposal.SetID })
	if len(set) == 0 {
		if diff, ok := p.diffs.LoadAndDelete(proposal.SetID); ok {
			p.removeUnlessOpen(diff.(uri.URI))
		}
		return
	}
	if proposal.State != ui.Pending || proposal.ID != set[len(set)-1].ID {
		return
	}
	u, err := p.views.write(diffView+proposal.ID, setPage(set))
	if err != nil {
		p.Client.ShowFailure(err)
		return
	}
	if older, ok := p.diffs.Swap(proposal.SetID, u); ok && older != u {
		p.removeUnlessOpen(older.(uri.URI))
	}
	p.Client.Tasks.Go(func() { p.Client.Reveal(p.Client.Ctx, u) })
}

func setPage(set []ui.Proposal) string {
	body := func(p ui.Proposal) (text string) {
		for _, warning := range p.Warnings {
			text += "**Warning:** " + display.Inline(warning) + "\n\n"
		}
		return text + diffBlock(p.Change, p.Texts.Diff()) + "\n"
	}
	if p := set[0]; len(set) == 1 {
		return "# " + display.Inline(p.Name+": "+p.Title) + "\n\nRun the code action Accept or Reject.\n\n" + body(p)
	}
	var list, diffs strings.Builder
	for _, p := range set {
		list.WriteString("- " + display.Inline(p.Summary()) + "\n")
		diffs.WriteString("\n## " + display.Inline(p.Name+": "+p.Title) + "\n\n" + body(p))
	}
	return fmt.Sprintf("# Changes to %d files\n\nRun the code action Accept all or Reject all, or one for a single file.\n\n%s%s", len(set), &list, &diffs)
}

func diffBlock(change ui.ChangeKind, diff string) string {
	if diff == "" {
		return "The file is " + string(change) + ", with no text to show."
	}
	return display.Fenced("diff", diff)
}

// ShowChanges shows a turn's changes as a page.
func (p *Presenter) ShowChanges(ctx context.Context, files []ui.FileChange) error {
	if len(files) == 0 {
		p.Notify(ui.Info("No changes by a model's tools are kept"))
		return nil
	}
	var page strings.Builder
	page.WriteString("# The turn's changes\n")
	for _, file := range files {
		page.WriteString("\n## " + display.Inline(file.Summary()) + "\n\n" + diffBlock(file.Change, file.Diff) + "\n")
	}
	_, err := p.showPage(ctx, "changes", page.String())
	return err
}

// LeaveDiff takes the user out of a set's diff, before their decision takes effect.
func (s *Standard) LeaveDiff(ctx context.Context, setID string) {
	if diff, ok := s.diffs.Load(setID); ok {
		s.leaveView(ctx, diff.(uri.URI))
	}
}

// proposalActions lists the answers to each set, newest first. In a diff, they
// are those of its own set alone.
func (s *Standard) proposalActions(in uri.URI) (actions []client.Action) {
	for _, set := range s.pendingSets() {
		if diff, _ := s.diffs.Load(set[0].SetID); diff == in {
			return setActions(set, func(ui.Proposal) bool { return true })
		}
		actions = append(actions, setActions(set, func(p ui.Proposal) bool { return p.URI == in })...)
	}
	return actions
}

// setActions lists the answers to a whole set, and then to the files that are singled out.
func setActions(set []ui.Proposal, singled func(ui.Proposal) bool) []client.Action {
	id := set[0].SetID
	actions := fileActions(set[0])
	if len(set) > 1 {
		count := fmt.Sprintf(" all (%d files)", len(set))
		actions = []client.Action{
			client.Run("Accept"+count, wire.CmdAccept, wire.AcceptArgs{SetID: id}),
			client.Run("Reject"+count, wire.CmdReject, wire.RejectArgs{SetID: id}),
		}
	}
	if set[0].InBatch {
		actions = append(actions,
			client.Run("Accept the rest of this turn", wire.CmdAccept, wire.AcceptArgs{SetID: id, Rest: true}),
			client.Run("Reject with a reason…", wire.CmdReject, wire.RejectArgs{SetID: id, AskReason: true}))
	}
	for _, p := range set {
		if len(set) > 1 && singled(p) {
			actions = append(actions, fileActions(p)...)
		}
	}
	return actions
}

func fileActions(p ui.Proposal) []client.Action {
	about := " the edit to " + p.Name + " (" + p.Title + ")"
	return []client.Action{
		client.Run("Accept"+about, wire.CmdAccept, wire.AcceptArgs{ProposalID: p.ID}),
		client.Run("Reject"+about, wire.CmdReject, wire.RejectArgs{ProposalID: p.ID}),
	}
}

// undoActions lists the code actions for a conversation in which a turn has changed files.
func (p *Presenter) undoActions(conversationID string) []client.Action {
	if conversationID == "" || len(p.App.Reviews.Journal.List(conversationID)) == 0 {
		return nil
	}
	args := wire.ChangesArgs{ConversationID: conversationID}
	return []client.Action{client.Run("Show the latest changes", wire.CmdChanges, args), client.Run("Undo the latest changes", wire.CmdUndo, args)}
}
