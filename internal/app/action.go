package app

import (
	"cmp"
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Action returns an operation that runs a plugin's action.
func (a *App) Action(action extension.UIActionPayload) (*Operation[extension.UIActionResult], error) {
	op, err := a.newOperation("")
	if err != nil {
		return nil, err
	}
	return &Operation[extension.UIActionResult]{op, func(ctx context.Context) (extension.UIActionResult, error) {
		defer op.showProgress(action.Plugin+": "+action.ActionID, "")()
		return a.runAction(ctx, action)
	}}, nil
}

// runAction runs a plugin's action and shows the user its message.
func (a *App) runAction(ctx context.Context, action extension.UIActionPayload) (extension.UIActionResult, error) {
	g := a.Host.Acquire()
	defer g.Release()
	result, err := g.RunAction(ctx, action)
	switch {
	case err != nil:
	case !result.Accepted:
		title := cmp.Or(result.Message, "the action "+action.ActionID+" was not accepted")
		a.presenter.Notify(ui.Notice{Plugin: action.Plugin, Title: title, Severity: extension.SeverityWarn})
	case result.Message != "":
		a.presenter.Notify(ui.Notice{Plugin: action.Plugin, Title: result.Message})
	}
	return result, err
}

// Submit answers a plugin's form. With nil answers, it only dismisses the form.
func (a *App) Submit(ctx context.Context, plugin, surfaceID string, answers ui.Answers) error {
	return a.Host.Current().Submit(ctx, plugin, surfaceID, answers)
}
