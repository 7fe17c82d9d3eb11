// Command reasonix-ls is a language server that lets any LSP editor ask, edit
// and complete code with the user's own model, under the guard of Reasonix
// sidecars.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/reasonix-ls/reasonix-ls/bridge"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// version is stamped by the build.
var version = "dev"

func main() {
	proc.Init()
	// With a handler, a closed stdout is an error rather than the end of the
	// process, so the sidecars are still stopped.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := newRoot().ExecuteContext(ctx)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("stopped")
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "reasonix-ls:", display.Plain(redact.Known(err.Error())))
		if inference.ConnectMends(string(inference.Classify(err).Cause)) {
			fmt.Fprintln(os.Stderr, "To connect a model, run: reasonix-ls setup")
		}
		os.Exit(1)
	}
}

func newRoot() *cobra.Command {
	var f flags
	serve := func(cmd *cobra.Command, _ []string) error {
		setup, err := f.setup("info")
		if err != nil {
			return err
		}
		return bridge.Serve(cmd.Context(), os.Stdin, os.Stdout, setup)
	}
	root := &cobra.Command{
		Use:           "reasonix-ls",
		Short:         "Ask, edit and complete code with your own model, in any LSP editor",
		Long:          "With no command, reasonix-ls speaks LSP on standard input and output.",
		Version:       version,
		RunE:          serve,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	f.register(root)
	serveCommand := &cobra.Command{Use: "serve", Short: "Speak LSP on standard input and output", Args: cobra.NoArgs, RunE: serve}
	for _, cmd := range []*cobra.Command{root, serveCommand} {
		cmd.Flags().Bool("stdio", true, "use standard input and output (the only transport)")
		// vscode-languageclient may add this; the id also comes with initialize.
		cmd.Flags().Int("clientProcessId", 0, "")
		_ = cmd.Flags().MarkHidden("clientProcessId")
	}
	root.AddCommand(serveCommand, newAsk(&f), newUndo(&f), &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) { fmt.Println("reasonix-ls", version) },
	})
	root.AddCommand(newSetup(&f), newDoctor(&f), newPlugin(&f), newPermissions(&f))
	return root
}
