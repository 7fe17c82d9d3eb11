package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
)

func newUndo(f *flags) *cobra.Command {
	return &cobra.Command{
		Use:   "undo",
		Short: "Take back the latest changes that a model's tools made in this folder",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			a, err := startHere(setup, agent.NoWrites)
			if err != nil {
				return err
			}
			defer a.Close()
			undone, err := a.Changes.Undo(cmd.Context(), "", "")
			if err == nil && len(undone.Kept) > 0 {
				return errors.New("some files were not restored")
			}
			return err
		},
	}
}
