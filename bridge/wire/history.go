package wire

import (
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// HistoryAction is what the history command does.
type HistoryAction string

// The values of [HistoryAction].
const (
	HistoryList   HistoryAction = "list"
	HistoryRead   HistoryAction = "read"
	HistoryResume HistoryAction = "resume"
	HistoryDelete HistoryAction = "delete"
)

// HistoryArgs works on stored conversations.
type HistoryArgs struct {
	Do             HistoryAction `json:"do,omitzero"`
	ConversationID string        `json:"conversationId,omitzero"`
	Confirm        bool          `json:"confirm,omitzero"` // asks the user before deleting
}

// HistoryResult has the one member that goes with what was asked.
type HistoryResult struct {
	Conversations  []Conversation `json:"conversations,omitzero"`  // for list, the last written first
	Turns          []StoredTurn   `json:"turns,omitzero"`          // for read
	ConversationID string         `json:"conversationId,omitzero"` // for resume
}

// Conversation is an entry in the list of stored conversations.
type Conversation struct {
	ID      string    `json:"conversationId"`
	Title   string    `json:"title"`
	Root    string    `json:"root"` // a folder's path, or empty
	Updated time.Time `json:"updated"`
}

// StoredTurn is a turn read back from the history.
type StoredTurn struct {
	TurnID   string       `json:"turnId,omitzero"` // absent in an older history
	Prompt   string       `json:"prompt"`
	Model    string       `json:"model"`
	Usage    Totals       `json:"usage"`
	Outcome  EventKind    `json:"outcome"`        // done, stopped or error
	Error    string       `json:"error,omitzero"` // why it failed
	Attached []string     `json:"attached,omitempty"`
	Events   []Event      `json:"events"`
	Files    []FileChange `json:"files,omitzero"` // what its tools changed, less what was undone
}

// ConversationsOf converts a list of conversations for the wire.
func ConversationsOf(list []ui.Conversation) []Conversation {
	return listOf(list, func(c ui.Conversation) Conversation { return Conversation(c) })
}

// StoredTurnsOf converts a conversation's turns for the wire.
func StoredTurnsOf(turns []ui.StoredTurn) []StoredTurn {
	return listOf(turns, func(t ui.StoredTurn) StoredTurn {
		return StoredTurn{TurnID: t.ID, Prompt: t.Prompt, Model: t.Outcome.Model, Usage: TotalsOf(*t.Outcome.Usage),
			Outcome: EventKind(t.Outcome.Ending), Error: t.Outcome.Reason, Attached: attachedOf(t.Attached), Events: listOf(t.Events, EventOf), Files: fileChangesOf(t.Outcome.Files)}
	})
}
