package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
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
	cmd.AddCommand(&cobra.Command{Use: "ask", Short: "Answer the consent questions that a chat in this folder would ask", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return here(func(setup app.Setup, roots, _ []string) error { return askConsents(cmd.Context(), setup, roots[0]) })(cmd, args)
		}})
	return cmd
}

func askConsents(ctx context.Context, setup app.Setup, root string) error {
	open := setup.OpenConsents(root)
	if len(open) == 0 {
		fmt.Fprintln(os.Stderr, "No question is open in this folder. To change an answer, forget it first.")
	}
	dialog := ui.Dialog{Ask: newPrompter(os.Stdin).Ask}
	for _, request := range open {
		picked, err := dialog.Pick(ctx, request.Title, request.Message, "Allow", "Deny")
		if err == nil {
			err = setup.Paths.RememberConsent(request.Answered(picked == 0))
		}
		if err != nil {
			return err
		}
	}
	return nil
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
