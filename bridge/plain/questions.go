package plain

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxChoices is the most options that fit in a message; more go in a file.
const maxChoices = 24

// question is something that the user is being asked.
type question struct {
	ui.Question
	id        string
	published bool    // a plugin's form that nobody waits for, whose file opens only on request
	quiet     bool    // it is not announced
	file      uri.URI // the form to fill in; empty for a choice
	whole     uri.URI // the file that shows a command too long for a message
	answer    chan ui.Answers
	// submit, if set, takes the answers. After its error the form stays as the user left it.
	submit func(ui.Answers) error
}

// questions holds those that the user can answer by code action.
type questions struct {
	noMessageRequest atomic.Bool

	mu   sync.Mutex
	open []*question
}

func (all *questions) list() []*question {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Clone(all.open)
}

// await offers q's code actions until it is answered or ctx ends.
func (all *questions) await(ctx context.Context, q *question, announce func()) ui.Answers {
	all.mu.Lock()
	all.open = append(all.open, q)
	all.mu.Unlock()
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		all.open = slices.DeleteFunc(all.open, func(other *question) bool { return other == q })
	}()
	announce()
	select {
	case values := <-q.answer:
		return values
	case <-ctx.Done():
		return nil
	}
}

// settle gives the answer. The first one counts.
func (q *question) settle(values ui.Answers) {
	select {
	case q.answer <- values:
	default:
	}
}

// line names a field only if there is no other.
func (q *question) line() string {
	if len(q.Fields) == 1 {
		return q.Line(q.Fields[0].Label)
	}
	return q.Line("")
}

// choice is one possible answer to a confirm or a select.
type choice struct {
	label string
	value any
}

// choices is empty unless one pick answers the question.
func (q *question) choices() (choices []choice) {
	if len(q.Fields) != 1 {
		return nil
	}
	switch field := q.Fields[0]; {
	case field.Kind == extension.FieldConfirm:
		return []choice{{"Yes", true}, {"No", false}}
	case field.Kind == extension.FieldSelect && len(field.Options) <= maxChoices:
		for _, option := range field.Options {
			label := display.Line(option, display.MaxTitle)
			for label == "" || slices.ContainsFunc(choices, func(c choice) bool { return c.label == label }) {
				label += "'"
			}
			choices = append(choices, choice{label, option})
		}
	}
	return choices
}

// pick returns the answers for one of the choices, or nil if there is no such choice.
func (q *question) pick(index int) ui.Answers {
	choices := q.choices()
	if index < 0 || index >= len(choices) {
		return nil
	}
	return ui.Answers{q.Fields[0].Key: choices[index].value}
}

// actions lists the answers to the questions that hold something up,
// and apart from them those to offers, which must not sit where Enter lands.
// In a form's file, that form comes first.
func (all *questions) actions(in uri.URI) (pressing, offers []client.Action) {
	for _, q := range all.list() {
		switch {
		case q.file != "" && workspace.PathOf(q.file) == workspace.PathOf(in):
			pressing = append(q.actions(), pressing...)
		case q.Optional || q.published:
			offers = append(offers, q.actions()...)
		default:
			pressing = append(pressing, q.actions()...)
		}
	}
	return pressing, offers
}

func (q *question) actions() (actions []client.Action) {
	about := " (" + display.Line(q.line(), 60) + ")"
	if q.Approval != nil {
		about = " (" + q.Message + ")"
	}
	offer := func(title string, args wire.AnswerArgs) {
		args.QuestionID = q.id
		actions = append(actions, client.Run(title+about, wire.CmdAnswer, args))
	}
	if q.file != "" {
		offer("Submit", wire.AnswerArgs{Do: wire.AnswerSubmit})
		offer("Open the form", wire.AnswerArgs{Do: wire.AnswerOpen})
	} else {
		for i, c := range q.choices() {
			offer(c.label, wire.AnswerArgs{Do: wire.AnswerPick, Choice: i})
		}
	}
	if q.Approval == nil {
		offer("Cancel", wire.AnswerArgs{Do: wire.AnswerCancel})
	}
	return actions
}
