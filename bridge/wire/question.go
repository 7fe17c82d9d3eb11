package wire

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Question is a form that someone is waiting on.
type Question struct {
	Form
	QuestionID string    `json:"questionId"`
	Plugin     string    `json:"plugin,omitzero"`    // who asks; absent for the server itself
	Optional   bool      `json:"optional,omitzero"`  // an offer that should not interrupt
	Requested  bool      `json:"requested,omitzero"` // a step of a command that the user ran, so it may take the keyboard
	TurnID     string    `json:"turnId,omitzero"`    // with approval
	Approval   *Approval `json:"approval,omitzero"`
}

// Approval is the tool call that a question is about.
type Approval struct {
	CallID  string    `json:"callId"`
	Tool    string    `json:"tool"`
	Detail  string    `json:"detail"`  // the exact command or arguments
	Unsaved []uri.URI `json:"unsaved"` // files whose accepted edits the command would not see
	Choices []Choice  `json:"choices"` // the options of the question's field, in order
}

// Choice is one answer to an approval. Compare its id, and answer with its label.
type Choice struct {
	ID    ChoiceID `json:"id"`
	Label string   `json:"label"`
}

// ChoiceID is what a choice does.
type ChoiceID string

// The values of [ChoiceID].
const (
	ChoiceAllow             ChoiceID = "allow"
	ChoiceAlwaysAllow       ChoiceID = "alwaysAllow"
	ChoiceAlwaysAllowPrefix ChoiceID = "alwaysAllowPrefix"
	ChoiceDeny              ChoiceID = "deny"
	ChoiceRunAnyway         ChoiceID = "runAnyway"
	ChoiceSaveAndRun        ChoiceID = "saveAndRun"
)

// QuestionOf converts a question for the wire.
func QuestionOf(id string, q ui.Question) Question {
	question := Question{Form: formOf(q), QuestionID: id, Plugin: q.Plugin, Optional: q.Optional, Requested: q.Requested}
	if a := q.Approval; a != nil {
		choices := listOf(a.Choices, func(c ui.Choice) Choice { return Choice{ChoiceID(c.ID), c.Label} })
		question.TurnID, question.Approval = a.TurnID, &Approval{a.CallID, a.Tool, a.Detail, a.Unsaved, choices}
	}
	return question
}

// Answer is the reply to a question.
type Answer struct {
	Cancelled bool   `json:"cancelled,omitzero"`
	Values    Values `json:"values,omitzero"`
}

// Values holds a form's answers by field key.
type Values map[string]any

// UnmarshalJSON takes Lua's empty table too.
func (v *Values) UnmarshalJSON(data []byte) error {
	return jsonx.UnmarshalTable(data, (*map[string]any)(v))
}

// Withdrawn names a question that no longer needs an answer.
type Withdrawn struct {
	QuestionID string `json:"questionId"`
}

// AnswerAction is what the answer command does.
type AnswerAction string

// The values of [AnswerAction].
const (
	AnswerPick   AnswerAction = "pick"
	AnswerOpen   AnswerAction = "open"
	AnswerSubmit AnswerAction = "submit"
	AnswerCancel AnswerAction = "cancel"
)

// AnswerArgs is behind a question's code actions.
type AnswerArgs struct {
	QuestionID string       `json:"questionId"`
	Do         AnswerAction `json:"do"`
	Choice     int          `json:"choice,omitzero"`
}

// Form is a set of questions.
type Form struct {
	Title   string  `json:"title,omitzero"`
	Message string  `json:"message,omitzero"`
	Fields  []Field `json:"fields"`
}

// FieldKind tells how a field is answered: with a boolean, a string, an option's text, or a list of those.
type FieldKind string

// The values of [FieldKind].
const (
	FieldConfirm     FieldKind = "confirm"
	FieldInput       FieldKind = "input"
	FieldSelect      FieldKind = "select"
	FieldMultiselect FieldKind = "multiselect"
)

// Field is one question of a form.
type Field struct {
	Key      string    `json:"key"`
	Kind     FieldKind `json:"kind"`
	Label    string    `json:"label,omitzero"`
	Line     string    `json:"line"` // the plugin, title, message and label, for a prompt of one line
	Options  []string  `json:"options,omitempty"`
	Default  any       `json:"default,omitzero"`
	Required bool      `json:"required,omitzero"`
	Secret   bool      `json:"secret,omitzero"` // hide it as it is typed, and keep no copy
}

func formOf(q ui.Question) Form {
	return Form{q.Title, q.Message, listOf(q.Fields, func(f extension.FormField) Field {
		return Field{Key: f.Key, Kind: FieldKind(f.Kind), Label: f.Label, Line: q.Line(f.Label),
			Options: f.Options, Default: f.Default, Required: f.Required, Secret: q.Secret}
	})}
}
