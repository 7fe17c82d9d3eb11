package wire

import (
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// EventKind tells what an event is. Ignore a kind that you don't know.
type EventKind string

// The values of [EventKind]. Exactly one of the last three ends a turn.
const (
	EventStart      EventKind = "start"
	EventText       EventKind = "text"
	EventReasoning  EventKind = "reasoning"
	EventReplace    EventKind = "replace"
	EventTool       EventKind = "tool"
	EventToolResult EventKind = "toolResult"
	EventToolOutput EventKind = "toolOutput"
	EventTodos      EventKind = "todos"
	EventNotice     EventKind = "notice"
	EventSteer      EventKind = "steer"
	EventRetry      EventKind = "retry"
	EventDone       EventKind = "done"
	EventStopped    EventKind = "stopped"
	EventError      EventKind = "error"
)

// Event is something that the user sees during a turn.
type Event struct {
	Kind       EventKind `json:"kind"`
	Text       string    `json:"text,omitzero"`
	CallID     string    `json:"callId,omitzero"`
	Name       string    `json:"name,omitzero"`       // of the tool
	Arguments  string    `json:"arguments,omitzero"`  // the model's JSON, which may be malformed
	Subject    string    `json:"subject,omitzero"`    // the call's command, pattern or path, on one line
	IsError    *bool     `json:"isError,omitzero"`    // absent where an older history does not tell
	Attached   []string  `json:"attached,omitempty"`  // of a start, such as "units.js:3-9"
	WaitMillis int       `json:"waitMillis,omitzero"` // until a retry
	Todos      []Todo    `json:"todos,omitzero"`      // the whole list
	Replaces   []string  `json:"replaces,omitempty"`  // with the start of a retry: the turns that give way to it
}

// TodoStatus is how far an item of the to-do list has come.
type TodoStatus string

// The values of [TodoStatus].
const (
	TodoPending    TodoStatus = "pending"
	TodoInProgress TodoStatus = "in_progress"
	TodoCompleted  TodoStatus = "completed"
)

// Todo is an item of the model's to-do list.
type Todo struct {
	Content string     `json:"content"` // one line
	Status  TodoStatus `json:"status"`
}

// EventOf converts an event for the wire.
func EventOf(e ui.Event) Event {
	event := Event{Kind: EventKind(e.Kind), Text: e.Text, CallID: e.CallID, Name: e.Name, Arguments: e.Arguments, Subject: e.Subject,
		Replaces: e.Replaces, Attached: attachedOf(e.Attached), WaitMillis: int(e.Wait.Milliseconds())}
	if e.Kind == ui.EventToolResult && !e.Unknown {
		event.IsError = &e.IsError
	}
	if e.Kind == ui.EventTodos {
		event.Todos = listOf(e.Todos, func(t ui.Todo) Todo { return Todo{t.Content, TodoStatus(t.Status)} })
	}
	return event
}

func attachedOf(attached []ui.Attachment) []string {
	return listOf(attached, func(at ui.Attachment) string {
		switch at.First {
		case 0:
			return at.Name
		case at.Last:
			return fmt.Sprintf("%s:%d", at.Name, at.First)
		}
		return fmt.Sprintf("%s:%d-%d", at.Name, at.First, at.Last)
	})
}

// TurnEvent is an event of a running chat turn or edit.
type TurnEvent struct {
	Event
	TurnID         string       `json:"turnId"`
	ConversationID string       `json:"conversationId,omitzero"` // absent for an edit
	Model          string       `json:"model,omitzero"`
	Usage          *Totals      `json:"usage,omitzero"`
	Context        *Context     `json:"context,omitzero"`    // with done, in a chat
	Cause          string       `json:"cause,omitzero"`      // of an error, if it is known
	Provider       string       `json:"provider,omitzero"`   // whose call failed
	ProposalID     string       `json:"proposalId,omitzero"` // of an edit that awaits review
	Files          []FileChange `json:"files,omitzero"`      // with the last event: what the turn's tools changed
}

// Context is how full a conversation has made the model's window, in tokens.
type Context struct {
	Used   int `json:"used"`
	Window int `json:"window,omitzero"` // absent if unknown
}

// LastEventOf converts the end of a turn for the wire. It leaves the ids to the caller.
func LastEventOf(o ui.Outcome) TurnEvent {
	last := TurnEvent{Event: Event{Kind: EventKind(o.Ending), Text: o.Reason}, Model: o.Model, ProposalID: o.ProposalID, Files: fileChangesOf(o.Files)}
	last.Cause, last.Provider = o.Cause, o.Provider
	if o.Context.Used > 0 {
		last.Context = new(Context(o.Context))
	}
	if o.Usage != nil {
		last.Usage = new(TotalsOf(*o.Usage))
	}
	return last
}
