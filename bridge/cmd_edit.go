package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func (c *commands) edit(args wire.EditArgs) (job[wire.EditResult], error) {
	if args.URI == "" {
		return nil, client.InvalidParams("give the uri and the range to edit")
	}
	op, err := c.app.Edit(app.EditRequest{Instruction: args.Instruction, URI: args.URI, Range: args.Range.Value(), Model: args.Model, Fix: args.Fix})
	if err != nil {
		return nil, err
	}
	if !args.Wait {
		return started(op, wire.EditResult{TurnID: op.ID}), nil
	}
	return func(ctx context.Context) (wire.EditResult, error) {
		proposalID, err := op.Wait(ctx)
		return wire.EditResult{TurnID: op.ID, ProposalID: proposalID}, err
	}, nil
}

func (c *commands) complete(args wire.CompleteArgs) (job[wire.Null], error) {
	doc := c.app.Workspace.Document(args.URI)
	if doc == nil {
		return nil, client.InvalidParams("give the uri of an open document, and a position")
	}
	op, err := c.app.CompleteHere(complete.Request{Doc: doc, Offset: doc.Offset(workspace.Position(args.Position), c.client.Encoding), Invoked: true})
	if err != nil {
		return nil, err
	}
	return started(op, wire.Null(nil)), nil
}
