package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	maxResultBytes = 512 << 10
	maxShownBytes  = 4 << 10 // of a result, in the editor
	stoppedResult  = "error: the user stopped the turn"
)

// call is one use of a tool.
type call struct {
	*dialogue
	extension.ToolCall
	effect tool.Effect
}

func validArguments(arguments string) bool { return jsonx.IsObject([]byte(arguments)) }

// callTool returns what the model is told.
func (d *dialogue) callTool(ctx context.Context, asked extension.ToolCall) string {
	if ctx.Err() != nil {
		return stoppedResult
	}
	c := &call{dialogue: d, ToolCall: asked}
	c.Arguments = cmp.Or(strings.TrimSpace(c.Arguments), "{}")
	d.emit(ctx, "tool_dispatch", "")
	d.user.Show(ui.Event{Kind: ui.EventTool, CallID: c.ID, Name: c.Name, Arguments: c.Arguments, Subject: tool.Subject(c.Arguments)})
	result, failed := c.carryOut(ctx)
	d.emit(ctx, "tool_result", "")
	d.user.Show(ui.Event{Kind: ui.EventToolResult, CallID: c.ID, Name: c.Name, Text: display.Clip(result, maxShownBytes), IsError: failed})
	return result
}

func (c *call) find() (tool.Tool, error) {
	i := slices.IndexFunc(c.tools, func(t tool.Tool) bool { return t.Spec().Schema.Name == c.Name })
	switch {
	case c.Untrusted:
		return nil, errors.New("no tool runs in an untrusted workspace")
	case i < 0:
		return nil, fmt.Errorf("there is no tool %.80q", c.Name)
	case !validArguments(c.Arguments):
		return nil, errors.New("the arguments are not a JSON object")
	}
	return c.tools[i], nil
}

func (c *call) carryOut(ctx context.Context) (result string, failed bool) {
	if _, err := c.find(); err != nil {
		return c.failure(ctx, err), true
	}
	before := extension.ToolBeforePayload{Name: c.Name, Arguments: c.Arguments}
	if _, err := host.ToolBefore.Fire(ctx, c.gen, &before); err != nil {
		return c.failure(ctx, err), true
	}
	c.Name, c.Arguments = before.Name, before.Arguments
	found, err := c.find()
	if err != nil {
		return c.failure(ctx, err), true
	}
	output, err := c.planAndRun(c.sources.from(ctx, history.ViaTool, c.ID), found)
	if _, refused := errors.AsType[refusal](err); refused {
		return c.failure(ctx, err), true
	}
	if err != nil {
		output = strings.TrimSpace(c.failure(ctx, err) + "\n" + output)
	}
	output = clip(redact.Known(strings.ToValidUTF8(output, "\uFFFD")), maxResultBytes)
	after := extension.ToolAfterPayload{Name: c.Name, Arguments: c.Arguments, Result: output, IsError: err != nil}
	// Output that the guards did not get to see is not kept, even after a stop.
	if _, err := host.ToolAfter.Fire(ctx, c.gen, &after); err != nil {
		return c.failure(ctx, err), true
	}
	return after.Result, after.IsError
}

// planAndRun is the one way in which a tool runs: it plans, it is authorised, and it runs.
func (c *call) planAndRun(ctx context.Context, t tool.Tool) (string, error) {
	cfg, _ := c.Config.Current()
	c.effect = t.Spec().Effect
	plan, err := t.Plan(ctx, c.env(cfg), []byte(c.Arguments))
	policy := c.policyFor(cfg, plan)
	if err != nil && policy.level == config.Deny { // The model should not mend a call that is denied anyway.
		return "", cmp.Or(c.authorize(ctx, denied), err)
	}
	if err != nil {
		return "", err
	}
	var applied review.Applied
	if plan.Change != nil {
		applied, err = c.permitChange(ctx, policy, plan.Change)
	} else {
		err = c.permit(ctx, policy, plan.Detail)
	}
	if err != nil {
		return "", err
	}
	return plan.Run(ctx, applied)
}

func (d *dialogue) env(cfg *config.Config) tool.Env {
	return tool.Env{Workspace: d.Workspace, Gen: d.gen, Root: d.root, Seen: d.seen, Sent: d.sent, KeyVariables: cfg.KeyVariables(),
		Unreadable: d.unreadable(cfg),
		Delegate: func(ctx context.Context, agent plugin.Template, task string) (string, error) {
			return d.delegate(ctx, agent, task, false)
		}}
}

// failure words an error for the model, and shows the user any sidecar's block.
func (c *call) failure(ctx context.Context, err error) string {
	blocked, byPlugin := errors.AsType[*host.Blocked](err)
	refused, byPolicy := errors.AsType[refusal](err)
	switch {
	case ctx.Err() != nil:
		return stoppedResult
	case byPlugin:
		c.user.Warn(c.Name + ": " + err.Error())
		return "blocked: " + cmp.Or(blocked.Reason, "by the plugin "+blocked.Plugin)
	case byPolicy && refused.ruled:
		return "blocked: " + err.Error()
	}
	return "error: " + err.Error()
}
