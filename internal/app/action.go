package app

import (
	"cmp"
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Action returns an operation that runs a plugin's action.
func (all *Plugins) Action(action extension.UIActionPayload) (*Operation[extension.UIActionResult], error) {
	op, err := all.app.newOperation("")
	if err != nil {
		return nil, err
	}
	return &Operation[extension.UIActionResult]{op, func(ctx context.Context) (extension.UIActionResult, error) {
		defer op.showProgress(action.Plugin+": "+action.ActionID, "")()
		return all.runAction(ctx, action)
	}}, nil
}

// runAction runs a plugin's action and shows the user its message.
func (all *Plugins) runAction(ctx context.Context, action extension.UIActionPayload) (extension.UIActionResult, error) {
	g := all.app.Host.Acquire()
	defer g.Release()
	result, err := g.RunAction(ctx, action)
	switch {
	case err != nil:
	case !result.Accepted:
		title := cmp.Or(result.Message, "the action "+action.ActionID+" was not accepted")
		all.app.presenter.Notify(ui.Notice{Plugin: action.Plugin, Title: title, Severity: extension.SeverityWarn})
	case result.Message != "":
		all.app.presenter.Notify(ui.Notice{Plugin: action.Plugin, Title: result.Message})
	}
	return result, err
}

// Submit answers a plugin's form. With nil answers, it only dismisses the form.
func (all *Plugins) Submit(ctx context.Context, plugin, surfaceID string, answers ui.Answers) error {
	return all.app.Host.Current().Submit(ctx, plugin, surfaceID, answers)
}
