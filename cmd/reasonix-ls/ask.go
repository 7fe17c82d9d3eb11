package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func newAsk(f *flags) *cobra.Command {
	var files []string
	var model string
	cmd := &cobra.Command{
		Use:   "ask [flags] PROMPT",
		Short: "Ask one question in the terminal",
		RunE: func(cmd *cobra.Command, words []string) error {
			prompt := agent.Prompt{Text: strings.Join(words, " "), Model: model, ConversationID: agent.NewConversationID()}
			if strings.TrimSpace(prompt.Text) == "" {
				return errors.New("give a prompt: reasonix-ls ask [--file PATH] PROMPT")
			}
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			return ask(cmd.Context(), setup, prompt, files)
		},
	}
	cmd.Flags().StringArrayVar(&files, "file", nil, "attach the file at `PATH` (may be repeated)")
	cmd.Flags().StringVar(&model, "model", "", "use the model `REF` instead of the default")
	return cmd
}

func ask(ctx context.Context, setup app.Setup, prompt agent.Prompt, files []string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	a := app.Start(setup, app.Session{Frontend: terminal{}, Roots: []string{root}, Encoding: workspace.UTF8})
	defer a.Close()
	for _, file := range files {
		path, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		// Guards that rule on ResourcesChanged see the file as an editor would open it.
		doc, err := workspace.ReadDisk(uri.File(path))
		if err != nil {
			return fmt.Errorf("%s can't be read: %w", file, err)
		}
		a.Workspace.Open(doc.URI, doc.LanguageID, 0, doc.String())
		prompt.Attachments = append(prompt.Attachments, agent.Attachment{URI: doc.URI})
	}
	return a.Guarded(ctx, func(g *host.Generation) error {
		// Printed text can't be taken back, so it waits for any sidecar that may replace it.
		live, printed := !host.ProviderResponse.Heard(g), ""
		answer, err := a.Agent.Ask(ctx, g, prompt, func(e agent.Event) {
			if e.Kind == agent.EventText && live {
				printed = e.Text
				fmt.Print(display.Plain(e.Text))
			}
		})
		if err == nil && !live {
			printed = answer.Text
			fmt.Print(display.Plain(answer.Text))
		}
		if printed != "" && !strings.HasSuffix(printed, "\n") {
			fmt.Println()
		}
		return err
	})
}

// terminal shows notifications on standard error. Nobody can answer a question.
type terminal struct{}

func (terminal) Notify(n host.Notice) {
	line := strings.Trim(strings.Join([]string{n.Plugin, n.Title, n.Body}, ": "), ": ")
	fmt.Fprintln(os.Stderr, display.Line(line, 4096))
}

func (terminal) Show(host.Surface)                                 {}
func (terminal) Changed()                                          {}
func (terminal) Ask(context.Context, host.Question) map[string]any { return nil }
