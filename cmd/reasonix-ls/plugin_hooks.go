package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// dataPaths is enough of the paths to find the user's answers.
func dataPaths(s installed.Store) config.Paths { return config.Paths{DataDir: s.DataDir} }

func newPluginAllow(f *flags) *cobra.Command {
	var yes bool
	cmd := f.pluginCommand("allow NAME", "Let an installed plugin run its hooks and MCP servers", cobra.ExactArgs(1),
		func(ctx context.Context, s installed.Store, args []string) error {
			e, err := findPlugin(s, args[0])
			switch {
			case err != nil:
				return err
			case e.Origin == originFolder:
				return fmt.Errorf("no plugin %q is installed; see: reasonix-ls plugin list", args[0])
			case e.Err != nil:
				return e.Err
			case e.Terms() == "":
				fmt.Println(terminalLine(e.Name), "has no hook or MCP server to run.")
				return nil
			}
			request := app.PluginConsent(e.Plugin)
			fmt.Print(request.Message)
			if !yes && confirmTrust(ctx, os.Stdin) != nil {
				return errors.New("not confirmed, so nothing has changed; answer y, or add --yes")
			}
			if err := dataPaths(s).RememberConsent(request.Answered(true)); err != nil {
				return err
			}
			fmt.Println(terminalLine(e.Name), "may run its", e.ProgramKinds()+".")
			return nil
		})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "agree without being asked")
	return cmd
}

// checkHooks prints what would keep a plugin's hooks from running, and fails if
// one that the user has agreed to can't start. It runs none of them.
func checkHooks(ctx context.Context, s installed.Store, e installed.Entry) (fault error) {
	allowed, _ := app.PluginConsent(e.Plugin).Stored(dataPaths(s))
	agreed := allowed || e.Agreed || e.Origin == originFolder || e.Terms() == ""
	if !agreed {
		printField("note", "its "+e.ProgramKinds()+" don't run until you agree to them: reasonix-ls plugin allow "+e.Name)
	}
	machine := &hook.Machine{DataDir: s.DataDir, ReasonixHome: s.ReasonixHome, SystemShell: tool.SystemShell().Program, KeyVariables: func() []string { return nil }}
	root, _ := os.Getwd()
	for _, h := range e.Contributes.Hooks {
		err := machine.Check(ctx, e.Plugin, h, root)
		if err == nil {
			continue
		}
		printField("hook error", fmt.Sprintf("its %s hook %v", h.Event, err))
		if agreed {
			fault = errHookFault
		}
	}
	return fault
}

var errHookFault = errors.New("a hook can't start")
