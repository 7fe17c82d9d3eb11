package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// RememberedRules lists the rules from Always allow that hold in any of the folders.
func (s Setup) RememberedRules(roots []string) ([]config.RememberedRule, error) {
	all, err := s.Paths.Remembered()
	return slices.DeleteFunc(all, func(r config.RememberedRule) bool {
		return !slices.ContainsFunc(roots, func(root string) bool { return workspace.RealPath(root) == r.Root })
	}), err
}

// ForgetRule removes a rule from those of the folders.
func (s Setup) ForgetRule(roots []string, rule string) error {
	rules, err := s.RememberedRules(roots)
	if err != nil {
		return err
	}
	rules = slices.DeleteFunc(rules, func(r config.RememberedRule) bool { return r.Rule != rule })
	if len(rules) == 0 {
		return fmt.Errorf("no rule %.200q is remembered here", rule)
	}
	return s.Paths.Forget(rules...)
}

// OfferToForget asks the user, in the background, which of the rules to forget.
func (a *App) OfferToForget(rules []config.RememberedRule) {
	if len(rules) == 0 {
		a.presenter.Notify(ui.Info("No rule from Always allow is remembered here"))
		return
	}
	options := []string{"Keep them all"}
	for i, r := range rules {
		options = append(options, fmt.Sprintf("%d. Forget %s", i+1, display.Line(r.Rule, display.MaxTitle)))
	}
	a.Pick("These calls are always allowed here", options, func(_ context.Context, i int) error {
		if i == 0 {
			return nil
		}
		return a.Paths.Forget(rules[i-1])
	})
}
