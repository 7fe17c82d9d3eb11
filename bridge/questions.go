package bridge

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxChoices is the most options that fit in a message; more go in a file.
const maxChoices = 24

// question is something that the user is being asked. Its exported members are
// the params of reasonix/question.
type question struct {
	ID     string `json:"questionId"`
	Plugin string `json:"plugin,omitzero"`
	// Optional marks an offer that nothing waits for, which should not interrupt.
	Optional bool `json:"optional,omitzero"`
	// TurnID and Approval are set when a tool call waits for the answer.
	TurnID   string    `json:"turnId,omitzero"`
	Approval *approval `json:"approval,omitzero"`
	extension.Form

	unhurried bool // its file opens only on request
	quiet     bool
	file      uri.URI // the form to fill in; empty for a choice
	whole     uri.URI // the file that shows a command too long for a message
	answer    chan map[string]any
}

// questionResult is a rich client's answer to reasonix/question.
type questionResult struct {
	Cancelled bool                  `json:"cancelled"`
	Values    table[map[string]any] `json:"values"`
}

// withdrawnParams is the body of reasonix/withdrawn.
type withdrawnParams struct {
	QuestionID string `json:"questionId"`
}

// questions holds those that a plain client can answer by code action.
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
func (all *questions) await(ctx context.Context, q *question, announce func()) map[string]any {
	q.answer = make(chan map[string]any, 1)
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
func (q *question) settle(values map[string]any) {
	select {
	case q.answer <- values:
	default:
	}
}

// prompt is the question in one line.
func (q *question) prompt() string {
	parts := []string{q.Title, q.Message}
	if len(q.Fields) == 1 {
		parts = append(parts, q.Fields[0].Label)
	}
	return cmp.Or(joined(": ", slices.Compact(parts)...), "a question")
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
			label := display.Line(option, maxTitleLen)
			for label == "" || slices.ContainsFunc(choices, func(c choice) bool { return c.label == label }) {
				label += "'"
			}
			choices = append(choices, choice{label, option})
		}
	}
	return choices
}

// ask returns the user's answers by field key, or nil if there are none.
func (s *server) ask(ctx context.Context, q *question) map[string]any {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.ctx, cancel)()
	if q.ID = s.newID("q"); s.client.rich {
		var result questionResult
		if err := s.call(ctx, methodQuestion, q, &result); err == nil && !result.Cancelled {
			return result.Values.V
		} else if !unsupported(err) {
			if err != nil && ctx.Err() != nil && s.ctx.Err() == nil {
				s.notify(methodWithdrawn, withdrawnParams{q.ID})
			}
			return nil
		}
	}
	if len(q.choices()) == 0 {
		return s.askByFile(ctx, q)
	}
	if q.Approval != nil && !s.fitApproval(ctx, q) {
		return nil
	}
	return s.questions.await(ctx, q, func() { s.background(func() { s.askByMessage(ctx, q) }) })
}

func (s *server) askByMessage(ctx context.Context, q *question) {
	text, choices := joined(": ", q.Plugin, q.prompt()), q.choices()
	if !s.questions.noMessageRequest.Load() {
		params := &protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: display.Line(text, maxMessageLen)}
		for _, c := range choices {
			params.Actions = append(params.Actions, protocol.MessageActionItem{Title: c.label})
		}
		var picked struct {
			Title string `json:"title"`
		}
		if err := s.call(ctx, protocol.MethodWindowShowMessageRequest, params, &picked); !unsupported(err) {
			if i := slices.IndexFunc(choices, func(c choice) bool { return c.label == picked.Title }); i >= 0 {
				q.settle(map[string]any{q.Fields[0].Key: choices[i].value})
			}
			q.settle(nil)
			return
		}
		s.questions.noMessageRequest.Store(true)
	}
	s.showMessage(extension.SeverityWarn, text+" (answer with a code action)")
}

