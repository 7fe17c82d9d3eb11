package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/internal/scaffold"
)

func newPluginNew() *cobra.Command {
	var language string
	cmd := &cobra.Command{
		Use: "new NAME --lang go|python|js", Short: "Write a working plugin, with a test and the SDK, into a new folder",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || language == "" {
				return errors.New("give one name and a language; usage: " + cmd.UseLine())
			}
			commands, err := scaffold.Write(".", args[0], language)
			if err != nil {
				return err
			}
			fmt.Printf("Wrote %s. To test and use it:\n\n  cd %[1]s\n", args[0])
			for _, command := range append(commands, "reasonix-ls plugin doctor .", "reasonix-ls plugin link .") {
				fmt.Println(" ", command)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&language, "lang", "", "the plugin's `LANGUAGE`: go, python or js")
	return cmd
}
