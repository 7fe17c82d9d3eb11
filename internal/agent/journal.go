package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// beginJournal starts to keep the turn's changes for undo, until end is called.
func (t *turn) beginJournal() (end func()) {
	t.journal = t.Reviews.Journal.Begin(t.conv.id, t.prompt.TurnID, t.root)
	t.journals.Store(t.prompt.TurnID, t.journal)
	return func() {
		t.journals.Delete(t.prompt.TurnID)
		t.journal.Close()
	}
}

// SaveFor saves files as the user asked, while a turn waits in [User.Approve].
// It returns why any failed.
func (a *Agent) SaveFor(ctx context.Context, turnID string, files []uri.URI) map[uri.URI]error {
	running, _ := a.journals.Load(turnID)
	turn, _ := running.(*journal.Turn)
	return a.Reviews.Save(ctx, turn, files)
}

// undoNote tells the model of undos since its last turn. Call told once the turn is stored.
func (t *turn) undoNote() (note string, told func()) {
	undos, toldIn := t.Reviews.Journal.Untold(t.conv.id, t.dropped)
	var text strings.Builder
	for _, undo := range undos {
		fmt.Fprintf(&text, "%schanges of yours were undone by the user, in: %s.", attachmentLead, display.Line(strings.Join(undo.Restored, ", "), 8<<10))
		if len(undo.Kept) > 0 {
			fmt.Fprintf(&text, " The undo left these as they were: %s.", display.Line(strings.Join(undo.Kept, ", "), 8<<10))
		}
	}
	return text.String(), func() { toldIn(t.prompt.TurnID) }
}

// ChangedFiles lists a turn's changes that were not undone, without diffs.
func (a *Agent) ChangedFiles(conversationID, turnID string) []ui.FileChange {
	return FilesChangedBy(a.Reviews.Journal.List(conversationID), turnID)
}

// FilesChangedBy is [Agent.ChangedFiles] for a caller that has listed the conversation's journal.
func FilesChangedBy(entries []journal.Entry, turnID string) []ui.FileChange {
	i := slices.IndexFunc(entries, func(e journal.Entry) bool { return e.TurnID == turnID })
	if i < 0 {
		return nil
	}
	turn, err := entries[i].Read()
	if err != nil {
		return nil
	}
	return review.Changes(turn, false)
}
