package app

import (
	"context"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// EditRequest asks for a selection to be rewritten.
type EditRequest struct {
	Instruction string // asked for if empty
	URI         uri.URI
	Range       *workspace.Range
	Model       string
	Fix         bool // the lines around Range may change too
}

// Edit returns a selection edit. Its result is the id of the proposal that awaits review, if any.
func (a *App) Edit(r EditRequest) (*Operation[string], error) {
	request := edit.Request{Instruction: strings.TrimSpace(r.Instruction), URI: r.URI,
		Snapshot: a.Workspace.Document(r.URI), Range: r.Range, Model: r.Model, Fix: r.Fix}
	if err := inference.CheckPrompt(request.Instruction); err != nil {
		return nil, err
	}
	op, err := a.newOperation("")
	if err != nil {
		return nil, err
	}
	return &Operation[string]{op, func(ctx context.Context) (string, error) {
		view, err := a.presenter.BeginTurn(ui.Turn{ID: op.ID, Prompt: request.Instruction, Awaited: op.awaited})
		if err != nil {
			return "", err
		}
		outcome, err := a.runEdit(ctx, op, request, view)
		a.endTurn(view, outcome, err)
		return outcome.ProposalID, err
	}}, nil
}

func (a *App) runEdit(ctx context.Context, op *operation, request edit.Request, view ui.TurnView) (outcome ui.Outcome, err error) {
	if request.Instruction == "" {
		field := extension.FormField{Kind: extension.FieldInput, Label: "What should change?", Required: true}
		request.Instruction = strings.TrimSpace(a.askUser(ctx, ui.Simple("Edit", "", field)).Text())
	}
	if request.Instruction == "" {
		return outcome, context.Canceled
	}
	defer op.showProgress("reasonix-ls", "Editing")()
	view.Show(ui.Event{Kind: ui.EventStart, Text: request.Instruction})
	request.OnChunk = func(chunk extension.Chunk) { view.Show(ui.Event{Kind: ui.EventKind(chunk.Type), Text: chunk.Text}) }
	request.OnRetry = func(retry providers.Retry) { view.Show(agent.RetryEvent(retry)) }
	var proposal *review.Proposal
	err = a.whenReady(ctx, func(g *host.Generation) (err error) {
		var result *inference.Result
		proposal, result, err = a.edits.Draft(ctx, g, request)
		if result != nil {
			outcome.Model, outcome.Usage = result.Model, new(ui.Totals(result.Used))
		}
		return err
	})
	if err != nil {
		return outcome, err
	}
	if cfg, _ := a.Config.Current(); !cfg.Edit.Review {
		_, err = a.Reviews.Apply(ctx, proposal)
		if err == nil {
			for _, warning := range proposal.Warnings {
				a.presenter.Notify(ui.Warning(proposal.File.Name + " was edited. " + warning))
			}
			return outcome, nil
		}
	}
	set := review.NewSet(op.ID, proposal)
	a.Reviews.Offer(set) // also one that could not be applied at once
	a.tasks.Go(func() { a.Reviews.Own(a.ctx, set) })
	outcome.ProposalID = proposal.ID
	return outcome, err
}
