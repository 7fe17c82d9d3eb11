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

// Writing is how the changes of a model's tools reach the files.
type Writing int

// The values of [Writing].
const (
	NoWrites   Writing = iota
	OneByOne           // the user reviews one call at a time
	InSets             // the user reviews a message's writes together
	Unattended         // nobody reviews, so a change that is always reviewed is refused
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

// SaveFor saves files at the user's word, while a turn waits in [User.Approve].
// It returns why any failed.
func (a *Agent) SaveFor(ctx context.Context, turnID string, files []uri.URI) map[uri.URI]error {
	running, _ := a.journals.Load(turnID)
	turn, _ := running.(*journal.Turn)
	return a.Reviews.Save(ctx, turn, files)
}

// undoNote tells the model of undos since its last turn. Call told once the turn is stored.
func (t *turn) undoNote() (note string, told func()) {
	undos, told := t.Reviews.Journal.Undone(t.conv.id)
	var text strings.Builder
	for _, undo := range undos {
		fmt.Fprintf(&text, "%schanges of yours were undone by the user, in: %s.", attachmentLead, display.Line(strings.Join(undo.Restored, ", "), 8<<10))
		if len(undo.Kept) > 0 {
			fmt.Fprintf(&text, " The undo left these as they were: %s.", display.Line(strings.Join(undo.Kept, ", "), 8<<10))
		}
	}
	return text.String(), told
}

// ChangedFiles lists what stands of a turn's changes, without diffs.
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
