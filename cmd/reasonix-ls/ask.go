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
			prompt := agent.Prompt{Text: strings.Join(words, " "), Model: model}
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
	prompt.ConversationID = a.Agent.Start()
	return a.Guarded(ctx, func(g *host.Generation) error {
		// Printed text can't be taken back, so it waits for any sidecar that may replace it.
		out := &printer{live: !host.ProviderResponse.Heard(g)}
		answer, err := a.Agent.Ask(ctx, g, prompt, out)
		if err == nil && !out.live {
			out.print(answer.Text)
		}
		out.endLine()
		return err
	})
}

// printer puts the answer on standard output, and the rest of a turn on standard error.
type printer struct{ live, midLine bool }

func (p *printer) Show(e agent.Event) {
	switch e.Kind {
	case agent.EventText:
		if p.live {
			p.print(e.Text)
		}
	case agent.EventTool, agent.EventNotice:
		p.endLine()
		fmt.Fprintln(os.Stderr, display.Line(e.Name+" "+e.Arguments+e.Text, 200))
	}
}

func (p *printer) Approve(_ context.Context, a agent.Approval) agent.Verdict {
	fmt.Fprintln(os.Stderr, display.Line(a.Tool, 200), "needs approval, which only an editor can give; it was refused")
	return agent.Refuse
}

func (p *printer) print(text string) {
	if text = display.Plain(text); text != "" {
		p.midLine = !strings.HasSuffix(text, "\n")
		fmt.Print(text)
	}
}

func (p *printer) endLine() {
	if p.midLine {
		p.print("\n")
	}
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
