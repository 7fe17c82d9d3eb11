package plain

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/plain/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// turnView writes a turn into its chat file. One with no file, such as an edit, shows nothing.
type turnView struct {
	*Standard
	file *chatFile
	turn *chatfile.Turn
	// showBlock is set when a plugin's ruling would otherwise reach only the caller.
	showBlock bool
}

// BeginTurn puts a prompt in its chat file, and brings that up. A caller that
// waits shows the answer itself, so then no file is made or shown.
func (p *Presenter) BeginTurn(t ui.Turn) (_ ui.TurnView, err error) {
	view := &turnView{Standard: p.Standard}
	if t.ConversationID == "" {
		return view, nil
	}
	view.file, view.showBlock = p.chats.of(t.ConversationID), t.Awaited
	if !t.Awaited {
		view.file, err = p.enterChat(t.ConversationID)
	}
	if view.file == nil {
		return view, err
	}
	view.file.update(func() { view.turn = view.file.add(t.Prompt, describe(t.Attached)) })
	if !t.Awaited {
		p.Client.Tasks.Go(func() { p.Client.ShowFailure(view.file.show(view.file.ctx)) })
	}
	return view, nil
}

func (v *turnView) Show(e ui.Event) {
	if v.file != nil && e.Kind != ui.EventReasoning {
		v.file.update(func() { renderEvent(v.turn, e) })
	}
}

func (v *turnView) Ask(ctx context.Context, q ui.Question) ui.Answers {
	// A message is gone at the next key, and the turn would seem to hang.
	v.Show(ui.Event{Kind: ui.EventNotice, Text: "This needs your approval; see the code actions"})
	return v.Standard.Ask(ctx, q)
}

func (v *turnView) End(o ui.Outcome) {
	if v.file != nil {
		v.file.update(func() { renderOutcome(v.turn, o) })
	}
	if o.Blocked && v.showBlock {
		v.Notify(ui.Failure(errors.New(o.Reason)))
	}
}

func describe(attached []ui.Attachment) string {
	names := make([]string, len(attached))
	for i, at := range attached {
		names[i] = at.Name
		if at.First > 0 {
			names[i] += fmt.Sprintf(", lines %d-%d", at.First, at.Last)
		}
	}
	return strings.Join(names, "; ")
}

func renderEvent(turn *chatfile.Turn, e ui.Event) {
	switch e.Kind {
	case ui.EventStart:
		if len(e.Replaces) > 0 {
			turn.Aside("Asked again: the model no longer sees the earlier try, nor what followed it.")
		}
	case ui.EventSteer:
		turn.Note("You added: " + e.Text)
	case ui.EventText:
		turn.Write(e.Text)
	case ui.EventReplace:
		turn.Replace(e.Text)
	case ui.EventTool:
		turn.Note(display.Join(" ", e.Name, e.Subject))
	case ui.EventToolOutput:
		turn.Output(e.Text)
	case ui.EventTodos:
		turn.Todos(e.Todos)
	case ui.EventToolResult:
		if e.IsError {
			turn.Note(e.Failure())
		}
	case ui.EventNotice, ui.EventRetry:
		turn.Aside(e.Text)
	}
}

func renderOutcome(turn *chatfile.Turn, o ui.Outcome) {
	for _, file := range o.Files {
		turn.Note("Changed: " + file.Summary())
	}
	switch {
	case o.Ending == ui.Stopped:
		turn.Note("Stopped")
	case o.Ending == ui.Failed:
		turn.Note(display.Join(": ", "Failed", o.Reason))
		if remedy := remedyFor(o.Cause); remedy != "" {
			turn.Note(remedy)
		}
	case o.Usage.Requests > 0:
		turn.Note(chatfile.Cost(o.Model, *o.Usage))
	}
}

func renderStored(t ui.StoredTurn) *chatfile.Turn {
	turn := chatfile.NewTurn(t.Prompt, describe(t.Attached))
	for _, e := range t.Events {
		renderEvent(turn, e)
	}
	renderOutcome(turn, t.Outcome)
	return turn
}
