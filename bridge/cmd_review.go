package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

func (c *commands) accept(args wire.AcceptArgs) (job[wire.Null], error) {
	restOfSet := args.Rest && (args.Text == nil || args.ProposalID == "")
	if err := checkPart(args.HunkIDs, args.Text != nil, restOfSet || args.SetID != "" && args.ProposalID == ""); err != nil {
		return nil, err
	}
	selection, err := c.app.Reviews.Select(args.ProposalID, args.SetID, restOfSet)
	if err != nil {
		return nil, err
	}
	return noResult(c.deciding(selection, review.Decision{State: ui.Accepted, HunkIDs: args.HunkIDs, Text: args.Text, Rest: args.Rest})), nil
}

func (c *commands) reject(args wire.RejectArgs) (job[wire.Null], error) {
	if err := checkPart(args.HunkIDs, false, args.SetID != "" && args.ProposalID == ""); err != nil {
		return nil, err
	}
	if err := inference.CheckPrompt(args.Reason); err != nil {
		return nil, err
	}
	selection, err := c.app.Reviews.Select(args.ProposalID, args.SetID, false)
	if err != nil {
		return nil, err
	}
	reject := func(ctx context.Context, reason string) error {
		return c.deciding(selection, review.Decision{State: ui.Rejected, HunkIDs: args.HunkIDs, Reason: reason})(ctx)
	}
	return noResult(func(ctx context.Context) error {
		if args.AskReason {
			c.app.AskReason(reject)
			return nil
		}
		return reject(ctx, args.Reason)
	}), nil
}

// checkPart refuses an argument that leaves it unclear how much is meant.
func checkPart(hunkIDs []string, text, wholeSet bool) error {
	switch {
	case hunkIDs != nil && len(hunkIDs) == 0:
		return client.InvalidParams("hunkIds names no hunk")
	case hunkIDs != nil && text:
		return client.InvalidParams("give hunkIds or text, not both")
	case wholeSet && (hunkIDs != nil || text):
		return client.InvalidParams("hunkIds and text are about one proposal, not a set")
	}
	return nil
}

func (c *commands) deciding(selection review.Selection, d review.Decision) func(context.Context) error {
	return func(ctx context.Context) error {
		if selection.All && d.HunkIDs == nil {
			c.presenter.LeaveDiff(ctx, selection.SetID)
		}
		return selection.Decide(ctx, d)
	}
}

func (c *commands) changes(args wire.ChangesArgs) (job[wire.ChangesResult], error) {
	return func(ctx context.Context) (wire.ChangesResult, error) {
		turnID, files, err := c.app.Changes.Of(args.ConversationID, args.TurnID)
		if err == nil {
			err = c.presenter.ShowChanges(ctx, files)
		}
		result := wire.ChangesResultOf(turnID, files)
		if args.Texts {
			for i, f := range files {
				result.Files[i].Before, result.Files[i].After = f.Before, f.After
			}
		}
		return result, err
	}, nil
}

func (c *commands) undo(args wire.ChangesArgs) (job[wire.UndoResult], error) {
	return func(ctx context.Context) (wire.UndoResult, error) {
		undone, err := c.app.Changes.Undo(ctx, args.ConversationID, args.TurnID)
		return wire.UndoResultOf(undone), err
	}, nil
}
