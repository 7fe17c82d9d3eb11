package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Changes shows and takes back what the tools of a turn changed.
type Changes struct{ app *App }

// Of returns a turn's net effect, with diffs. The default is the latest turn that has any.
func (all Changes) Of(conversationID, turnID string) (found string, files []ui.FileChange, err error) {
	turn, err := all.find(conversationID, turnID)
	if turn == nil {
		return "", nil, err
	}
	return turn.TurnID, review.Changes(turn, true), nil
}

// find returns a turn's journal, or nil if the turn changed nothing.
func (all Changes) find(conversationID, turnID string) (*journal.Turn, error) {
	entries := all.app.Reviews.Journal.List(conversationID)
	for _, entry := range entries {
		if turnID != "" && entry.TurnID != turnID || turnID+conversationID == "" && !all.app.isRoot(entry.ReadRoot()) {
			continue
		}
		turn, err := entry.Read()
		if err != nil || turnID != "" || len(review.Changes(turn, false)) > 0 {
			return turn, err
		}
	}
	if conversationID == "" || len(entries) > 0 && turnID == "" {
		return nil, nil //nolint:nilnil // Most turns have no journal.
	}
	turns, err := all.app.Agent.Turns(conversationID)
	if err == nil && turnID != "" && !slices.ContainsFunc(turns, func(t history.Turn) bool { return t.ID == turnID }) {
		err = fmt.Errorf("the conversation has no stored turn %.80q", turnID)
	}
	return nil, err
}

// isRoot reports whether a path is one of the workspace folders, by any spelling.
func (a *App) isRoot(path string) bool {
	return path != "" && slices.ContainsFunc(a.Workspace.Roots(), func(root string) bool { return realpath.Of(root) == realpath.Of(path) })
}

// Undo takes a turn's changes back, and tells the user how that went.
func (all Changes) Undo(ctx context.Context, conversationID, turnID string) (ui.Undone, error) {
	found, err := all.find(conversationID, turnID)
	if err != nil {
		return ui.Undone{}, err
	}
	if found == nil {
		return ui.Undone{}, errors.New("there is nothing to undo: no changes by a model's tools are kept here")
	}
	turn, err := found.Open()
	if err != nil {
		return ui.Undone{}, err
	}
	defer turn.Close()
	cfg, _ := all.app.Config.Current()
	undone := all.app.Reviews.Undo(ctx, turn, cfg.Edit.Save)
	var names journal.Undone
	for _, file := range undone.Restored {
		names.Restored = append(names.Restored, file.Name)
	}
	for _, file := range undone.Kept {
		names.Kept = append(names.Kept, file.Name)
	}
	if len(names.Restored) > 0 {
		if err := all.app.Reviews.Journal.AddUndone(turn.ConversationID, names); err != nil {
			all.app.presenter.Notify(ui.Warning("The model will not be told of this undo: " + err.Error()))
		}
	}
	undone.Message = undoMessage(undone, names.Restored)
	if len(undone.Kept) > 0 {
		all.app.presenter.Notify(ui.Warning(undone.Message))
	} else {
		all.app.presenter.Notify(ui.Info(undone.Message))
	}
	return undone, nil
}

func undoMessage(undone ui.Undone, restored []string) string {
	sentences := []string{"Nothing was undone."}
	if len(restored) > 0 {
		sentences[0] = "Undid the changes to " + listNames(restored) + "."
	}
	if undone.CommandRan {
		sentences = append(sentences, "A command also ran in that turn, and what it did is not undone.")
	}
	if len(undone.Unsaved) > 0 {
		sentences = append(sentences, "Not saved: "+listNames(undone.Unsaved)+".")
	}
	if len(undone.StillOpen) > 0 {
		sentences = append(sentences, "Close without saving: "+listNames(undone.StillOpen)+".")
	}
	for _, kept := range undone.Kept {
		sentences = append(sentences, "Kept "+display.Line(kept.Name, display.MaxTitle)+": "+kept.Why+".")
	}
	return strings.Join(sentences, " ")
}

// listNames names the first few files, and counts the rest.
func listNames(names []string) string {
	const most = 5
	list := display.Line(strings.Join(names[:min(most, len(names))], ", "), display.MaxMessage/4)
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}
