package bridge

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// popupLimit is the longest that the popup waits. The model call goes on, and
// its answer is cached for the next request.
const popupLimit = 700 * time.Millisecond

// completions handles the requests for ghost text, for the popup, and for the words of a prompt.
type completions struct {
	session
	offer     sync.Once
	lastPopup *popupCall // only the reader touches it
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
	Context      jsonx.Table[struct {
		TriggerKind int `json:"triggerKind"`
	}] `json:"context"`
}

func (c *completions) request(u uri.URI, at workspace.Position, invoked bool) (complete.Request, bool) {
	doc := c.app.Workspace.Document(u)
	if doc == nil {
		return complete.Request{}, false
	}
	if !invoked && !c.app.Workspace.IsPrivate(u) {
		c.offer.Do(c.app.OfferAutomaticCompletion)
	}
	return complete.Request{Doc: doc, Offset: doc.Offset(at, c.app.Workspace.Encoding), Invoked: invoked}, true
}

type inlineItem struct {
	InsertText string          `json:"insertText"`
	Range      workspace.Range `json:"range"`
}

type inlineList struct {
	Items []inlineItem `json:"items"`
}

func (c *completions) inline(p completionParams) (job[inlineList], error) {
	r, ok := c.request(p.TextDocument.URI, p.Position, p.Context.V.TriggerKind == lsp.InlineCompletionInvoked)
	if !ok {
		return ready(inlineList{}), nil
	}
	attempt := c.app.Completions.Begin(c.client.Ctx, r)
	return func(ctx context.Context) (inlineList, error) {
		text, err := attempt.Run(ctx)
		if text == "" {
			return inlineList{}, err
		}
		at := r.Doc.Position(r.Offset, c.app.Workspace.Encoding)
		return inlineList{[]inlineItem{{text, workspace.Range{Start: at, End: at}}}}, nil
	}, nil
}

type popupItem struct {
	Label         string          `json:"label"`
	Detail        string          `json:"detail,omitzero"`
	Documentation string          `json:"documentation,omitzero"`
	FilterText    string          `json:"filterText"`
	TextEdit      client.TextEdit `json:"textEdit"`
}

type popupList struct {
	IsIncomplete bool        `json:"isIncomplete"`
	Items        []popupItem `json:"items"`
}

// popup serves editors that have no ghost text. They report ordinary
// typing as invoked, so every request counts as automatic.
func (c *completions) popup(p completionParams) (job[popupList], error) {
	if doc := c.app.Workspace.Document(p.TextDocument.URI); doc != nil {
		cursor := doc.Offset(p.Position, c.client.Encoding)
		if word, isChat := c.presenter.PromptWord(doc, cursor); isChat {
			return c.promptPopup(doc, cursor, word), nil
		}
	}
	if c.client.InlineCompletion {
		return ready(popupList{}), nil
	}
	r, ok := c.request(p.TextDocument.URI, p.Position, false)
	if !ok || c.app.Completions.Status().Trigger != config.TriggerAuto {
		return ready(popupList{}), nil
	}
	call := c.lastPopup
	if call == nil || call.uri != r.Doc.URI || call.version != r.Doc.Version || call.offset != r.Offset || closed(call.done) {
		call = &popupCall{uri: r.Doc.URI, version: r.Doc.Version, offset: r.Offset, done: make(chan struct{})}
		c.lastPopup = call
		attempt := c.app.Completions.Begin(c.client.Ctx, r)
		c.client.Tasks.Go(func() {
			defer close(call.done)
			call.text, _ = attempt.Run(c.client.Ctx)
		})
	}
	return func(ctx context.Context) (popupList, error) {
		list := popupList{IsIncomplete: true}
		select {
		case <-call.done:
			if call.text != "" {
				list.Items = []popupItem{c.popupItem(r, call.text)}
			}
		case <-time.After(popupLimit):
		case <-ctx.Done():
			return list, ctx.Err()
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
func (c *completions) popupItem(r complete.Request, text string) popupItem {
	before := r.Doc.Slice(max(0, r.Offset-display.MaxTitle), r.Offset)
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })):]
	encoding, label := c.app.Workspace.Encoding, display.Line(word+text, 60)
	span := workspace.Range{Start: r.Doc.Position(r.Offset-len(word), encoding), End: r.Doc.Position(r.Offset, encoding)}
	return popupItem{Label: label, Detail: "reasonix-ls", Documentation: display.Plain(word + text),
		FilterText: cmp.Or(word, label), TextEdit: client.TextEdit{Range: span, NewText: word + text}}
}

// promptPopup completes the word before the cursor in a chat file's draft.
func (c *completions) promptPopup(doc *workspace.Document, cursor int, word string) job[popupList] {
	if word == "" {
		return ready(popupList{})
	}
	span := workspace.Range{Start: doc.Position(cursor-len(word), c.client.Encoding), End: doc.Position(cursor, c.client.Encoding)}
	return func(ctx context.Context) (popupList, error) {
		list := popupList{IsIncomplete: true}
		for _, item := range c.app.Chat.Suggest(ctx, word, "") {
			list.Items = append(list.Items, popupItem{Label: item.Label, Detail: item.Detail, FilterText: item.Label,
				TextEdit: client.TextEdit{Range: span, NewText: item.InsertText}})
		}
		return list, nil
	}
}

func (c *completions) suggest(p wire.SuggestParams) (job[wire.SuggestResult], error) {
	return func(ctx context.Context) (wire.SuggestResult, error) {
		return wire.SuggestResultOf(c.app.Chat.Suggest(ctx, p.Text, p.URI)), nil
	}, nil
}
