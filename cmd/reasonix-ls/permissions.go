package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

func newPermissions(f *flags) *cobra.Command {
	here := func(run func(setup app.Setup, roots, args []string) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			root, err := os.Getwd()
			if err != nil {
				return err
			}
			return run(setup, []string{root}, args)
		}
	}
	cmd := &cobra.Command{Use: "permissions", Short: "List the Always allow rules and the consents that are remembered for this folder", Args: cobra.NoArgs, RunE: here(listRules)}
	cmd.AddCommand(&cobra.Command{Use: "forget RULE", Short: "Forget one of those rules or consents", Args: cobra.ExactArgs(1), RunE: here(forgetRule)})
	return cmd
}

func listRules(setup app.Setup, roots, _ []string) error {
	rules, err := setup.RememberedRules(roots)
	for _, r := range rules {
		fmt.Println(display.Unambiguous(r.Rule))
	}
	consents, consentsErr := setup.RememberedConsents(roots)
	for _, c := range consents {
		fmt.Println(app.ConsentLine(c))
	}
	err = errors.Join(err, consentsErr)
	if err == nil && len(rules)+len(consents) == 0 {
		fmt.Fprintln(os.Stderr, "No rule is remembered for this folder.")
	}
	return err
}

// forgetRule takes a rule as it was listed, which may be in quotes.
func forgetRule(setup app.Setup, roots, args []string) error {
	rule := args[0]
	if unquoted, err := strconv.Unquote(rule); err == nil {
		rule = unquoted
	}
	return setup.ForgetRule(roots, rule)
}
