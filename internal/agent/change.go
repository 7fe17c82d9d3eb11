package agent

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// permitChange is [call.permit] for a change to a file, which it also applies.
// Under the policy ask, the review is the approval.
func (c *call) permitChange(ctx context.Context, policy policy, p *review.Proposal) (review.Applied, error) {
	set := review.NewSet(c.prompt.TurnID, p)
	defer c.Reviews.End(p, ui.Withdrawn) // unless it has ended otherwise
	authorized := policy.level != config.Ask
	if authorized {
		if err := c.authorize(ctx, policy.decision()); err != nil {
			return review.Applied{}, err
		}
	}
	if authorized && !policy.always {
		applied, err := c.Reviews.Apply(ctx, p)
		if err == nil || review.Final(err) { // One that the editor did not take goes to review.
			return applied, err
		}
	} else {
		c.emit(ctx, "approval_request", "")
	}
	c.Reviews.Offer(set)
	for {
		d, err := set.Next(ctx)
		if err != nil {
			return review.Applied{}, err
		}
		if d.State != ui.Accepted {
			return review.Applied{}, c.drop(ctx, d, authorized)
		}
		if !authorized {
			c.emit(ctx, "prompt_answered", "")
			err = c.authorize(ctx, allowed)
			authorized = err == nil
		}
		var applied review.Applied
		if authorized {
			applied, err = c.Reviews.Apply(ctx, p)
		}
		if !authorized || review.Final(err) {
			c.Reviews.End(p, ui.Withdrawn)
		}
		d.Reply(err)
		if !set.Open() {
			return applied, err
		}
	}
}

// drop ends a proposal that was rejected or withdrawn, and returns the call's error.
func (c *call) drop(ctx context.Context, d review.Decision, authorized bool) error {
	c.Reviews.End(d.Proposal, d.State)
	d.Reply(nil)
	switch {
	case d.State == ui.Withdrawn:
		return d.Cause
	case authorized:
		return errDeclined
	}
	c.emit(ctx, "prompt_answered", "")
	return c.authorize(ctx, declined)
}
