package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// CompleteHere returns an operation that inserts a suggestion, for editors that have no ghost text.
func (a *App) CompleteHere(r complete.Request) (*Operation[struct{}], error) {
	switch now := a.Completions.Status(); {
	case now.Paused:
		return nil, fmt.Errorf("completion is paused until you turn it on again or change the config: %s", now.Problem)
	case now.Trigger == config.TriggerOff:
		return nil, errors.New("completion is off")
	}
	op, err := a.newOperation("")
	if err != nil {
		return nil, err
	}
	attempt := a.Completions.Begin(a.ctx, r)
	return &Operation[struct{}]{op, func(ctx context.Context) (none struct{}, err error) {
		defer op.showProgress("reasonix-ls", "Completing")()
		text, err := attempt.Run(ctx)
		if text != "" {
			_, name := a.Workspace.RootOf(r.Doc.URI)
			insertion := review.Change("Complete", &workspace.File{Document: r.Doc, Name: name}, []workspace.Change{{Start: r.Offset, New: text}})
			_, err = a.Reviews.Apply(ctx, insertion)
		}
		return none, err
	}}, nil
}

// SetTrigger chooses when completion runs. With no trigger it ends a pause, or
// else turns automatic completion on or off.
func (a *App) SetTrigger(asked string) (ui.Completion, error) {
	now, trigger := a.Completions.Status(), asked
	switch {
	case asked != "":
	case now.Paused:
		trigger = now.Trigger
	case now.Trigger == config.TriggerAuto:
		trigger = config.TriggerManual
	default:
		trigger = config.TriggerAuto
	}
	err := a.chooseTrigger(trigger)
	now = a.Completions.Status()
	switch {
	case err != nil:
	case now.Trigger != trigger:
		a.presenter.Notify(ui.Warning("The editor's settings keep completion at " + now.Trigger))
	case asked == "":
		a.presenter.Acknowledge("Completion is now " + now.Trigger)
	}
	return now, err
}

func (a *App) chooseTrigger(trigger string) error {
	defer a.presenter.StatusChanged()
	a.Completions.Stop()
	a.Completions.Resume()
	return a.Config.ChooseTrigger(trigger)
}

// OfferAutomaticCompletion asks in the background, once for each user, whether
// to complete as they type.
func (a *App) OfferAutomaticCompletion() {
	a.inBackground(func(ctx context.Context) error {
		if a.Completions.Status().Trigger != config.TriggerManual || !a.Config.Once("completion") {
			return nil
		}
		q := ui.Simple("reasonix-ls", "Turn on automatic completion? Text around the cursor would go to your model as you type.",
			extension.FormField{Kind: extension.FieldConfirm})
		q.Optional = true
		if a.askUser(ctx, q)[ui.ValueKey] != true {
			return nil
		}
		return a.chooseTrigger(config.TriggerAuto)
	})
}
