package bridge

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

func (c *commands) action(args wire.ActionArgs) (job[*wire.ActionResult], error) {
	if args.Plugin == "" || args.ActionID == "" {
		return nil, client.InvalidParams("give a plugin and an actionId")
	}
	action := extension.UIActionPayload{Plugin: args.Plugin, ActionID: args.ActionID, Args: map[string]string{}}
	maps.Copy(action.Args, args.Args)
	op, err := c.app.Plugins.Action(action)
	if err != nil {
		return nil, err
	}
	if !args.Wait {
		return started(op, (*wire.ActionResult)(nil)), nil
	}
	return func(ctx context.Context) (*wire.ActionResult, error) {
		result, err := op.Wait(ctx)
		return new(wire.ActionResult(result)), err
	}, nil
}

func (c *commands) submit(args wire.SubmitArgs) (job[wire.Null], error) {
	var answers ui.Answers
	if args.Values != nil {
		answers = ui.Answers{}
		maps.Copy(answers, *args.Values)
	}
	return noResult(func(ctx context.Context) error {
		return c.app.Plugins.Submit(ctx, args.Plugin, args.SurfaceID, answers)
	}), nil
}

func (c *commands) panel(args wire.PanelArgs) (job[wire.PanelResult], error) {
	shown := c.app.Surfaces.List()
	i := slices.IndexFunc(shown, func(s ui.Surface) bool { return s.Plugin == args.Plugin && s.ID == args.SurfaceID && s.Card != nil })
	if i < 0 {
		return nil, fmt.Errorf("plugin %s shows no panel %q", args.Plugin, args.SurfaceID)
	}
	return func(ctx context.Context) (wire.PanelResult, error) {
		u, err := c.presenter.ShowPanel(ctx, shown[i])
		return wire.PanelResult{URI: u}, err
	}, nil
}

func (c *commands) answer(args wire.AnswerArgs) (job[wire.Null], error) {
	give, err := c.presenter.Answer(args)
	if err != nil {
		return nil, err
	}
	return noResult(func(ctx context.Context) error {
		give(ctx)
		return nil
	}), nil
}

func (c *commands) reload(wire.NoArgs) (job[wire.Null], error) {
	c.app.Completions.Resume()
	if c.client.HidesResults { // First, so that a plugin's fault has the last word.
		c.presenter.Notify(ui.Info("Reloading the config and the plugins"))
	}
	return noResult(func(ctx context.Context) error {
		c.app.Servers.Restart()
		return c.app.Plugins.Reload(ctx)
	}), nil
}
