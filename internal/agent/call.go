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
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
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
	alias  string // of its tool
	plan   tool.Plan
	policy policy
	result string // as the model gets it

	written  string  // its arguments before any plugin
	together []*call // all calls of its message; nil for one that has not begun
	finished bool
	said     callHooks
}

func validArguments(arguments string) bool { return jsonx.IsObject([]byte(arguments)) }

// callTools carries out the calls of one message, in order. Each plans, is
// authorised and runs: by itself, or in a batch if it writes.
func (d *dialogue) callTools(ctx context.Context, asked []extension.ToolCall) []*call {
	calls, writes := make([]*call, len(asked)), d.newBatch()
	for i, one := range asked {
		c := &call{dialogue: d, ToolCall: one, result: stoppedResult, written: one.Arguments, together: calls}
		c.Arguments, calls[i] = cmp.Or(strings.TrimSpace(c.Arguments), "{}"), c
		if !c.joinsBatch() {
			writes.carryOut(ctx)
		}
		if ctx.Err() != nil {
			continue
		}
		switch t, err := c.begin(ctx); {
		case err != nil:
			c.finish(ctx, "", refusal{error: err})
		case t.Spec().Effect == tool.Writes:
			writes.add(ctx, c, t)
		default:
			writes.carryOut(ctx) // A plugin may have turned a write into this call.
			output, err := c.runAlone(ctx, t)
			c.finish(ctx, output, err)
		}
	}
	writes.carryOut(ctx)
	return calls
}

func (c *call) joinsBatch() bool {
	return c.Writing != OneByOne && slices.ContainsFunc(c.tools, func(t tool.Tool) bool {
		return t.Spec().Schema.Name == c.Name && t.Spec().Effect == tool.Writes
	})
}

func (c *call) find() (tool.Tool, error) {
	i := slices.IndexFunc(c.tools, func(t tool.Tool) bool { return t.Spec().Schema.Name == c.Name })
	switch {
	case c.hooks.halted != nil:
		return nil, c.hooks.halted
	case c.Untrusted:
		return nil, errors.New("no tool runs in an untrusted workspace")
	case i < 0:
		return nil, fmt.Errorf("there is no tool %.80q", c.Name)
	case !validArguments(c.Arguments):
		return nil, errors.New("the arguments are not a JSON object")
	}
	return c.tools[i], nil
}

// begin shows the call and passes it through tool.before, which may change it.
func (c *call) begin(ctx context.Context) (tool.Tool, error) {
	c.emit(ctx, "tool_dispatch", "")
	c.user.Show(ui.Event{Kind: ui.EventTool, CallID: c.ID, Name: c.Name, Arguments: c.Arguments, Subject: tool.Subject(c.Arguments)})
	if _, err := c.find(); err != nil {
		return nil, err
	}
	before := extension.ToolBeforePayload{Name: c.Name, Arguments: c.Arguments}
	if _, err := host.ToolBefore.Fire(ctx, c.gen, &before); err != nil {
		return nil, err
	}
	c.Name, c.Arguments = before.Name, before.Arguments
	if err := c.hookBeforeApproval(ctx); err != nil {
		return nil, err
	}
	return c.find()
}

// makePlan sets the call's plan and its policy. draft is nil unless it writes.
func (c *call) makePlan(ctx context.Context, t tool.Tool, draft *review.Draft) (err error) {
	cfg, _ := c.Config.Current()
	env := c.env(cfg)
	c.effect, c.alias, env.Draft = t.Spec().Effect, t.Spec().Alias, draft
	env.Written, env.Room = c.written, c.room
	env.Delegate = func(ctx context.Context, agent plugin.Template, task string) (string, error) {
		return c.delegate(ctx, agent, task, c)
	}
	env.ShowOutput = func(lines string) { c.user.Show(ui.Event{Kind: ui.EventToolOutput, CallID: c.ID, Text: lines}) }
	c.plan, err = t.Plan(c.sourced(ctx), env, []byte(c.Arguments))
	c.policy = c.policyFor(cfg, c.plan)
	if err != nil {
		return err
	}
	return c.hookPolicy(ctx)
}

// sourced returns the context of the call's plan and run, which notes the files that they load.
func (c *call) sourced(ctx context.Context) context.Context {
	return sources.ViaTool(ctx, c.ID)
}

// runAlone plans, authorises and runs a call that is no write.
func (c *call) runAlone(ctx context.Context, t tool.Tool) (string, error) {
	err := c.makePlan(ctx, t, nil)
	if err != nil && c.policy.level == config.Deny { // The model should not mend a call that is denied anyway.
		return "", cmp.Or(c.authorize(ctx, denied), err)
	}
	if err != nil {
		return "", err
	}
	if err := c.permit(ctx, c.policy, c.plan.Detail); err != nil {
		return "", err
	}
	if c.effect == tool.Reads && !c.plan.FollowsCommand {
		return c.plan.Run(c.sourced(ctx), review.Applied{})
	}
	return c.runOnDisk(ctx)
}

// finish sets what the model is told, and shows it.
func (c *call) finish(ctx context.Context, output string, err error) {
	result, failed := c.guardResult(ctx, output, err)
	c.result, c.finished = c.fitted(ctx, result+c.hookContext(ctx, failed)), true
	c.emit(ctx, "tool_result", "")
	c.user.Show(ui.Event{Kind: ui.EventToolResult, CallID: c.ID, Name: c.Name, Text: display.Clip(c.result, maxShownBytes), IsError: failed})
	if todos, ok := tool.TodosEvent(c.ID, c.Name, c.Arguments); ok && !failed {
		c.user.Show(todos)
	}
}

// guardResult passes the outcome of a call that ran, or a hook's reason to refuse it, through tool.after.
func (c *call) guardResult(ctx context.Context, output string, err error) (result string, failed bool) {
	byHook := blockedByHook(err)
	if byHook {
		sources.NoteUnknown(ctx)
	} else if _, refused := errors.AsType[refusal](err); refused {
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
	c.masks.LearnMarked(output, after.Result)
	if !byHook {
		c.hookAfterRun(ctx, after.Result, after.IsError)
	}
	return after.Result, after.IsError
}

func (d *dialogue) env(cfg *config.Config) tool.Env {
	return tool.Env{Workspace: d.Workspace, Gen: d.gen, Root: d.root, Seen: d.view, KeyVariables: cfg.KeyVariables(),
		Unreadable: d.unreadable(cfg), ConversationID: d.conv.id, Jobs: d.Jobs, SkillFolders: d.skillFolders}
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
