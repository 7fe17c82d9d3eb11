package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// maxContinuations is how often hooks may keep one dialogue from ending.
const maxContinuations = 8

// sessionHooks is what a conversation keeps for the command hooks.
type sessionHooks struct {
	started []string // the plugins that have had SessionStart
	root    string   // in which they had it
	context string   // what they printed there
	told    bool     // a stored turn holds context
}

// hookSessionStart runs SessionStart for the plugins that this conversation has not yet met.
func (t *turn) hookSessionStart(ctx context.Context) {
	session := &t.conv.hooks
	fresh := slices.DeleteFunc(slices.Clone(t.hooks.plugins), func(name string) bool { return slices.Contains(session.started, name) })
	if len(fresh) == 0 {
		return
	}
	e := hook.Event{Name: plugin.EventSessionStart, Plugins: fresh, Kind: "startup"}
	if t.conv.resumed {
		e.Kind = "resume"
	}
	if t.runHooks(ctx, &e) != nil {
		return // It is tried again at the next prompt.
	}
	if session.told {
		session.context = ""
	}
	session.started, session.root = append(session.started, fresh...), t.root
	session.context, session.told = display.Join("\n\n", session.context, contextOf(&e)), false
}

// sessionContext returns what the hooks printed at SessionStart, unless the model has it.
func (t *turn) sessionContext(ctx context.Context) string {
	if t.conv.hooks.told && len(t.conv.messages) > 0 {
		return ""
	}
	text := t.guardPrinted(ctx, t.conv.hooks.context)
	if text == "" || slices.ContainsFunc(t.conv.messages, func(m extension.Message) bool { return strings.Contains(m.Content, text) }) {
		return ""
	}
	return text
}

// hookPrompt runs UserPromptSubmit on a message that has passed the guards, and adds what the hooks say.
func (t *turn) hookPrompt(ctx context.Context, message, typed string) (string, error) {
	e := hook.Event{Name: plugin.EventUserPromptSubmit, Prompt: message, Typed: typed}
	if err := t.runHooks(ctx, &e); err != nil {
		return "", err
	}
	return display.Join("\n\n", message, t.guardPrinted(ctx, contextOf(&e))), nil
}

// hookReasoning runs PostLLMCall, and returns the reasoning to store. What a vendor has signed stays as it is.
func (d *dialogue) hookReasoning(ctx context.Context, result *inference.Result) string {
	e := hook.Event{Name: plugin.EventPostLLMCall, Reasoning: result.Reasoning}
	if d.runHooks(ctx, &e) != nil || e.Reasoning == result.Reasoning || result.Reasoning == "" || result.Signature != "" {
		return result.Reasoning
	}
	if guarded := d.guardPrinted(ctx, e.Reasoning); guarded != "" {
		return guarded
	}
	return result.Reasoning
}

// hookCompaction runs PreCompact, and returns the hooks' guidance for the summary.
func (d *dialogue) hookCompaction(ctx context.Context) string {
	e := hook.Event{Name: plugin.EventPreCompact, Kind: "auto"}
	_ = d.runHooks(ctx, &e) // A stop fails the summary, and the turn notes a halt.
	return d.guardPrinted(ctx, contextOf(&e))
}

// hookCompacted returns what to add to a summary. For Claude Code's hooks, a session starts again after one.
func (d *dialogue) hookCompacted(ctx context.Context) string {
	if d.sessionID != "" {
		return ""
	}
	e := hook.Event{Name: plugin.EventSessionStart, Only: hook.Claude, Kind: "compact"}
	_ = d.runHooks(ctx, &e) // as above
	return d.guardPrinted(ctx, contextOf(&e))
}

// hookStop runs Stop, or SubagentStop, and reports whether a hook has given the model more to do.
func (d *dialogue) hookStop(ctx context.Context, answer string) (goOn bool) {
	e := hook.Event{Name: plugin.EventStop, Answer: answer, Continued: d.continuations > 0}
	if d.sessionID != "" {
		e.Name, e.AgentID, e.Agent = plugin.EventSubagentStop, d.sessionID, d.agentName
	}
	if halted, ok := errors.AsType[host.Halted](d.runHooks(ctx, &e)); ok {
		d.show(ctx, ui.EventNotice, "Plugin "+halted.Plugin+": "+redact.Text(halted.Reason))
		return false
	}
	if e.GoOn == "" || ctx.Err() != nil {
		return false
	}
	if d.continuations == maxContinuations {
		d.show(ctx, ui.EventNotice, fmt.Sprintf("Hooks have had the model go on %d times, which is the limit.", maxContinuations))
		return false
	}
	more := d.guardPrinted(ctx, contextOf(&e))
	if more == "" {
		return false
	}
	d.continuations++
	if !d.quiet {
		d.user.Show(ui.Event{Kind: ui.EventText, Text: "\n\n"})
	}
	d.show(ctx, ui.EventNotice, "A hook of "+e.GoOn+" has the model go on.")
	d.add(userMessage(more))
	return true
}

// hookFailure tells hooks of a turn that failed or was stopped. Reasonix's Stop hooks run after every turn.
func (t *turn) hookFailure(ctx context.Context, err error) {
	if t.events.own == nil { // Its prompt was refused, so it never began.
		return
	}
	e := hook.Event{Name: plugin.EventStopFailure, Error: redact.Known(err.Error()), Interrupted: ctx.Err() != nil}
	if !e.Interrupted && !blockedByHook(err) {
		t.startHooks(e)
	}
	e.Name, e.Only = plugin.EventStop, hook.Native
	t.startHooks(e)
}

// hookSessionEnd runs SessionEnd for the plugins that had SessionStart.
func (a *Agent) hookSessionEnd(c *conversation, reason string) {
	g := a.Host.Current()
	started := slices.DeleteFunc(c.hooks.started, func(name string) bool { return !g.Agreed(name) })
	g.StartHooks(hook.Event{Name: plugin.EventSessionEnd, Plugins: started, SessionID: c.id, Root: c.hooks.root, Kind: reason})
	c.hooks = sessionHooks{}
}