func (s *server) askByFile(ctx context.Context, q *question) map[string]any {
	q.ID = s.newID("q")
	var err error
	if q.file, err = s.views.write("form-"+q.ID, formFile(q.Plugin, q.Form)); err != nil {
		s.reportFailure(err)
		return nil
	}
	s.trail.passing(q.file)
	defer func() {
		if s.app.Workspace.Document(q.file) == nil {
			_ = os.Remove(workspace.PathOf(q.file))
		}
	}()
	return s.questions.await(ctx, q, func() {
		if !q.quiet {
			s.showMessage(extension.SeverityInfo, joined(": ", q.Plugin, q.prompt())+" (a form; see the code actions)")
		}
		if !q.unhurried {
			s.background(func() { s.showForm(ctx, q) })
		}
	})
}

// showForm puts the cursor where the first answer goes.
func (s *server) showForm(ctx context.Context, q *question) {
	text, _ := s.viewText(q.file)
	s.showAt(ctx, q.file, text, firstAnswer(text))
}

// Values of answerArgs.Do.
const (
	doOpen   = "open"
	doSubmit = "submit"
	doCancel = "cancel"
	doPick   = "pick"
)

type answerArgs struct {
	QuestionID string `json:"questionId"`
	Do         string `json:"do"`
	Choice     int    `json:"choice,omitzero"`
}

// answer is the command behind a question's code actions.
func (s *server) answer(args answerArgs) (job, error) {
	open := s.questions.list()
	i := slices.IndexFunc(open, func(q *question) bool { return q.ID == args.QuestionID })
	if i < 0 {
		return nil, errors.New("that question is no longer open")
	}
	q := open[i]
	var values map[string]any
	switch {
	case args.Do == doCancel:
	case args.Do == doPick && args.Choice >= 0 && args.Choice < len(q.choices()):
		values = map[string]any{q.Fields[0].Key: q.choices()[args.Choice].value}
	case args.Do == doOpen && q.file != "":
		return func(ctx context.Context) (any, error) { s.showForm(ctx, q); return nil, nil }, nil
	case args.Do == doSubmit && q.file != "":
		text, err := s.viewText(q.file)
		if err != nil {
			return nil, err
		}
		if values, err = readFormFile(q.Form, text); err != nil {
			return nil, err
		}
	default:
		return nil, invalid("the question has no such answer")
	}
	return func(ctx context.Context) (any, error) {
		s.leaveView(ctx, cmp.Or(q.file, q.whole))
		q.settle(values)
		return nil, nil
	}, nil
}

// questionActions lists the answers to the questions that hold something up,
// and apart from them those to offers, which must not sit where Enter lands.
// In a form's file, that form comes first.
func (s *server) questionActions(in uri.URI) (pressing, offers []action) {
	for _, q := range s.questions.list() {
		switch {
		case q.file != "" && workspace.PathOf(q.file) == workspace.PathOf(in):
			pressing = append(q.actions(), pressing...)
		case q.Optional || q.unhurried:
			offers = append(offers, q.actions()...)
		default:
			pressing = append(pressing, q.actions()...)
		}
	}
	return pressing, offers
}

func (q *question) actions() (actions []action) {
	about := " (" + display.Line(joined(": ", q.Plugin, q.prompt()), 60) + ")"
	if q.Approval != nil {
		about = " (" + q.Message + ")"
	}
	offer := func(title string, args answerArgs) {
		args.QuestionID = q.ID
		actions = append(actions, action{title: title + about, command: cmdAnswer, args: args})
	}
	if q.file != "" {
		offer("Submit", answerArgs{Do: doSubmit})
		offer("Open the form", answerArgs{Do: doOpen})
	} else {
		for i, c := range q.choices() {
			offer(c.label, answerArgs{Do: doPick, Choice: i})
		}
	}
	if q.Approval == nil {
		offer("Cancel", answerArgs{Do: doCancel})
	}
	return actions
}
