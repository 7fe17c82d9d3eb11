package bridge

import (
	"context"
	"os"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type proposalArgs struct {
	ProposalID string `json:"proposalId"` // empty means the latest
}

// proposalParams is the body of reasonix/proposal. The texts come only while it is pending.
type proposalParams struct {
	ProposalID string  `json:"proposalId"`
	TurnID     string  `json:"turnId,omitzero"`
	State      string  `json:"state"`
	Title      string  `json:"title"`
	URI        uri.URI `json:"uri"`
	Name       string  `json:"name"`
	LanguageID string  `json:"languageId"`
	Create     bool    `json:"create,omitzero"`
	Original   *string `json:"original,omitzero"`
	Proposed   *string `json:"proposed,omitzero"`
	Diff       string  `json:"diff,omitzero"`
}

func (f frontend) Review(p *edit.Proposal, state string) {
	switch {
	case f.client.rich:
		params := proposalParams{ProposalID: p.ID, TurnID: p.TurnID, State: state, Title: p.Title,
			URI: p.File.URI, Name: p.File.Name, LanguageID: p.File.LanguageID, Create: p.Create}
		if state == edit.Pending {
			params.Original, params.Proposed, params.Diff = new(p.File.String()), new(p.Proposed()), p.Diff()
		}
		f.notify(methodProposal, params)
	case state == edit.Pending:
		u, err := f.views.write("edit-"+p.ID, diffFile(p, "Run the code action Accept or Reject."))
		if f.reportFailure(err); err == nil {
			f.diffs.Store(p.ID, u)
			f.trail.passing(u)
			f.background(func() { f.showDocument(f.ctx, u) })
		}
	default:
		if u, ok := f.diffs.LoadAndDelete(p.ID); ok && f.app.Workspace.Document(u.(uri.URI)) == nil {
			_ = os.Remove(workspace.PathOf(u.(uri.URI)))
		}
	}
}

func diffFile(p *edit.Proposal, note string) string {
	return "# " + display.Inline(p.File.Name+": "+p.Title) + "\n\n" + note + "\n\n" + display.Fenced("diff", p.Diff()) + "\n"
}

func (f frontend) Reveal(ctx context.Context, u uri.URI) { f.showDocument(ctx, u) }

func (f frontend) Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error {
	if create {
		return f.applyEdits(ctx, label, doc, changes, map[string]any{"kind": "create", "uri": doc.URI})
	}
	return f.applyEdits(ctx, label, doc, changes)
}

func (s *server) accept(args proposalArgs) (job, error) {
	p, err := s.app.Edits.Find(args.ProposalID)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (any, error) {
		s.leaveDiff(ctx, p)
		return nil, s.app.Edits.Accept(ctx, p)
	}, nil
}

func (s *server) reject(args proposalArgs) (job, error) {
	p, err := s.app.Edits.Find(args.ProposalID)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) (any, error) {
		s.leaveDiff(ctx, p)
		s.app.Edits.Reject(p)
		return nil, nil
	}, nil
}

func (s *server) leaveDiff(ctx context.Context, p *edit.Proposal) {
	if diff, ok := s.diffs.Load(p.ID); ok {
		s.leaveView(ctx, diff.(uri.URI))
	}
}

// proposalActions lists Accept and Reject for each proposal, newest first. In a
// diff, they are those of its own proposal alone.
func (s *server) proposalActions(in uri.URI) (actions []action) {
	for _, p := range slices.Backward(s.app.Edits.Pending()) {
		about, args := " the edit to "+p.File.Name+" ("+p.Title+")", proposalArgs{p.ID}
		pair := []action{{title: "Accept" + about, command: cmdAccept, args: args}, {title: "Reject" + about, command: cmdReject, args: args}}
		if diff, _ := s.diffs.Load(p.ID); diff == in {
			return pair
		}
		actions = append(actions, pair...)
	}
	return actions
}
