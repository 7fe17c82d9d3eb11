package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// ChooseModel makes a model the default, and returns its whole ref.
func (a *App) ChooseModel(ctx context.Context, ref string) (string, error) {
	g := a.Host.Current()
	if err := g.Settle(ctx); err != nil {
		return "", err
	}
	model, err := a.Models.Model(g, ref)
	if err != nil {
		return "", err
	}
	defer a.presenter.StatusChanged()
	return model.Ref, a.Config.ChooseModel(model.Ref)
}

// OfferModels asks the user, in the background, which model is to be the default.
func (a *App) OfferModels(ctx context.Context) error {
	g := a.Host.Current()
	if err := g.Settle(ctx); err != nil {
		return err
	}
	cfg, _ := a.Config.Current()
	refs := a.Models.Refs(g)
	a.Pick("Choose a model in place of "+cmp.Or(cfg.DefaultModel, "none"), refs, func(ctx context.Context, i int) error {
		ref, err := a.ChooseModel(ctx, refs[i])
		if err == nil {
			a.presenter.Acknowledge("The model is now " + ref)
		}
		return err
	})
	return nil
}

// SetKey gives a provider a key for as long as the server runs. With an
// address, the key is used only while that is the provider's.
func (a *App) SetKey(provider, address, key string) error {
	cfg, _ := a.Config.Current()
	if !slices.ContainsFunc(cfg.Providers, func(spec providers.Spec) bool { return spec.Name == provider }) {
		// The name is left out, in case the two arguments were swapped.
		return fmt.Errorf("no provider of that name is in %s", a.Paths.File)
	}
	a.keys.Set(provider, address, key)
	a.Completions.Resume()
	a.presenter.StatusChanged()
	return nil
}
