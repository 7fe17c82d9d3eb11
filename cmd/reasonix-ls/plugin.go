package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

func newPlugin(f *flags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "plugin", Short: "Create, install, list and check plugins", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		newPluginNew(),
		newPluginInstall(f),
		newPluginAdd(f, "link FOLDER", "Use a plugin where it is, as its files change", installed.Store.Link),
		f.pluginCommand("list", "List the plugins, those of Reasonix included", cobra.NoArgs, listPlugins),
		newPluginShow(f),
		newPluginSwitch(f, "enable NAME", "Turn a plugin on", "Enabled", true),
		newPluginSwitch(f, "disable NAME", "Turn a plugin off", "Disabled", false),
		newPluginAllow(f),
		newPluginUpdate(f),
		newPluginRemove(f),
		f.pluginCommand("doctor [NAME|FOLDER]", "Start plugins and check their handshake", cobra.MaximumNArgs(1),
			func(ctx context.Context, s installed.Store, args []string) error {
				return pluginDoctor(ctx, s, append(args, f.plugins...))
			}),
	)
	return cmd
}

func (f *flags) pluginCommand(use, short string, args cobra.PositionalArgs, run func(context.Context, installed.Store, []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, given []string) error {
			if err := args(cmd, given); err != nil {
				return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, given []string) error {
			paths, err := config.FindPaths(f.config)
			if err != nil {
				return err
			}
			return run(cmd.Context(), installed.Store{DataDir: paths.DataDir, ReasonixHome: paths.ReasonixHome}, given)
		},
	}
}

func newPluginAdd(f *flags, use, short string, add func(installed.Store, context.Context, string, installed.Options) (installed.Entry, error)) *cobra.Command {
	var o installed.Options
	var yes bool
	cmd := f.pluginCommand(use, short, cobra.ExactArgs(1), func(ctx context.Context, s installed.Store, args []string) error {
		o.Confirm = askTrust(ctx, yes)
		e, err := add(s, ctx, args[0], o)
		if err == nil {
			fmt.Printf("%s is %s and enabled. Check it with: reasonix-ls plugin doctor %[1]s\n", e.Name, e.Origin)
		}
		return err
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "trust the plugin without being asked")
	cmd.Flags().StringVar(&o.Name, "name", "", "use `NAME` instead of the manifest's name")
	cmd.Flags().BoolVar(&o.Replace, "replace", false, "replace an installed plugin of the same name")
	return cmd
}

func newPluginInstall(f *flags) *cobra.Command {
	var entry string
	cmd := newPluginAdd(f, "install FOLDER|URL", "Copy a plugin from a folder, a git repository or a marketplace",
		func(s installed.Store, ctx context.Context, source string, o installed.Options) (installed.Entry, error) {
			o.Choose = listMarketplace
			if plugin.ValidName(entry) { // A path is meant as in other commands, and has no effect here.
				o.Plugin = entry
			}
			return s.Install(ctx, source, o)
		})
	cmd.Flags().StringVar(&entry, "plugin", "", "install the marketplace's entry `NAME`")
	return cmd
}

// listMarketplace prints the entries, and chooses none.
func listMarketplace(listings []plugin.Listing) (string, error) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, l := range listings {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", terminalLine(l.Name), display.Line(l.Description, 100))
	}
	return "", errors.Join(table.Flush(), errors.New("this is a marketplace; add --plugin NAME to install one of the plugins above"))
}

func newPluginUpdate(f *flags) *cobra.Command {
	var yes bool
	cmd := f.pluginCommand("update NAME", "Copy a plugin again from where it came", cobra.ExactArgs(1), func(ctx context.Context, s installed.Store, args []string) error {
		e, err := s.Update(ctx, args[0], installed.Options{Confirm: askTrust(ctx, yes)})
		if err == nil {
			fmt.Println("Updated", terminalLine(e.Name+" "+e.Version))
		}
		return err
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "trust the plugin without being asked")
	return cmd
}

// askTrust shows what is about to be installed, and asks unless the answer is already yes.
func askTrust(ctx context.Context, yes bool) func(installed.Entry) error {
	return func(e installed.Entry) error {
		fmt.Print(e.Consent())
		if yes {
			return nil
		}
		return confirmTrust(ctx, os.Stdin)
	}
}

// confirmTrust takes anything but a yes, the end of input included, as a refusal.
func confirmTrust(ctx context.Context, in io.Reader) error {
	fmt.Print("Trust this plugin? [y/N] ")
	answers := make(chan string, 1)
	go func() {
		lines := bufio.NewScanner(in)
		lines.Scan()
		answers <- strings.ToLower(strings.TrimSpace(lines.Text()))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	fmt.Println()
	return errors.New("not confirmed, so nothing was installed; answer y, or add --yes")
}

func newPluginSwitch(f *flags, use, short, done string, enabled bool) *cobra.Command {
	return f.pluginCommand(use, short, cobra.ExactArgs(1), func(ctx context.Context, s installed.Store, args []string) error {
		err := s.SetEnabled(ctx, args[0], enabled)
		if err == nil {
			fmt.Println(done, terminalLine(args[0]))
		}
		return err
	})
}

func newPluginRemove(f *flags) *cobra.Command {
	cmd := f.pluginCommand("remove NAME", "Remove a plugin; a linked folder is kept", cobra.ExactArgs(1),
		func(ctx context.Context, s installed.Store, args []string) error {
			err := s.Remove(ctx, args[0])
			if err == nil {
				fmt.Println("Removed", terminalLine(args[0]))
			}
			return err
		})
	cmd.Flags().BoolP("yes", "y", false, "accepted as in Reasonix; remove does not ask")
	return cmd
}
