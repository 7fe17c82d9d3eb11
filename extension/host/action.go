package host

import (
	"context"
	"fmt"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// workLimit bounds an action, a submission and a tool call.
const workLimit = 5 * time.Minute

// running returns the live process of a plugin.
func (g *Generation) running(name string) (*run, error) {
	s := g.find(name)
	if s == nil {
		return nil, fmt.Errorf("there is no plugin named %q", name)
	}
	now := s.snapshot()
	if now.run == nil {
		return nil, s.down(now.err)
	}
	return now.run, nil
}

// HasAction reports whether a plugin has declared an action.
func (g *Generation) HasAction(plugin, id string) bool {
	s := g.find(plugin)
	return s != nil && hasAction(s.snapshot().offer.actions, id)
}

// RunAction passes an action through UIAction and delivers it to its owner.
func (g *Generation) RunAction(ctx context.Context, action extension.UIActionPayload) (extension.UIActionResult, error) {
	var result extension.UIActionResult
	if err := g.Settle(ctx); err != nil {
		return result, err
	}
	r, err := g.running(action.Plugin)
	if err != nil {
		return result, err
	}
	id := action.ActionID
	if !g.HasAction(r.name, id) {
		return result, fmt.Errorf("plugin %s has declared no action %q", r.name, id)
	}
	if _, err := uiAction.Fire(ctx, g, &action); err != nil {
		return result, err
	}
	defer r.modelCalls.beginAction(ctx)()
	params := extension.UIActionParams{ActionID: id, SessionID: r.session.SessionID, Generation: r.session.Generation, Args: action.Args}
	if err := r.call(ctx, workLimit, extension.MethodUIAction, params, &result); err != nil {
		return result, fmt.Errorf("plugin %s failed to run %s: %w", r.name, id, err)
	}
	result.Message = display.Clip(redact.Text(result.Message), maxLogLine)
	return result, nil
}

// CallTool runs one of a plugin's tools. Arguments is a JSON object.
func (g *Generation) CallTool(ctx context.Context, plugin, tool string, arguments []byte) (extension.ToolCallResult, error) {
	var result extension.ToolCallResult
	r, err := g.running(plugin)
	if err != nil {
		return result, err
	}
	params := extension.ToolCallParams{Name: tool, Arguments: arguments, TimeoutMillis: int(workLimit.Milliseconds())}
	if err := r.call(ctx, workLimit, extension.MethodToolCall, params, &result); err != nil {
		return result, fmt.Errorf("plugin %s failed to run the tool %s: %w", plugin, tool, err)
	}
	return result, nil
}
