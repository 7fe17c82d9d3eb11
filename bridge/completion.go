package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// popupLimit is the longest that the popup waits. The model call goes on, and
// its answer is cached for the next request.
const popupLimit = 700 * time.Millisecond

// completions is the bridge's own state of completion.
type completions struct {
	offer sync.Once
	popup *popupCall // the latest; only the reader touches it
}

type popupCall struct {
	uri     uri.URI
	version int32
	offset  int
	done    chan struct{}
	text    string
}

type completionParams struct {
	TextDocument documentID         `json:"textDocument"`
	Position     workspace.Position `json:"position"`
	Context      table[struct {
		TriggerKind protocol.InlineCompletionTriggerKind `json:"triggerKind"`
	}] `json:"context"`
}

func (s *server) completionRequest(u uri.URI, at workspace.Position, invoked bool) (complete.Request, bool) {
	doc := s.app.Workspace.Document(u)
	if doc == nil {
		return complete.Request{}, false
	}
	if !invoked && !s.app.Workspace.IsPrivate(u) {
		s.completions.offer.Do(func() { s.background(s.offerAutomatic) })
	}
	return complete.Request{Doc: doc, Offset: doc.Offset(at, s.app.Workspace.Encoding), Invoked: invoked}, true
}

type inlineItem struct {
	InsertText string          `json:"insertText"`
	Range      workspace.Range `json:"range"`
}

type inlineList struct {
	Items []inlineItem `json:"items"`
}

func (s *server) inlineCompletion(p completionParams) (job, error) {
	r, ok := s.completionRequest(p.TextDocument.URI, p.Position, p.Context.V.TriggerKind == protocol.InlineCompletionTriggerKindInvoked)
	if !ok {
		return ready(inlineList{}), nil
	}
	attempt := s.app.Completions.Begin(s.ctx, r)
	return func(ctx context.Context) (any, error) {
		text, err := attempt.Run(ctx)
		if text == "" {
			return inlineList{}, err
		}
		at := r.Doc.Position(r.Offset, s.app.Workspace.Encoding)
		return inlineList{[]inlineItem{{text, workspace.Range{Start: at, End: at}}}}, nil
	}, nil
}

type popupItem struct {
	Label         string   `json:"label"`
	Detail        string   `json:"detail,omitzero"`
	Documentation string   `json:"documentation,omitzero"`
	FilterText    string   `json:"filterText"`
	TextEdit      textEdit `json:"textEdit"`
}

type popupList struct {
	IsIncomplete bool        `json:"isIncomplete"`
	Items        []popupItem `json:"items"`
}

