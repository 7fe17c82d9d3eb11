package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// decision is the server's own ruling on a call.
type decision int

const (
	allowed  decision = iota
	denied            // by the configuration, which a sidecar may overrule
	declined          // by the user, which nothing overrules
)

// refusal is the error of a tool that did not run.
type refusal struct {
	error
	ruled bool // as opposed to a sidecar's failure
}

func (r refusal) Unwrap() error { return r.error }

var errDeclined = refusal{errors.New("the user refused this"), true}

// authorize fires permission.decision, and returns a [refusal] unless the call may go ahead.
func (c *call) authorize(ctx context.Context, own decision) error {
	payload := extension.PermissionPayload{Name: c.Name, Arguments: c.Arguments, ReadOnly: c.effect == tool.Reads, HostDecision: "deny"}
	if own == allowed {
		payload.HostDecision = "allow"
	}
	outcome, err := host.PermissionDecision.Fire(ctx, c.gen, &payload)
	switch {
	case err != nil || ctx.Err() != nil:
		return refusal{error: errors.Join(err, ctx.Err())}
	case own == declined:
		return errDeclined
	case outcome.Verdict == extension.PermissionRefuse:
		c.user.Warn(fmt.Sprintf("%s: %v", c.Name, &host.Blocked{Plugin: outcome.Judge, Point: extension.PointPermissionDecision, Reason: outcome.Reason}))
		return refusal{errors.New("denied by the plugin " + outcome.Judge), true}
	case own == denied && outcome.Verdict != extension.PermissionGrant:
		return refusal{errors.New("denied by the user's permissions"), true}
	case own == denied:
		c.user.Warn(fmt.Sprintf("Plugin %s allowed %s, which your permissions deny", outcome.Judge, c.Name))
	}
	if err := c.hookBeforeRun(ctx); err != nil {
		return err
	}
	c.emit(ctx, "tool_started", "")
	return nil
}

// permit applies a policy, asking the user where it says so. A command
// also asks while accepted edits are unsaved.
func (c *call) permit(ctx context.Context, p policy, detail string) error {
	if p.level != config.Deny {
		return c.authorize(ctx, c.consult(ctx, p, detail))
	}
	if err := c.authorize(ctx, denied); err != nil {
		return err
	}
	if c.consult(ctx, p, detail) == declined {
		return errDeclined
	}
	return nil
}

func (c *call) consult(ctx context.Context, p policy, detail string) decision {
	for {
		approval := ui.Approval{TurnID: c.prompt.TurnID, CallID: c.ID, Tool: c.Name, Detail: detail, Note: c.plan.Note, Rules: p.offers}
		if c.effect == tool.Runs {
			approval.Unsaved = c.Workspace.UnsavedEdits()
		}
		if p.level != config.Ask && !p.always && len(approval.Unsaved) == 0 {
			return allowed
		}
		c.emit(ctx, "approval_request", "")
		c.hookWaiting(c.Name + " " + tool.Subject(c.Arguments))
		approved, saved := c.approve(ctx, approval)
		c.emit(ctx, "prompt_answered", "")
		if approved {
			return allowed
		}
		if !saved {
			return declined
		}
	}
}

// approve asks the user, and withdraws the question if they save its files instead.
func (c *call) approve(ctx context.Context, approval ui.Approval) (approved, saved bool) {
	asking, withdraw := context.WithCancel(ctx)
	watched := make(chan bool)
	go func() {
		saved := len(approval.Unsaved) > 0 && c.Workspace.Await(asking, func() bool { return len(c.Workspace.UnsavedEdits()) == 0 }) == nil
		if saved {
			withdraw()
		}
		watched <- saved
	}()
	approved, rule := c.user.Approve(asking, approval)
	withdraw()
	if rule != "" {
		c.remember(rule)
	}
	return approved, <-watched
}
