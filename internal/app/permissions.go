package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func isOneOf(roots []string, realRoot string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return workspace.RealPath(root) == realRoot })
}

// RememberedRules lists the rules from Always allow that hold in any of the folders.
func (s Setup) RememberedRules(roots []string) ([]config.RememberedRule, error) {
	all, err := s.Paths.Remembered()
	return slices.DeleteFunc(all, func(r config.RememberedRule) bool { return !isOneOf(roots, r.Root) }), err
}

// RememberedConsents lists the answers to consent questions that hold in any of the folders.
func (s Setup) RememberedConsents(roots []string) ([]config.Consent, error) {
	all, err := s.Paths.Consents()
	return slices.DeleteFunc(all, func(c config.Consent) bool { return c.Root != "" && !isOneOf(roots, c.Root) }), err
}

// ForgetRule removes a rule, or the consent with that subject, from those of the folders.
func (s Setup) ForgetRule(roots []string, rule string) error {
	rules, rulesErr := s.RememberedRules(roots)
	consents, consentsErr := s.RememberedConsents(roots)
	rules = slices.DeleteFunc(rules, func(r config.RememberedRule) bool { return r.Rule != rule })
	consents = slices.DeleteFunc(consents, func(c config.Consent) bool { return c.Subject != rule })
	switch {
	case len(rules) > 0:
		return s.Paths.Forget(rules...)
	case len(consents) > 0:
		return s.Paths.ForgetConsents(consents...)
	}
	return cmp.Or(rulesErr, consentsErr, fmt.Errorf("no rule %.200q is remembered here", rule))
}

// ConsentLine is how a remembered answer is listed.
func ConsentLine(c config.Consent) string {
	if c.Allowed {
		return display.Unambiguous(c.Subject) + " (allowed)"
	}
	return display.Unambiguous(c.Subject) + " (denied)"
}

// OfferToForget asks the user, in the background, which of the rules and consents to forget.
func (a *App) OfferToForget(rules []config.RememberedRule, consents []config.Consent) {
	if len(rules)+len(consents) == 0 {
		a.presenter.Notify(ui.Info("No rule from Always allow is remembered here"))
		return
	}
	title, options := "These calls are always allowed here", []string{"Keep them all"}
	offer := func(text string) {
		options = append(options, fmt.Sprintf("%d. Forget %s", len(options), display.Line(text, display.MaxTitle)))
	}
	for _, r := range rules {
		offer(r.Rule)
	}
	for _, c := range consents {
		title = "These answers are remembered here"
		offer(ConsentLine(c))
	}
	a.Pick(title, options, func(_ context.Context, i int) error {
		switch {
		case i == 0:
			return nil
		case i <= len(rules):
			return a.Paths.Forget(rules[i-1])
		}
		return a.Paths.ForgetConsents(consents[i-1-len(rules)])
	})
}