// popupCompletion serves editors that have no ghost text. They report ordinary
// typing as invoked, so every request counts as automatic.
func (s *server) popupCompletion(p completionParams) (job, error) {
	if chat := s.chats.at(p.TextDocument.URI); chat != nil {
		return s.chatCompletion(chat, p.Position), nil
	}
	if s.client.inlineCompletion {
		return ready(popupList{}), nil
	}
	r, ok := s.completionRequest(p.TextDocument.URI, p.Position, false)
	if !ok || s.app.Completions.Status().Trigger != config.TriggerAuto {
		return ready(popupList{}), nil
	}
	call := s.completions.popup
	if call == nil || call.uri != r.Doc.URI || call.version != r.Doc.Version || call.offset != r.Offset || closed(call.done) {
		call = &popupCall{uri: r.Doc.URI, version: r.Doc.Version, offset: r.Offset, done: make(chan struct{})}
		s.completions.popup = call
		attempt := s.app.Completions.Begin(s.ctx, r)
		s.background(func() {
			defer close(call.done)
			call.text, _ = attempt.Run(s.ctx)
		})
	}
	return func(ctx context.Context) (any, error) {
		list := popupList{IsIncomplete: true}
		select {
		case <-call.done:
			if call.text != "" {
				list.Items = []popupItem{s.popupItem(r, call.text)}
			}
		case <-time.After(popupLimit):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		return list, nil
	}, nil
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// popupItem starts at the word being typed, which the editor filters by.
func (s *server) popupItem(r complete.Request, text string) popupItem {
	before := r.Doc.Slice(max(0, r.Offset-maxTitleLen), r.Offset)
	word := before[len(strings.TrimRightFunc(before, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })):]
	encoding, label := s.app.Workspace.Encoding, display.Line(word+text, 60)
	span := workspace.Range{Start: r.Doc.Position(r.Offset-len(word), encoding), End: r.Doc.Position(r.Offset, encoding)}
	return popupItem{Label: label, Detail: "reasonix-ls", Documentation: display.Plain(word + text),
		FilterText: cmp.Or(word, label), TextEdit: textEdit{span, word + text}}
}

type completeArgs struct {
	URI      uri.URI            `json:"uri"`
	Position workspace.Position `json:"position"`
}

func (s *server) completionActions(doc *workspace.Document, at workspace.Range) []action {
	if s.client.inlineCompletion || s.app.Workspace.IsPrivate(doc.URI) || s.app.Completions.Status().Trigger != config.TriggerManual {
		return nil
	}
	return []action{{title: "Complete here", command: cmdComplete, args: completeArgs{doc.URI, at.Start}}}
}

// completeHere is the command that inserts a suggestion.
func (s *server) completeHere(args completeArgs) (job, error) {
	r, ok := s.completionRequest(args.URI, args.Position, true)
	if !ok {
		return nil, invalid("give the uri of an open document, and a position")
	}
	if now := s.app.Completions.Status(); now.Paused {
		return nil, fmt.Errorf("completion is paused, and the completion command resumes it: %s", now.Problem)
	} else if now.Trigger == config.TriggerOff {
		return nil, errors.New("completion is off")
	}
	attempt, t := s.app.Completions.Begin(s.ctx, r), s.newTurn()
	return s.waitable(false, nil, t.run(func(ctx context.Context) (any, error) {
		defer s.beginProgress("reasonix-ls", "Completing", nil, t.stop).end()
		text, err := attempt.Run(ctx)
		if text == "" {
			if err == nil && s.app.Completions.Status().Problem == "" {
				s.tell(extension.SeverityInfo, "The model has nothing to add here")
			}
			return nil, err
		}
		_, name := s.app.Workspace.RootOf(args.URI)
		return nil, s.app.Edits.Accept(ctx, edit.Insertion(&workspace.File{Document: r.Doc, Name: name}, r.Offset, text))
	})), nil
}

type triggerArgs struct {
	Trigger string `json:"trigger"`
}

// setTrigger is the completion command. With no trigger it ends a pause, or
// else turns automatic completion on or off.
func (s *server) setTrigger(args triggerArgs) (job, error) {
	now, trigger := s.app.Completions.Status(), args.Trigger
	switch {
	case trigger == config.TriggerAuto || trigger == config.TriggerManual || trigger == config.TriggerOff:
	case trigger != "":
		return nil, invalid("trigger is auto, manual or off")
	case now.Paused:
		trigger = now.Trigger
	case now.Trigger == config.TriggerAuto:
		trigger = config.TriggerManual
	default:
		trigger = config.TriggerAuto
	}
	return func(context.Context) (any, error) {
		err := s.chooseTrigger(trigger)
		now := s.app.Completions.Status()
		if err == nil && now.Trigger != trigger {
			s.tell(extension.SeverityWarn, "The editor's settings keep completion at "+now.Trigger)
		} else if err == nil && args.Trigger == "" && !s.client.rich {
			s.tell(extension.SeverityInfo, "Completion is now "+now.Trigger)
		}
		return now, err
	}, nil
}

func (s *server) chooseTrigger(trigger string) error {
	defer s.statusChanged()
	s.app.Completions.Stop()
	s.app.Completions.Resume()
	return s.app.Config.ChooseTrigger(trigger)
}

// offerAutomatic asks, once for each user, whether to complete as they type.
func (s *server) offerAutomatic() {
	if s.app.Completions.Status().Trigger != config.TriggerManual || !s.app.Config.Once("completion") {
		return
	}
	ctx, cancel := context.WithTimeout(s.ctx, host.QuestionLimit)
	defer cancel()
	field := extension.FormField{Key: "value", Kind: extension.FieldConfirm}
	form := extension.Form{Title: "reasonix-ls", Fields: []extension.FormField{field},
		Message: "Turn on automatic completion? Text around the cursor would go to your model as you type."}
	if s.ask(ctx, &question{Form: form, Optional: true})[field.Key] == true {
		s.reportFailure(s.chooseTrigger(config.TriggerAuto))
	}
}
