package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// rewind takes the conversation back to before the turns that the prompt
// replaces. That lasts only if this turn is stored.
func (t *turn) rewind() error {
	if len(t.prompt.Replaces) == 0 {
		return nil
	}
	turns, err := t.Turns(t.conv.id)
	if err != nil {
		return err
	}
	keeps := slices.IndexFunc(turns, func(old history.Turn) bool { return slices.Contains(t.prompt.Replaces, old.ID) })
	if keeps < 0 { // None of them was stored.
		return nil
	}
	for _, old := range turns[keeps:] {
		t.dropped = append(t.dropped, old.ID)
		t.dropped = append(t.dropped, old.Dropped...)
	}
	t.keeps = &keeps
	t.conv.replay(turns[:keeps])
	t.conv.rewound = true
	t.conv.hooks.told = false // It may have been one of the dropped turns that told it.
	return nil
}

// retryNote tells the model which files the dropped turns left changed. A moved
// file keeps its old path as a source, since the model is asked to read it.
func (t *turn) retryNote(ctx context.Context) string {
	var names []string
	for _, id := range t.dropped {
		for _, file := range t.ChangedFiles(t.conv.id, id) {
			names = append(names, file.Summary())
			if file.From != "" {
				t.Workspace.NoteSource(sources.Via(ctx, extension.ViaTool), file.From)
			}
		}
	}
	if names == nil {
		return ""
	}
	slices.Sort(names)
	return fmt.Sprintf("%schanges from an earlier try, which you no longer see, are still in place: %s. Read those files before you rely on them.",
		attachmentLead, display.Line(strings.Join(slices.Compact(names), "; "), 8<<10))
}
