package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func newSetup(f *flags) *cobra.Command {
	var provider string
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Connect a model: pick a server, give a key, and check that it answers",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			a := app.Start(setup, app.Session{Presenter: newPrompter(os.Stdin), Encoding: workspace.UTF8})
			defer a.Close()
			op, err := a.Connect(provider, false)
			if err != nil {
				return err
			}
			result, err := op.Wait(cmd.Context())
			if result == nil && (err == nil || cmd.Context().Err() != nil) {
				return ui.ErrDismissed
			}
			return err
		},
	}
	cmd.Flags().StringVar(&provider, "provider", "", "give the configured provider `NAME` a new key")
	return cmd
}
