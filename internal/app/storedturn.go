package app

import (
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// storedTurn returns a turn of the history as the user sees it.
func storedTurn(t history.Turn) ui.StoredTurn {
	outcome := ui.Outcome{Ending: ui.Failed, Reason: t.Error, Model: t.Model, Usage: new(ui.Totals(t.Usage))}
	switch t.Outcome {
	case "":
		outcome.Ending = ui.Done
	case "stopped":
		outcome.Ending = ui.Stopped
	}
	return ui.StoredTurn{ID: t.ID, Prompt: t.Prompt, Attached: shownAttachments(t.Attached), Events: eventsOf(t), Outcome: outcome}
}

func shownAttachments(stored []history.Attachment) (shown []ui.Attachment) {
	for _, at := range stored {
		shown = append(shown, ui.Attachment{Name: at.Name, First: at.First, Last: at.Last})
	}
	return shown
}

// eventsOf returns a turn's messages and notices in the order in which they were shown.
func eventsOf(t history.Turn) (events []ui.Event) {
	notices, failed := t.Notices, t.ToolErrors
	var asked []extension.ToolCall // of the latest answer, and still without a result
	for i, m := range t.Messages {
		for ; len(notices) > 0 && notices[0].After <= i; notices = notices[1:] {
			events = append(events, noticeEvent(notices[0]))
		}
		switch m.Role {
		case extension.RoleAssistant:
			events, asked = append(events, answerEvents(m)...), m.ToolCalls
		case extension.RoleTool:
			result := ui.Event{Kind: ui.EventToolResult, CallID: m.ToolCallID, Name: m.Name, Text: m.Content, Unknown: len(failed) == 0}
			if len(failed) > 0 {
				result.IsError, failed = failed[0], failed[1:]
			}
			events = append(events, result)
			if len(asked) > 0 {
				if todos, ok := tool.TodosEvent(m.ToolCallID, m.Name, asked[0].Arguments); ok && !result.IsError {
					events = append(events, todos)
				}
				asked = asked[1:]
			}
		}
	}
	for _, notice := range notices {
		events = append(events, noticeEvent(notice))
	}
	return events
}

func noticeEvent(n history.Notice) ui.Event {
	if n.Steer {
		return ui.Event{Kind: ui.EventSteer, Text: n.Text, Attached: shownAttachments(n.Attached)}
	}
	return ui.Event{Kind: ui.EventNotice, Text: n.Text}
}

func answerEvents(m extension.Message) (events []ui.Event) {
	if m.ReasoningContent != "" {
		events = append(events, ui.Event{Kind: ui.EventReasoning, Text: m.ReasoningContent})
	}
	if m.Content != "" {
		events = append(events, ui.Event{Kind: ui.EventText, Text: m.Content})
	}
	for _, call := range m.ToolCalls {
		events = append(events, ui.Event{Kind: ui.EventTool, CallID: call.ID, Name: call.Name, Arguments: call.Arguments, Subject: tool.Subject(call.Arguments)})
	}
	return events
}
