package app

import (
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// storedTurn returns a turn of the history as the user sees it.
func storedTurn(t history.Turn) ui.StoredTurn {
	outcome := ui.Outcome{Ending: ui.Failed, Model: t.Model, Usage: new(ui.Totals(t.Usage))}
	switch t.Outcome {
	case "":
		outcome.Ending = ui.Done
	case "stopped":
		outcome.Ending = ui.Stopped
	}
	return ui.StoredTurn{Prompt: t.Prompt, Events: eventsOf(t.Messages), Outcome: outcome}
}

// eventsOf returns the model's and the tools' messages as events.
func eventsOf(messages []extension.Message) (events []ui.Event) {
	for _, m := range messages {
		if m.Role == extension.RoleTool {
			events = append(events, ui.Event{Kind: ui.EventToolResult, CallID: m.ToolCallID, Name: m.Name, Text: m.Content})
		}
		if m.Role != extension.RoleAssistant {
			continue
		}
		if m.ReasoningContent != "" {
			events = append(events, ui.Event{Kind: ui.EventReasoning, Text: m.ReasoningContent})
		}
		if m.Content != "" {
			events = append(events, ui.Event{Kind: ui.EventText, Text: m.Content})
		}
		for _, call := range m.ToolCalls {
			events = append(events, ui.Event{Kind: ui.EventTool, CallID: call.ID, Name: call.Name, Arguments: call.Arguments, Subject: tool.Subject(call.Arguments)})
		}
	}
	return events
}
