package wire

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// AskArgs asks a model. Without a prompt and without wait, it opens the chat.
type AskArgs struct {
	Prompt         string       `json:"prompt,omitzero"`
	URI            uri.URI      `json:"uri,omitzero"`            // attaches the document as it is now
	Range          *Range       `json:"range,omitzero"`          // attaches only these lines of it
	Attach         []Attachment `json:"attach,omitempty"`        // more, after uri
	Near           uri.URI      `json:"near,omitzero"`           // picks the workspace folder
	Steer          bool         `json:"steer,omitzero"`          // joins the running turn instead of queueing
	ConversationID string       `json:"conversationId,omitzero"` // by default a new conversation
	Model          string       `json:"model,omitzero"`
	Wait           bool         `json:"wait,omitzero"`
}

// Attachment is a document, some lines of it, a folder, or else text under a name.
type Attachment struct {
	URI   uri.URI `json:"uri,omitzero"`
	Range *Range  `json:"range,omitzero"`
	Name  string  `json:"name,omitzero"`
	Text  string  `json:"text,omitzero"`
}

// RetryArgs asks a turn again, in place of it and of all that followed.
type RetryArgs struct {
	ConversationID string `json:"conversationId,omitzero"` // by default the current one
	TurnID         string `json:"turnId,omitzero"`         // by default the last
	Prompt         string `json:"prompt,omitzero"`         // in place of the turn's own
	Model          string `json:"model,omitzero"`
	Wait           bool   `json:"wait,omitzero"`
}

// Asked names a turn. The optional members come with wait.
type Asked struct {
	TurnID         string  `json:"turnId,omitzero"` // absent when only the chat was opened
	ConversationID string  `json:"conversationId"`
	Text           *string `json:"text,omitzero"`
	Model          string  `json:"model,omitzero"`
	Usage          *Totals `json:"usage,omitzero"`
}

// ChatArgs opens a conversation, by default the current one.
type ChatArgs struct {
	ConversationID string `json:"conversationId,omitzero"`
	New            bool   `json:"new,omitzero"` // leaves that conversation for a new one
}

// ChatResult names the conversation that is now the current one.
type ChatResult struct {
	ConversationID string `json:"conversationId"`
}

// SendArgs asks what is typed in a chat file, by default the current one.
type SendArgs struct {
	ConversationID string `json:"conversationId,omitzero"`
	Steer          bool   `json:"steer,omitzero"`
}

// StopArgs stops a turn, by default every one.
type StopArgs struct {
	TurnID string `json:"turnId,omitzero"`
}

// SuggestParams asks for ways to complete a word in a prompt.
type SuggestParams struct {
	Text string  `json:"text"`         // the word being typed, with its leading / or @
	URI  uri.URI `json:"uri,omitzero"` // picks the workspace folder
}

// SuggestResult lists the ways to complete a word.
type SuggestResult struct {
	Items []Suggestion `json:"items"`
}

// Suggestion is one way to complete a word.
type Suggestion struct {
	Label      string `json:"label"`
	InsertText string `json:"insertText"` // replaces the whole word
	Detail     string `json:"detail,omitzero"`
}

// SuggestResultOf converts suggestions for the wire.
func SuggestResultOf(items []ui.Suggestion) SuggestResult {
	return SuggestResult{listOf(items, func(s ui.Suggestion) Suggestion { return Suggestion(s) })}
}
