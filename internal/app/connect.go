package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/connect"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Connect returns an operation that sets a model up and makes it the default.
// Its result is nil if the user gives up. See [connect.Options] for the arguments.
func (a *App) Connect(provider string, keepsKey bool) (*Operation[*connect.Result], error) {
	op, err := a.newOperation("")
	if err != nil {
		return nil, err
	}
	return &Operation[*connect.Result]{op, func(ctx context.Context) (*connect.Result, error) {
		result, err := connect.Run(ctx, connect.Options{Dialog: op.dialog(), Config: a.Config, Keys: a.keys, Backends: a.Backends,
			Check: a.checkModel, Provider: provider, KeepsKey: keepsKey})
		if errors.Is(err, ui.ErrDismissed) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if result.Forgotten != "" {
			a.Settings.refresh()
			a.presenter.Notify(ui.Info("The saved key for " + result.Forgotten + " is forgotten"))
		} else {
			a.presenter.Notify(a.adoptModel(result.Ref))
		}
		return &result, nil
	}}, nil
}

func (a *App) checkModel(ctx context.Context, spec providers.Spec, key providers.KeyFunc, model string) error {
	return a.whenReady(ctx, func(g *host.Generation) error { return a.Models.Check(ctx, g, spec, key, model) })
}

// adoptModel puts in force the default that was just written, over any remembered choice.
func (a *App) adoptModel(ref string) ui.Notice {
	defer a.presenter.StatusChanged()
	a.Settings.refresh()
	a.Completions.Resume()
	if cfg, _ := a.Config.Current(); cfg.DefaultModel != ref {
		if err := a.Config.ChooseModel(ref); err != nil {
			return ui.Warning(fmt.Sprintf("%s was saved, but is not the default: %v", ref, err))
		}
	}
	return ui.Info("Connected: the model is now " + ref)
}
