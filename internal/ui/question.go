package ui

import (
	"cmp"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
)

// Question is a form that someone is waiting on.
type Question struct {
	extension.Form
	Plugin    string    // empty for the server's own
	Optional  bool      // an offer that nothing waits for, which should not interrupt
	Requested bool      // a step of a command that the user ran
	Consent   bool      // it asks whether something may run, so its message must be shown whole
	Secret    bool      // the answer must not be shown or written anywhere
	Approval  *Approval // set when a tool call waits for the answer
}

// Line is the question in one line, with who asks it, up to the label of one of its fields.
func (q Question) Line(label string) string {
	var parts []string
	for _, part := range []string{q.Title, q.Message, label} {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, lineBreaks.Replace(part))
		}
	}
	var text string
	for _, part := range slices.Compact(parts) {
		separator := ": "
		if strings.TrimRight(text, ".?!:") != text {
			separator = " "
		}
		text = display.Join(separator, text, part)
	}
	return display.Join(": ", q.Plugin, cmp.Or(text, "a question"))
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\r", " ", "\n", " ")

// Answers holds the user's answers by field key.
type Answers map[string]any

// ValueKey is the key of the field in a question that has only one.
const ValueKey = "value"

// Simple returns a question with one field.
func Simple(title, message string, field extension.FormField) Question {
	field.Key = ValueKey
	return Question{Form: extension.Form{Title: title, Message: message, Fields: []extension.FormField{field}}}
}

// Text is the answer to a [Simple] question of the kind input or select, or "".
func (a Answers) Text() string {
	text, _ := a[ValueKey].(string)
	return text
}

// Approval is the tool call that a question is about.
type Approval struct {
	TurnID, CallID, Tool string
	Detail               string    // the exact command, or the arguments
	Note                 string    // about the tool
	Unsaved              []uri.URI // accepted edits that a command would not see
	Rules                []string  // those that Always allow may remember, the narrowest first
	Choices              []Choice  // the options of the question's field, in order
}

// Choice is one answer to an [Approval].
type Choice struct {
	ID    ChoiceID
	Label string
	Rule  string // that it remembers
}

// ChoiceID is what a [Choice] does.
type ChoiceID string

// The values of [ChoiceID].
const (
	Allow             ChoiceID = "allow"
	AlwaysAllow       ChoiceID = "alwaysAllow"
	AlwaysAllowPrefix ChoiceID = "alwaysAllowPrefix"
	Deny              ChoiceID = "deny"
	RunAnyway         ChoiceID = "runAnyway"
	SaveAndRun        ChoiceID = "saveAndRun"
)
