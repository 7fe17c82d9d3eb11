package ui

import (
	"context"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Turn is a prompt, or an edit's instruction, that the model is about to answer.
type Turn struct {
	ID             string
	ConversationID string // empty for an edit
	Prompt         string
	Attached       []Attachment
	// Awaited is set when the caller waits for the answer, and shows it itself.
	Awaited bool
}

// Attachment names a file that is sent with a prompt.
type Attachment struct {
	Name        string
	First, Last int // its lines, from 1; both 0 for the whole file
}

// TurnView shows one turn. Its methods are never called at the same time.
type TurnView interface {
	Show(Event)
	// Ask is [Presenter.Ask] for a question that the turn waits for.
	Ask(context.Context, Question) Answers
	End(Outcome)
}

// EventKind tells what an [Event] is.
type EventKind string

// The kinds of [Event].
const (
	EventStart      EventKind = "start"     // Text is the prompt or the instruction
	EventText       EventKind = "text"      // Text continues the answer
	EventReasoning  EventKind = "reasoning" // Text continues the model's reasoning
	EventReplace    EventKind = "replace"   // Text takes the place of the text since the last tool event
	EventTool       EventKind = "tool"
	EventToolResult EventKind = "toolResult"
	EventToolOutput EventKind = "toolOutput" // Text is more whole lines from a running command
	EventTodos      EventKind = "todos"      // Todos takes the place of the earlier list
	EventNotice     EventKind = "notice"
	EventSteer      EventKind = "steer" // Text is a prompt that has joined the turn
	EventRetry      EventKind = "retry" // Text says why the model is asked again after Wait
)

// Event is something that the user sees during a turn.
type Event struct {
	Kind      EventKind
	Text      string
	CallID    string
	Name      string // of the tool
	Arguments string
	Subject   string // what the call is about: its command, pattern or path
	IsError   bool
	Unknown   bool         // an older history does not tell whether the call failed
	Attached  []Attachment // of a start
	Wait      time.Duration
	Todos     []Todo
	Replaces  []string // with the start of a retry: the turns that give way to it
}

// Failure words the result of a tool call that failed.
func (e Event) Failure() string {
	return display.Join(": ", e.Name+" failed", strings.TrimPrefix(e.Text, "error: "))
}

// Ending is how a turn ended.
type Ending string

// The values of [Ending].
const (
	Done    Ending = "done"
	Stopped Ending = "stopped"
	Failed  Ending = "error"
)

// Outcome is the end of a turn.
type Outcome struct {
	Ending          Ending
	Reason          string // why it failed
	Cause, Provider string // of a failed model call; see inference.Failure
	Blocked         bool   // it failed by a plugin's ruling
	Model           string
	Usage           *Totals
	Context         Context
	ProposalID      string       // of an edit that awaits review
	Files           []FileChange // what the turn's tools changed
}

// Context is how full a conversation has made the model's window, in tokens.
type Context struct {
	Used   int
	Window int // 0 if unknown
}

// StoredTurn is a turn read back from the history.
type StoredTurn struct {
	ID       string // empty in an older history
	Attached []Attachment
	Prompt   string
	Events   []Event
	Outcome  Outcome
}

// Conversation is an entry in the list of stored conversations.
type Conversation struct {
	ID, Title, Root string
	Updated         time.Time
}

// Suggestion completes a word of a prompt.
type Suggestion struct {
	Label, InsertText, Detail string
}
