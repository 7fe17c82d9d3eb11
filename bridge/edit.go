package bridge

import (
	"cmp"
	"context"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type editArgs struct {
	Instruction string           `json:"instruction,omitzero"` // asked for if empty
	URI         uri.URI          `json:"uri"`
	Range       *workspace.Range `json:"range"`
	Model       string           `json:"model,omitzero"`
	Wait        bool             `json:"wait,omitzero"`
}

type editResult struct {
	TurnID     string `json:"turnId"`
	ProposalID string `json:"proposalId,omitzero"`
}

func (s *server) edit(args editArgs) (job, error) {
	if args.URI == "" {
		return nil, invalid("give the uri and the range to edit")
	}
	request := edit.Request{Instruction: strings.TrimSpace(args.Instruction), URI: args.URI,
		Snapshot: s.app.Workspace.Document(args.URI), Range: args.Range, Model: args.Model}
	if err := cmp.Or(inference.CheckPrompt(request.Instruction), s.turns.checkRoom()); err != nil {
		return nil, err
	}
	t := s.newTurn()
	return s.waitable(args.Wait, editResult{TurnID: t.id}, t.run(func(ctx context.Context) (any, error) {
		feed := t.newFeed("")
		done, err := s.runEdit(ctx, t, request, feed, !args.Wait)
		feed.finish(done, err)
		return editResult{t.id, done.ProposalID}, err
	})), nil
}

func (s *server) runEdit(ctx context.Context, t *turn, request edit.Request, feed *feed, showProgress bool) (done turnParams, err error) {
	if request.Instruction == "" {
		if request.Instruction = s.askText(ctx, "Edit", "What should change?"); request.Instruction == "" {
			return done, context.Canceled
		}
	}
	if showProgress {
		defer s.beginProgress("reasonix-ls", "Editing", nil, t.stop).end()
	}
	feed.event(agent.Event{Kind: turnStart, Text: request.Instruction})
	request.OnChunk = func(chunk extension.Chunk) { feed.event(agent.Event{Kind: chunk.Type, Text: chunk.Text}) }
	var proposal *edit.Proposal
	err = s.app.Guarded(ctx, func(g *host.Generation) (err error) {
		var result *inference.Result
		if proposal, result, err = s.app.Edits.Draft(ctx, g, request); result != nil {
			done.Model, done.Usage = result.Model, &result.Used
		}
		return err
	})
	if err != nil {
		return done, err
	}
	proposal.TurnID = t.id
	if cfg, _ := s.app.Config.Current(); !cfg.Edit.Review {
		if err = s.app.Edits.Accept(ctx, proposal); err == nil {
			return done, nil
		}
	}
	s.app.Edits.Offer(proposal) // also one that could not be applied at once
	done.ProposalID = proposal.ID
	return done, err
}

// askText returns one piece of text from the user, or "".
func (s *server) askText(ctx context.Context, title, label string) string {
	ctx, cancel := context.WithTimeout(ctx, host.QuestionLimit)
	defer cancel()
	field := extension.FormField{Key: "value", Kind: extension.FieldInput, Label: label, Required: true}
	text, _ := s.ask(ctx, &question{Form: extension.Form{Title: title, Fields: []extension.FormField{field}}})[field.Key].(string)
	return strings.TrimSpace(text)
}
