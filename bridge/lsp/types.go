package lsp

import (
	"encoding/json"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Values of LSP's enumerations.
const (
	SyncIncremental = 2

	FileCreated = 1
	FileDeleted = 3

	InlineCompletionInvoked = 1
	CodeActionAutomatic     = 2

	KindQuickFix = "quickfix"
	KindRewrite  = "refactor.rewrite"
)

// The severity of a diagnostic, and the type of a message.
const (
	Error       = 1
	Warning     = 2
	Information = 3
)

// Message is the params of the methods that show or log one.
type Message struct {
	Type    int             `json:"type"`
	Message string          `json:"message"`
	Actions []MessageAction `json:"actions,omitempty"`
}

// MessageAction is a button of a message, and the answer if it was pressed.
type MessageAction struct {
	Title string `json:"title"`
}

// Diagnostic is one that the server publishes.
type Diagnostic struct {
	Range    extension.Range `json:"range"`
	Severity int             `json:"severity"`
	Source   string          `json:"source"`
	Message  string          `json:"message"`
}

// CodeAction runs one of the server's commands.
type CodeAction struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind,omitzero"`
	Diagnostics []Diagnostic `json:"diagnostics,omitempty"`
	Command     Command      `json:"command"`
}

// Command is what the editor sends back as workspace/executeCommand.
type Command struct {
	Title     string            `json:"title"`
	Command   string            `json:"command"`
	Arguments []json.RawMessage `json:"arguments"`
}

// Registration asks the editor for the notifications of one method.
type Registration struct {
	ID      string          `json:"id"`
	Method  string          `json:"method"`
	Options json.RawMessage `json:"registerOptions"`
}
