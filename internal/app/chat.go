package app

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Chat asks, retries and steers turns, and completes the words of a prompt.
type Chat struct {
	app    *App
	recent recentPrompts
}

// Prompt is what the user asks in a chat.
type Prompt struct {
	Text           string
	Attachments    []Attachment
	Model          string
	ConversationID string  // empty starts a conversation, which becomes the current one
	Near           uri.URI // picks the workspace folder; by default the file last opened or changed
	// View is set by a presenter that has already begun to show the turn.
	View ui.TurnView
	// Steer joins the conversation's running turn, if there is one, instead of queueing.
	Steer bool
	// AppendOnly says that text can't be taken back once it is shown.
	AppendOnly bool
}

// Attachment is a file that is sent with a prompt, as it is at the time of asking.
type Attachment struct {
	URI   uri.URI
	Range *workspace.Range // nil or empty attaches all of it
	// Text, such as a terminal's output, is attached under Name in place of a file.
	Name, Text string
}

// Answer is the end of a chat turn.
type Answer struct {
	Text, Model string
	Usage       ui.Totals
}

// Ask returns a chat turn.
func (ch *Chat) Ask(p Prompt) (*Operation[Answer], error) {
	if err := ch.app.Operations.CheckRoom(); err != nil {
		return nil, err
	}
	if p.ConversationID == "" {
		p.ConversationID = ch.app.Conversations.start()
	}
	prompt := agent.Prompt{Text: p.Text, Model: p.Model, ConversationID: p.ConversationID, Near: p.Near}
	for _, at := range p.Attachments {
		prompt.Attachments = append(prompt.Attachments, ch.snapshot(at))
	}
	if p.Near == "" && !slices.ContainsFunc(p.Attachments, func(at Attachment) bool { return at.URI != "" }) {
		prompt.Near = ch.app.Workspace.Nearby()
	}
	op, err := ch.app.newOperation(p.ConversationID)
	if err != nil {
		return nil, err
	}
	return ch.turnOf(op, prompt, p), nil
}

func (ch *Chat) snapshot(at Attachment) agent.Attachment {
	if at.URI != "" {
		return agent.Attachment{URI: at.URI, Snapshot: ch.app.Workspace.Document(at.URI), Range: at.Range}
	}
	u := uri.URI("untitled:/" + url.PathEscape(cmp.Or(at.Name, "text")))
	return agent.Attachment{URI: u, Pasted: true, Snapshot: &workspace.Document{URI: u, LanguageID: "plaintext", Text: workspace.NewText(at.Text)}}
}

// turnOf makes op the turn for a prompt. It reads only View, Steer and AppendOnly of how.
func (ch *Chat) turnOf(op *operation, prompt agent.Prompt, how Prompt) *Operation[Answer] {
	prompt.TurnID, prompt.Attached, prompt.AwaitEarlier, prompt.Inbox = op.ID, ch.describe(prompt.Attachments), op.awaitEarlier, &op.chat.inbox
	sent := time.Now() // A prompt that fails to steer becomes a turn only later.
	turn := &Operation[Answer]{op, func(ctx context.Context) (_ Answer, err error) {
		defer op.showProgress("reasonix-ls", "Answering")()
		op.awaitEarlierShown()
		ch.recent.add(prompt, sent)
		view := how.View
		if view == nil {
			shown := ui.Turn{ID: op.ID, ConversationID: prompt.ConversationID, Prompt: prompt.Text, Attached: prompt.Attached, Awaited: op.awaited}
			if view, err = ch.app.presenter.BeginTurn(shown); err != nil {
				return Answer{}, err
			}
		}
		view.Show(ui.Event{Kind: ui.EventStart, Text: prompt.Text, Attached: prompt.Attached, Replaces: prompt.Replaces})
		op.markShown()
		op.chat.answer, op.chat.err = ch.converse(ctx, prompt, view, how.AppendOnly)
		ch.recent.steered(op.ID, op.chat.inbox.Joined())
		return op.chat.answer, op.chat.err
	}}
	if how.Steer {
		ch.steer(turn, prompt, how.View)
	}
	return turn
}

func (ch *Chat) describe(attachments []agent.Attachment) (named []ui.Attachment) {
	for _, at := range attachments {
		var shown ui.Attachment
		_, shown.Name = ch.app.Workspace.RootOf(at.URI)
		if at.Range != nil && !at.Range.Empty() {
			shown.First, shown.Last = int(at.Range.Start.Line)+1, int(at.Range.LastLine())+1
		}
		named = append(named, shown)
	}
	return named
}

func (ch *Chat) converse(ctx context.Context, prompt agent.Prompt, view ui.TurnView, appendOnly bool) (Answer, error) {
	var answer Answer
	var outcome ui.Outcome
	err := ch.app.whenReady(ctx, func(g *host.Generation) error {
		ch.app.Plugins.askAgreement(ctx, g)
		// Text that can't be taken back waits for any sidecar that may replace it.
		user := user{app: ch.app, view: view, holdText: appendOnly && host.ProviderResponse.Heard(g)}
		result, err := ch.app.Agent.Ask(ctx, g, prompt, user)
		if err != nil {
			return err
		}
		if user.holdText {
			view.Show(ui.Event{Kind: ui.EventText, Text: result.Text})
		}
		answer = Answer{result.Text, result.Model, ui.Totals(result.Usage)}
		outcome.Context = result.Context
		return nil
	})
	outcome.Files = ch.app.Agent.ChangedFiles(prompt.ConversationID, prompt.TurnID)
	if err == nil {
		outcome.Model, outcome.Usage = answer.Model, &answer.Usage
	}
	ch.app.endTurn(view, outcome, err)
	return answer, err
}

// endTurn completes an outcome from the error of its work, and shows it.
func (a *App) endTurn(view ui.TurnView, outcome ui.Outcome, err error) {
	switch {
	case errors.Is(err, context.Canceled):
		outcome.Ending = ui.Stopped
	case err != nil:
		outcome.Ending, outcome.Reason = ui.Failed, redact.Known(err.Error())
		failure := inference.Classify(err)
		outcome.Cause, outcome.Provider, outcome.Blocked = string(failure.Cause), failure.Provider, failure.Cause == inference.CauseBlocked
	default:
		outcome.Ending = ui.Done
	}
	view.End(outcome)
	a.presenter.StatusChanged() // The usage has grown.
}

// user is the presenter as the agent sees it during one turn.
type user struct {
	app      *App
	view     ui.TurnView
	holdText bool
}

func (u user) Show(e ui.Event) {
	if !u.holdText || e.Kind != ui.EventText && e.Kind != ui.EventReplace {
		u.view.Show(e)
	}
}

func (u user) Warn(text string) { u.app.presenter.Notify(ui.Warning(text)) }
