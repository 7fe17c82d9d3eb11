package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	standardInput = "-"
	maxInputBytes = 4 << 20
)

// askFlags are those of the ask command.
type askFlags struct {
	files               []string
	model               string
	write, resume, json bool
}

func newAsk(f *flags) *cobra.Command {
	var own askFlags
	cmd := &cobra.Command{
		Use:   "ask [flags] PROMPT",
		Short: "Ask one question in the terminal; with - for PROMPT, read it from standard input",
		RunE: func(cmd *cobra.Command, words []string) error {
			setup, err := f.setup("error")
			if err != nil {
				return err
			}
			return own.ask(cmd.Context(), setup, strings.Join(words, " "))
		},
	}
	cmd.Flags().StringArrayVar(&own.files, "file", nil, "attach the file at `PATH`, or standard input for - (may be repeated)")
	cmd.Flags().StringVar(&own.model, "model", "", "use the model `REF` instead of the default")
	cmd.Flags().BoolVar(&own.write, "write", false, "let the model change files, with no review; reasonix-ls undo takes that back")
	cmd.Flags().BoolVar(&own.resume, "continue", false, "go on with this folder's latest conversation")
	cmd.Flags().BoolVar(&own.json, "json", false, "print the answer as a JSON object")
	return cmd
}

func (f askFlags) ask(ctx context.Context, setup app.Setup, text string) error {
	input, err := f.readInput(ctx, text)
	if err != nil {
		return err
	}
	if text == standardInput {
		text = strings.TrimSpace(input)
	}
	if strings.TrimSpace(text) == "" {
		return errors.New("give a prompt: reasonix-ls ask [--file PATH] PROMPT")
	}
	writing := agent.NoWrites
	if f.write {
		writing = agent.Unattended
	}
	a, err := startHere(setup, writing)
	if err != nil {
		return err
	}
	defer a.Close()
	view := &printer{live: !f.json && isMode(os.Stdout, os.ModeCharDevice), silent: f.json}
	prompt := app.Prompt{Text: text, Model: f.model, View: view, AppendOnly: true}
	if prompt.Attachments, err = f.attach(a, input); err != nil {
		return err
	}
	if f.resume {
		if prompt.ConversationID, err = a.Conversations.LatestHere(); err != nil {
			return err
		}
	}
	op, err := a.Chat.Ask(prompt)
	if err != nil {
		return err
	}
	answer, err := op.Wait(ctx)
	if err != nil || !f.json {
		return err
	}
	return printJSON(op.ConversationID, answer, wire.ChangesResultOf(op.ID, view.files).Files)
}

// startHere starts the app with the working directory as its workspace.
func startHere(setup app.Setup, writing agent.Writing) (*app.App, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	return app.Start(setup, app.Session{Presenter: terminal{}, Roots: []string{root}, Encoding: workspace.UTF8,
		Writing: writing, CanMove: true, CanDelete: true}), nil
}

// readInput reads standard input only where it is asked for, since a script may
// be reading it in a loop around this command.
func (f askFlags) readInput(ctx context.Context, prompt string) (string, error) {
	switch attached := slices.Contains(f.files, standardInput); {
	case attached && prompt == standardInput:
		return "", errors.New("standard input can be the prompt or a file, not both")
	case !attached && prompt != standardInput:
		if isMode(os.Stdin, os.ModeNamedPipe) {
			fmt.Fprintln(os.Stderr, "reasonix-ls: standard input is not read; add --file - to attach it, or give - as the prompt")
		}
		return "", nil
	}
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(os.Stdin, maxInputBytes+1))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err := <-read:
		if err != nil {
			return "", fmt.Errorf("standard input can't be read: %w", err)
		}
	}
	switch {
	case len(data) > maxInputBytes:
		return "", fmt.Errorf("standard input is larger than %d MiB", maxInputBytes>>20)
	case slices.Contains(data, 0):
		return "", errors.New("standard input is binary, or is not UTF-8")
	}
	return bom.Trim(string(data)), nil
}

func isMode(file *os.File, mode os.FileMode) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&mode != 0
}

func (f askFlags) attach(a *app.App, input string) (attachments []app.Attachment, err error) {
	for _, file := range f.files {
		if file == standardInput {
			attachments = append(attachments, app.Attachment{Name: "stdin", Text: input})
			continue
		}
		path, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		u := uri.File(path)
		if _, err := workspace.ReadDisk(u); err != nil {
			return nil, fmt.Errorf("%s can't be read: %w", file, err)
		}
		// Guards that rule on ResourcesChanged see the file as an editor would open it.
		a.Workspace.Report(u, extension.ChangeOpened)
		attachments = append(attachments, app.Attachment{URI: u})
	}
	return attachments, nil
}

func printJSON(conversationID string, answer app.Answer, files []wire.FileChange) error {
	line, err := jsonx.Marshal(struct {
		Text           string            `json:"text"`
		ConversationID string            `json:"conversationId"`
		Model          string            `json:"model"`
		Usage          wire.Totals       `json:"usage"`
		Files          []wire.FileChange `json:"files"`
	}{answer.Text, conversationID, answer.Model, wire.TotalsOf(answer.Usage), files})
	if err == nil {
		_, err = fmt.Println(string(line))
	}
	return err
}
