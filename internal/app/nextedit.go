package app

import (
	"context"
	"errors"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// NextEdit returns an operation that makes the next edit, for editors that can't
// draw it. A repeated change that the user has seen is applied, and any other is reviewed.
func (a *App) NextEdit(r nextedit.Request, seen bool) (*Operation[struct{}], error) {
	op, err := a.newOperation("")
	if err != nil {
		return nil, err
	}
	proposal := func(c *workspace.Change) *review.Proposal {
		_, name := a.Workspace.RootOf(r.Doc.URI)
		return review.Change("Next edit", &workspace.File{Document: r.Doc, Name: name}, []workspace.Change{*c})
	}
	attempt := a.NextEdits.Begin(r)
	return &Operation[struct{}]{op, func(ctx context.Context) (none struct{}, err error) {
		if seen {
			c := attempt.Take(ctx)
			if c == nil {
				return none, errors.New("that edit is no longer on offer")
			}
			_, err = a.Reviews.Apply(ctx, proposal(c))
			return none, err
		}
		defer op.showProgress("reasonix-ls", "Predicting")()
		c, err := attempt.Run(ctx)
		if c != nil {
			set := review.NewSet(op.ID, proposal(c))
			a.Reviews.Offer(set)
			a.tasks.Go(func() { a.Reviews.Own(a.ctx, set) })
		}
		return none, err
	}}, nil
}
