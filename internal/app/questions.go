package app

import (
	"context"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// askUser asks one of the server's own questions, for a limited time.
func (a *App) askUser(ctx context.Context, q ui.Question) ui.Answers {
	ctx, cancel := context.WithTimeout(ctx, host.QuestionLimit)
	defer cancel()
	return a.presenter.Ask(ctx, q)
}

// dialog asks the steps of an operation.
func (o *operation) dialog() ui.Dialog {
	return ui.Dialog{Ask: o.app.askUser, Progress: func(title, message string) func() { return o.app.presenter.ShowProgress(title, message, o.stop) }}
}

// Pick lets the user choose among options in the background, as a command must
// answer before some editors give up on it. A failure of chosen is shown.
func (a *App) Pick(title string, options []string, chosen func(ctx context.Context, index int) error) {
	a.inBackground(func(ctx context.Context) error {
		field := extension.FormField{Kind: extension.FieldSelect, Options: options, Required: true}
		question := ui.Simple(title, "", field)
		question.Requested = true
		answer := a.askUser(ctx, question).Text()
		if i := slices.Index(options, answer); i >= 0 {
			return chosen(ctx, i)
		}
		return nil
	})
}

// AskReason asks in the background why the user rejects a change. If they
// dismiss the question, the change stays pending.
func (a *App) AskReason(reject func(ctx context.Context, reason string) error) {
	a.inBackground(func(ctx context.Context) error {
		field := extension.FormField{Kind: extension.FieldInput, Label: "What should the model do instead?"}
		if answers := a.askUser(ctx, ui.Simple("Reject", "", field)); answers != nil {
			return reject(ctx, answers.Text())
		}
		return nil
	})
}
