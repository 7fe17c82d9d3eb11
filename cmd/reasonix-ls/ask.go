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

	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func newAsk(f *flags) *cobra.Command {
	var files []string
	var model string
	cmd := &cobra.Command{
		Use:   "ask [flags] PROMPT",
		Short: "Ask one question in the terminal",
		RunE: func(cmd *cobra.Command, words []string) error {
			prompt := app.Prompt{Text: strings.Join(words, " "), Model: model, AppendOnly: true}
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

func ask(ctx context.Context, setup app.Setup, prompt app.Prompt, files []string) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	a := app.Start(setup, app.Session{Presenter: terminal{}, Roots: []string{root}, Encoding: workspace.UTF8})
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
		prompt.Attachments = append(prompt.Attachments, app.Attachment{URI: doc.URI})
	}
	op, err := a.Ask(prompt)
	if err != nil {
		return err
	}
	_, err = op.Wait(ctx)
	return err
}
