package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxRecent is how many prompts are kept in memory for a retry.
const maxRecent = 16

// recentPrompts has the latest prompts, as the history lacks those that were refused or failed at once.
type recentPrompts struct {
	mu   sync.Mutex
	list []recentPrompt
}

type recentPrompt struct {
	agent.Prompt
	at time.Time
}

// add keeps the text of a selection or of pasted text. A whole file is read anew.
func (all *recentPrompts) add(p agent.Prompt, sent time.Time) {
	p.AwaitEarlier, p.Inbox, p.Attachments = nil, nil, slices.Clone(p.Attachments)
	for i, at := range p.Attachments {
		p.Attachments[i].Snapshot = nil
		if at.Snapshot != nil && (at.Pasted || at.Range != nil && !at.Range.Empty()) {
			p.Attachments[i].Snapshot = at.Snapshot.Detached()
		}
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.list = append(slices.Delete(all.list, 0, max(0, len(all.list)-maxRecent+1)), recentPrompt{p, sent})
}

// conversationOf returns the conversation of a recent turn, or "".
func (all *recentPrompts) conversationOf(turnID string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.IndexFunc(all.list, func(p recentPrompt) bool { return p.TurnID == turnID }); i >= 0 {
		return all.list[i].ConversationID
	}
	return ""
}

// in lists a conversation's prompts.
func (all *recentPrompts) in(conversationID string) []recentPrompt {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(all.list), func(p recentPrompt) bool { return p.ConversationID != conversationID })
}

// RetryRequest names a turn to ask again. Empty members keep what it had.
type RetryRequest struct {
	ConversationID string // by default the current one
	TurnID         string // by default the last
	Prompt, Model  string
}

// Retry begins a chat turn that takes the place of an earlier one, and of all that
// followed that. The turn can be stopped at once. find must follow, off the
// editor's reader, since it reads the history.
func (ch *Chat) Retry(r RetryRequest) (find func() (*Operation[Answer], error), err error) {
	id := cmp.Or(r.ConversationID, ch.recent.conversationOf(r.TurnID), ch.app.Conversations.Current())
	if id == "" {
		return nil, errNothingToRetry
	}
	op, err := ch.app.newOperation(id)
	if err != nil {
		return nil, err
	}
	return func() (*Operation[Answer], error) {
		op.awaitEarlierShown() // Only then are their prompts among the recent ones.
		prompt, err := ch.findPrompt(id, r.TurnID)
		if err != nil {
			ch.app.Operations.remove(op)
			return nil, err
		}
		if strings.TrimSpace(r.Prompt) != "" {
			prompt.Text = r.Prompt
		}
		prompt.Model = cmp.Or(r.Model, prompt.Model)
		ch.app.Operations.stop(func(o *operation) bool { return slices.Contains(prompt.Replaces, o.ID) })
		return ch.turnOf(op, prompt, Prompt{}), nil
	}, nil
}

var errNothingToRetry = errors.New("there is no turn to ask again")

// findPrompt returns a turn's prompt, with that turn and the later ones as those that it replaces.
func (ch *Chat) findPrompt(conversationID, turnID string) (prompt agent.Prompt, err error) {
	stored, err := ch.app.Agent.Turns(conversationID)
	if err != nil {
		return prompt, err
	}
	all := ch.recent.in(conversationID)
	for _, t := range stored {
		if !slices.ContainsFunc(all, func(p recentPrompt) bool { return p.TurnID == t.ID }) {
			all = append(all, recentPrompt{agent.Prompt{Text: t.Prompt, Model: t.Chosen, ConversationID: conversationID, TurnID: t.ID}, t.Time})
		}
	}
	slices.SortStableFunc(all, func(a, b recentPrompt) int { return a.at.Compare(b.at) })
	i := len(all) - 1
	if turnID != "" {
		i = slices.IndexFunc(all, func(p recentPrompt) bool { return p.TurnID == turnID })
	}
	if i < 0 {
		return prompt, errNothingToRetry
	}
	prompt = all[i].Prompt
	if j := slices.IndexFunc(stored, func(t history.Turn) bool { return t.ID == prompt.TurnID }); j >= 0 && prompt.Attachments == nil {
		prompt.Attachments = ch.storedAttachments(stored[j])
	}
	prompt.Replaces = append([]string{prompt.TurnID}, prompt.Replaces...)
	for _, later := range all[i+1:] {
		prompt.Replaces = append(prompt.Replaces, later.TurnID)
	}
	return prompt, nil
}

// storedAttachments names a stored turn's files, to be read as they are now.
func (ch *Chat) storedAttachments(t history.Turn) (attachments []agent.Attachment) {
	if t.Sources == nil && t.Subject != "" && slices.ContainsFunc(t.Messages, history.HasAttachment) { // It was stored without their list.
		return []agent.Attachment{{URI: uri.URI(t.Subject)}}
	}
	for _, at := range t.Attached {
		attachment := agent.Attachment{URI: at.URI}
		if at.First > 0 {
			attachment.Range = &workspace.Range{Start: workspace.Position{Line: uint32(at.First - 1)}, End: workspace.Position{Line: uint32(at.Last)}}
		}
		if at.URI == "" {
			ch.app.presenter.Notify(ui.Warning(fmt.Sprintf("The text of %s was not kept, so it is not attached again", at.Name)))
		} else {
			attachments = append(attachments, attachment)
		}
	}
	return attachments
}
