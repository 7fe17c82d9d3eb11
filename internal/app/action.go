package app

import (
	"cmp"
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
)

// RunAction runs a plugin's action and shows the user its message.
func (a *App) RunAction(ctx context.Context, action extension.UIActionPayload) (extension.UIActionResult, error) {
	g := a.Host.Acquire()
	defer g.Release()
	result, err := g.RunAction(ctx, action)
	switch {
	case err != nil:
	case !result.Accepted:
		title := cmp.Or(result.Message, "the action "+action.ActionID+" was not accepted")
		a.Host.Tell(host.Notice{Plugin: action.Plugin, Title: title, Severity: extension.SeverityWarn})
	case result.Message != "":
		a.Host.Tell(host.Notice{Plugin: action.Plugin, Title: result.Message})
	}
	return result, err
}
