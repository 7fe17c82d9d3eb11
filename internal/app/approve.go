package app

import (
	"context"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// saveLimit is how long the editor has for the saves after Save and run.
const saveLimit = 30 * time.Second

// maxRuleLabel is how many bytes of a rule a choice shows.
const maxRuleLabel = 80

var (
	allow      = ui.Choice{ID: ui.Allow, Label: "Allow"}
	deny       = ui.Choice{ID: ui.Deny, Label: "Deny"}
	runAnyway  = ui.Choice{ID: ui.RunAnyway, Label: "Run anyway"}
	saveAndRun = ui.Choice{ID: ui.SaveAndRun, Label: "Save and run"}
	// saveFirst is for an editor that can't save for the user.
	saveFirst = ui.Choice{ID: ui.SaveAndRun, Label: "Run once I have saved"}
)

func (u user) Approve(ctx context.Context, approval ui.Approval) (approved bool, rule string) {
	q := u.approvalQuestion(approval)
	asking, cancel := context.WithTimeout(ctx, host.QuestionLimit)
	defer cancel()
	answer := u.view.Ask(asking, q).Text()
	i := slices.IndexFunc(q.Approval.Choices, func(c ui.Choice) bool { return c.Label == answer })
	if i < 0 {
		return false, ""
	}
	chosen := q.Approval.Choices[i]
	if chosen.ID == ui.SaveAndRun {
		return u.save(ctx, approval), ""
	}
	return chosen.ID != ui.Deny, chosen.Rule
}

func (u user) approvalQuestion(approval ui.Approval) ui.Question {
	title := "Run " + display.Line(approval.Tool, display.MaxTitle)
	if approval.Note != "" {
		title += " (" + approval.Note + ")"
	}
	approval.Choices = slices.Concat([]ui.Choice{allow}, u.alwaysAllow(approval.Rules), []ui.Choice{deny})
	if len(approval.Unsaved) > 0 {
		title += " without the unsaved edits to " + display.Line(u.app.Workspace.NamesOf(approval.Unsaved), display.MaxMessage/2)
		approval.Choices = []ui.Choice{saveFirst, runAnyway, deny} // The first is the default answer.
		if u.app.session.SavesOnAnswer {
			approval.Choices = []ui.Choice{saveAndRun, runAnyway, deny}
		}
	}
	field := extension.FormField{Kind: extension.FieldSelect, Required: true}
	for _, choice := range approval.Choices {
		field.Options = append(field.Options, choice.Label)
	}
	q := ui.Simple(title, display.Unambiguous(approval.Detail), field)
	q.Approval = &approval
	return q
}

// alwaysAllow returns a choice for each rule. The question itself shows a command that a label cuts.
func (u user) alwaysAllow(rules []string) (choices []ui.Choice) {
	if u.app.session.FixedChoices {
		return nil
	}
	for i, rule := range rules {
		id := [...]ui.ChoiceID{ui.AlwaysAllow, ui.AlwaysAllowPrefix}[i]
		choices = append(choices, ui.Choice{ID: id, Label: "Always allow " + display.Line(display.Unambiguous(rule), maxRuleLabel), Rule: rule})
	}
	return choices
}

// save reports whether an approval's files were saved: by the server if it can, or else by the editor or the user.
func (u user) save(ctx context.Context, approval ui.Approval) bool {
	if !u.app.Reviews.CanSave() {
		if !u.app.session.SavesOnAnswer {
			u.app.presenter.Notify(ui.Info(fmt.Sprintf("Save your files within %.0f s, and the command runs", saveLimit.Seconds())))
		}
		return u.awaitSaves(ctx, approval.Unsaved)
	}
	failed := u.app.Agent.SaveFor(ctx, approval.TurnID, approval.Unsaved)
	for file, err := range failed {
		_, name := u.app.Workspace.RootOf(file)
		u.app.presenter.Notify(ui.Warning(fmt.Sprintf("%s was not saved, so the command was not run: %v", name, err)))
	}
	return len(failed) == 0
}

func (u user) awaitSaves(ctx context.Context, files []uri.URI) bool {
	saved := func() bool {
		return !slices.ContainsFunc(u.app.Workspace.UnsavedEdits(), func(file uri.URI) bool { return slices.Contains(files, file) })
	}
	timed, cancel := context.WithTimeout(ctx, saveLimit)
	defer cancel()
	if u.app.Workspace.Await(timed, saved) == nil || saved() { // The agent ends ctx when it sees the saves.
		return true
	}
	if ctx.Err() == nil {
		u.app.presenter.Notify(ui.Warning("The files were not saved, so the command was not run"))
	}
	return false
}
