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

// kept has the text of a prompt's selections and pasted text. A whole file is read anew.
func kept(p agent.Prompt) agent.Prompt {
	p.AwaitEarlier, p.Inbox, p.Attachments = nil, nil, slices.Clone(p.Attachments)
	for i, at := range p.Attachments {
		p.Attachments[i].Snapshot = nil
		if at.Snapshot != nil && (at.Pasted || at.Range != nil && !at.Range.Empty()) {
			p.Attachments[i].Snapshot = at.Snapshot.Detached()
		}
	}
	return p
}

func (all *recentPrompts) add(p agent.Prompt, sent time.Time) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.list = append(slices.Delete(all.list, 0, max(0, len(all.list)-maxRecent+1)), recentPrompt{kept(p), sent})
}

// steered adds to a turn the prompts that joined it.
func (all *recentPrompts) steered(turnID string, joined []agent.Prompt) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if i := slices.IndexFunc(all.list, func(p recentPrompt) bool { return p.TurnID == turnID }); i >= 0 {
		for _, p := range joined {
			all.list[i].Steering = append(slices.Clip(all.list[i].Steering), kept(p))
		}
	}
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
		from, stored, err := ch.stopFrom(op, r.TurnID)
		if err != nil {
			ch.app.Operations.remove(op)
			return nil, err
		}
		prompt := ch.again(from[0].Prompt, stored, r.Prompt)
		prompt.Model, prompt.Replaces = cmp.Or(r.Model, prompt.Model), replaced(from)
		return ch.turnOf(op, prompt, Prompt{}), nil
	}, nil
}

// stopFrom is [Chat.promptsFrom], and stops the turns that give way to a retry. It waits
// for the prompts that steer them: each is then a part of its turn, or a later turn itself.
func (ch *Chat) stopFrom(retry *operation, turnID string) (from []recentPrompt, stored history.Turn, err error) {
	steering := ch.app.Operations.steeringBefore(retry)
	if from, stored, err = ch.promptsFrom(retry.ConversationID, turnID); err != nil {
		return nil, stored, err
	}
	ids := replaced(from)
	steering = slices.DeleteFunc(steering, func(o *operation) bool { return !slices.Contains(ids, o.steers) })
	ch.app.Operations.stop(func(o *operation) bool { return slices.Contains(ids, o.ID) || slices.Contains(steering, o) })
	if len(steering) == 0 {
		return from, stored, nil
	}
	for _, o := range steering {
		<-o.ended
	}
	return ch.promptsFrom(retry.ConversationID, from[0].TurnID)
}

// replaced lists the turns of some prompts, with those that the first had replaced in its turn.
func replaced(from []recentPrompt) []string {
	ids := append([]string{from[0].TurnID}, from[0].Replaces...)
	for _, later := range from[1:] {
		ids = append(ids, later.TurnID)
	}
	return ids
}

var errNothingToRetry = errors.New("there is no turn to ask again")

// promptsFrom returns the prompts of a turn and of the later ones, and what is stored of that turn.
func (ch *Chat) promptsFrom(conversationID, turnID string) (from []recentPrompt, record history.Turn, err error) {
	stored, err := ch.app.Agent.Turns(conversationID)
	if err != nil {
		return nil, record, err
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
		return nil, record, errNothingToRetry
	}
	if j := slices.IndexFunc(stored, func(t history.Turn) bool { return t.ID == all[i].TurnID }); j >= 0 {
		record = stored[j]
	}
	return all[i:], record, nil
}

// again returns a turn's prompt for a retry, with what memory lacks of it taken from the history.
// Another text drops the steering, as it does the later turns: they followed from the old one.
func (ch *Chat) again(prompt agent.Prompt, stored history.Turn, text string) agent.Prompt {
	if prompt.Attachments == nil {
		prompt.Attachments = ch.storedAttachments(stored)
	}
	same := slices.ContainsFunc([]string{"", prompt.Text, stored.Prompt}, func(old string) bool { return strings.TrimSpace(old) == strings.TrimSpace(text) })
	if strings.TrimSpace(text) != "" {
		prompt.Text = text
	}
	if !same {
		prompt.Steering = nil
	} else if prompt.Steering == nil {
		prompt.Steering = ch.storedSteering(stored)
	}
	return prompt
}

func (ch *Chat) storedSteering(t history.Turn) (steering []agent.Prompt) {
	for _, notice := range t.Notices {
		if notice.Steer {
			attachments := ch.reattach(notice.Attached)
			steering = append(steering, agent.Prompt{Text: notice.Text, Attachments: attachments, Attached: ch.describe(attachments)})
		}
	}
	return steering
}

// storedAttachments names a stored turn's files, to be read as they are now.
func (ch *Chat) storedAttachments(t history.Turn) []agent.Attachment {
	if t.Sources == nil && t.Subject != "" && slices.ContainsFunc(t.Messages, history.HasAttachment) { // It was stored without their list.
		return []agent.Attachment{{URI: uri.URI(t.Subject)}}
	}
	return ch.reattach(t.Attached)
}

func (ch *Chat) reattach(stored []history.Attachment) (attachments []agent.Attachment) {
	for _, at := range stored {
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
