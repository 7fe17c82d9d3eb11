package main

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
)

// originFolder marks a plugin that was named by its folder, and need not be installed.
const originFolder = "folder"

// installedPlugins prints the store's warnings on standard error.
func installedPlugins(s installed.Store) ([]installed.Entry, error) {
	entries, warnings, err := s.Entries()
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "reasonix-ls:", terminalLine(warning))
	}
	return entries, err
}

// findPlugin reads target as an installed name, and failing that as a folder.
func findPlugin(s installed.Store, target string) (installed.Entry, error) {
	if plugin.ValidName(target) {
		entries, err := installedPlugins(s)
		if err != nil {
			return installed.Entry{}, err
		}
		for _, e := range entries {
			if e.Name == target {
				return e, nil
			}
		}
	}
	if _, err := os.Stat(target); err != nil {
		return installed.Entry{}, fmt.Errorf("%q is neither an installed plugin nor a folder; see: reasonix-ls plugin list", target)
	}
	return installed.Entry{Plugin: plugin.Load(target), Origin: originFolder}, nil
}

func listPlugins(_ context.Context, s installed.Store, _ []string) error {
	entries, err := installedPlugins(s)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		fmt.Println("No plugins. Add one with: reasonix-ls plugin install FOLDER|URL")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tVERSION\tSTATE\tORIGIN\tDETAIL")
	for _, e := range entries {
		detail := e.Description
		if e.Err != nil {
			detail = e.Err.Error()
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", terminalLine(e.Name), terminalLine(e.Version), e.State(), e.Origin, terminalLine(detail))
	}
	return table.Flush()
}

func newPluginShow(f *flags) *cobra.Command {
	var asJSON bool
	cmd := f.pluginCommand("show NAME|FOLDER", "Describe a plugin without starting it", cobra.ExactArgs(1),
		func(_ context.Context, s installed.Store, args []string) error {
			e, err := findPlugin(s, args[0])
			if err != nil {
				return err
			}
			d := e.Describe()
			if !asJSON {
				fmt.Print(d)
				return e.Err
			}
			data, err := json.Marshal(d, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
			if err != nil {
				return err
			}
			fmt.Printf("%s\n", data)
			return e.Err
		})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
