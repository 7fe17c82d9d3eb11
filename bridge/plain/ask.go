package plain

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// maxDetailLen is the longest command that is shown in a message alone.
const maxDetailLen = 100

// maxConsentLen is the longest text of a consent question that is shown in a message alone.
const maxConsentLen = 500

// Ask asks by a message and code actions if one pick answers the question, and else by a file.
func (s *Standard) Ask(ctx context.Context, asked ui.Question) ui.Answers {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.Client.Ctx, cancel)()
	if !s.Client.AwaitReady(ctx) {
		return nil
	}
	if asked.Secret {
		return s.declineSecret(asked)
	}
	q := s.newQuestion(asked)
	if len(q.choices()) == 0 {
		return s.askByFile(ctx, q)
	}
	if whole := q.wholeText(); whole != "" {
		if err := s.showWhole(ctx, q, whole); err != nil {
			s.Client.ShowFailure(err)
			return nil
		}
		defer s.removeUnlessOpen(q.whole)
	}
	return s.questions.await(ctx, q, func() { s.Client.Tasks.Go(func() { s.askByMessage(ctx, q) }) })
}

func (s *Standard) newQuestion(q ui.Question) *question {
	return &question{Question: q, id: s.Client.NewID("q"), answer: make(chan ui.Answers, 1)}
}

// declineSecret asks nothing, since standard LSP takes text only through a file.
func (s *Standard) declineSecret(q ui.Question) ui.Answers {
	if !q.Fields[0].Required {
		return ui.Answers{}
	}
	s.Notify(ui.Warning("This editor can't take a key without writing it to a file. Run `reasonix-ls setup` in a terminal; it applies here at once."))
	return nil
}

// wholeText returns a command or a notice that a message would cut or alter, or "".
func (q *question) wholeText() string {
	switch {
	case q.Approval != nil && display.Line(redact.Known(q.Message), maxDetailLen) != q.Message:
		return q.Approval.Detail
	case q.Consent && display.Line(redact.Known(q.Message), maxConsentLen) != q.Message:
		return q.Message
	case q.Requested && strings.Contains(q.Message, "\n"):
		return q.Message
	}
	return ""
}

// showWhole opens the text of a question as a file.
func (s *Standard) showWhole(ctx context.Context, q *question, whole string) (err error) {
	note, lines := "", strings.SplitAfter(whole, "\n")
	if slices.ContainsFunc(lines, func(line string) bool {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", " ")
		return !display.Printable(line) || strings.HasSuffix(line, " ")
	}) {
		note = "It has characters that can't be seen, so each line is quoted."
		for i, line := range lines {
			lines[i] = strconv.QuoteToASCII(line) + "\n"
		}
	}
	text := display.Join("\n\n", "# "+display.Inline(strings.TrimSuffix(q.Title, "?"))+"?", note, display.Fenced("text", strings.Join(lines, "")))
	q.whole, err = s.showPage(ctx, approvalView+q.id, text+"\n")
	q.Message = display.Line(q.Message, maxDetailLen) + " (read it whole in " + approvalView + q.id + ".md)"
	return err
}

func (s *Standard) askByMessage(ctx context.Context, q *question) {
	choices := q.choices()
	if !s.Client.DialogsTakeKeys && !s.questions.noMessageRequest.Load() {
		params := &lsp.Message{Type: lsp.Information, Message: display.Line(q.line(), display.MaxMessage)}
		for _, c := range choices {
			params.Actions = append(params.Actions, lsp.MessageAction{Title: c.label})
		}
		var picked lsp.MessageAction
		if err := s.Client.Call(ctx, lsp.MethodWindowShowMessageRequest, params, &picked); !client.Unsupported(err) {
			q.settle(q.pick(slices.IndexFunc(choices, func(c choice) bool { return c.label == picked.Title })))
			return
		}
		s.questions.noMessageRequest.Store(true)
	}
	if ctx.Err() == nil { // Once it is answered, this would only hide the message of what followed.
		s.Notify(ui.Warning(q.line() + " (answer with a code action)"))
	}
}

func (s *Standard) askByFile(ctx context.Context, q *question) ui.Answers {
	var err error
	if q.file, err = s.views.write(formView+q.id, formFile(q.Plugin, q.Form)); err != nil {
		s.Client.ShowFailure(err)
		return nil
	}
	defer s.removeUnlessOpen(q.file)
	answers := s.questions.await(ctx, q, func() {
		if !q.quiet {
			s.Notify(ui.Info(q.line() + " (a form; see the code actions)"))
		}
		if !q.published {
			s.Client.Tasks.Go(func() { s.showForm(ctx, q) })
		}
	})
	for q.submit != nil && ctx.Err() == nil {
		err := q.submit(answers)
		if err == nil || answers == nil {
			s.Client.ShowFailure(err)
			break
		}
		answers = s.questions.await(ctx, q, func() { s.Client.ShowFailure(err) })
	}
	return answers
}

// showForm puts the cursor where the first answer goes.
func (s *Standard) showForm(ctx context.Context, q *question) {
	text, _ := s.viewText(q.file)
	s.Client.RevealAt(ctx, q.file, text, firstAnswer(text))
}

// Answer reads what a question's code action says, on the reader. The function
// that it returns gives that answer.
func (s *Standard) Answer(args wire.AnswerArgs) (give func(context.Context), err error) {
	open := s.questions.list()
	i := slices.IndexFunc(open, func(q *question) bool { return q.id == args.QuestionID })
	if i < 0 {
		return nil, errors.New("that question is no longer open")
	}
	q := open[i]
	var answers ui.Answers
	switch {
	case args.Do == wire.AnswerCancel:
	case args.Do == wire.AnswerPick && q.pick(args.Choice) != nil:
		answers = q.pick(args.Choice)
	case args.Do == wire.AnswerOpen && q.file != "":
		return func(ctx context.Context) { s.showForm(ctx, q) }, nil
	case args.Do == wire.AnswerSubmit && q.file != "":
		text, err := s.viewText(q.file)
		if err != nil {
			return nil, err
		}
		if answers, err = readFormFile(q.Form, text); err != nil {
			return nil, err
		}
	default:
		return nil, client.InvalidParams("the question has no such answer")
	}
	return func(ctx context.Context) {
		s.leaveView(ctx, cmp.Or(q.file, q.whole))
		q.settle(answers)
	}, nil
}
