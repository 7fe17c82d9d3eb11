package agent

import (
	"context"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// callHooks is what command hooks have said of one call.
type callHooks struct {
	permission string // hook.Allow, hook.Ask or empty
	requested  bool   // PermissionRequest has run
	context    string // for the model; no guard has seen it
}

func (c *call) toolEvent(name string, only hook.Formats) *hook.Event {
	return &hook.Event{Name: name, Only: only, Call: c.ToolCall, AgentID: c.sessionID, Agent: c.agentName}
}

// runToolHooks keeps what the hooks have for the model until the call's result.
func (c *call) runToolHooks(ctx context.Context, e *hook.Event) error {
	var written []string
	if c.effect == tool.Writes && e.Name == plugin.EventPostToolUse {
		written = c.plan.Paths
	}
	err := c.runHooks(ctx, e, written...)
	c.said.context = display.Join("\n\n", c.said.context, contextOf(e))
	return err
}

// hookBeforeApproval runs Claude Code's PreToolUse. Arguments that it changes pass tool.before again.
func (c *call) hookBeforeApproval(ctx context.Context) error {
	if _, err := c.find(); err != nil {
		return err
	}
	e := c.toolEvent(plugin.EventPreToolUse, hook.Claude)
	if err := c.runToolHooks(ctx, e); err != nil {
		return err
	}
	c.said.permission = e.Permission
	if e.Call.Arguments == c.Arguments {
		return nil
	}
	sources.NoteUnknown(ctx) // A result may quote them.
	before := extension.ToolBeforePayload{Name: c.Name, Arguments: e.Call.Arguments}
	if _, err := host.ToolBefore.Fire(ctx, c.gen, &before); err != nil {
		return err
	}
	c.Name, c.Arguments = before.Name, before.Arguments
	return nil
}

// hookPolicy lets hooks add a question to a planned call, answer an ordinary
// one, or refuse. They can't change what is denied or always asked.
func (c *call) hookPolicy(ctx context.Context) error {
	p := &c.policy
	if c.said.permission == hook.Ask {
		p.always, p.offers = true, nil
		if p.level == config.Allow {
			p.level = config.Ask
		}
	}
	asks := p.level == config.Ask && (p.always || c.said.permission != hook.Allow && (c.effect != tool.Writes || !c.acceptRest))
	if asks && !c.said.requested {
		e := c.toolEvent(plugin.EventPermissionRequest, hook.Both)
		e.Subject, c.said.requested = tool.Subject(c.Arguments), true
		if err := c.runToolHooks(ctx, e); err != nil {
			return refusal{error: err}
		}
		if e.Permission == hook.Allow && c.said.permission == "" {
			c.said.permission = hook.Allow
		}
	}
	if c.said.permission == hook.Allow && p.level == config.Ask && !p.always {
		p.level = config.Allow
	}
	return nil
}

// hookWaiting tells hooks that the turn waits for the user.
func (t *turn) hookWaiting(what string) {
	if t.Writing.canAsk() {
		t.startHooks(hook.Event{Name: plugin.EventNotification, Kind: "permission_prompt", Message: "Approval needed: " + what})
	}
}

// hookBeforeRun runs Reasonix's PreToolUse, once nothing else stands in the call's way.
func (c *call) hookBeforeRun(ctx context.Context) error {
	if err := c.runToolHooks(ctx, c.toolEvent(plugin.EventPreToolUse, hook.Native)); err != nil {
		return refusal{error: err}
	}
	return nil
}

// hookAfterRun shows hooks a result as the guards left it. Reasonix's PostToolUse follows a failure too.
func (c *call) hookAfterRun(ctx context.Context, result string, failed bool) {
	after := c.toolEvent(plugin.EventPostToolUse, hook.Both)
	after.Result = result
	if failed {
		after.Error, after.Only = result, hook.Native
		failure := *after
		failure.Name, failure.Only = plugin.EventPostToolUseFailure, hook.Both
		_ = c.runToolHooks(ctx, &failure) // The call has run, and the turn notes a stop or a halt.
	}
	_ = c.runToolHooks(ctx, after)
}

// hookContext returns what hooks add to the call's result, once it has passed tool.after.
func (c *call) hookContext(ctx context.Context, failed bool) string {
	if c.said.context == "" {
		return ""
	}
	after := extension.ToolAfterPayload{Name: c.Name, Arguments: c.Arguments, Result: redact.Known(c.said.context), IsError: failed}
	if _, err := host.ToolAfter.Fire(ctx, c.gen, &after); err != nil {
		c.warnOutputWithheld(ctx, err)
		return ""
	}
	c.masks.LearnMarked(c.said.context, after.Result)
	sources.NoteUnknown(ctx)
	return "\n\n" + strings.TrimSpace(after.Result)
}
