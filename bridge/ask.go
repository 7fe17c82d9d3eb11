package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type askArgs struct {
	Prompt         string           `json:"prompt"`
	URI            uri.URI          `json:"uri,omitzero"`
	Range          *workspace.Range `json:"range,omitzero"`
	Near           uri.URI          `json:"near,omitzero"`
	ConversationID string           `json:"conversationId,omitzero"`
	Model          string           `json:"model,omitzero"`
	Wait           bool             `json:"wait,omitzero"`
}

type askResult struct {
	TurnID         string            `json:"turnId"`
	ConversationID string            `json:"conversationId"`
	Text           *string           `json:"text,omitzero"`
	Model          string            `json:"model,omitzero"`
	Usage          *inference.Totals `json:"usage,omitzero"`
}

func (s *server) askModel(args askArgs) (job, error) {
	if strings.TrimSpace(args.Prompt) == "" {
		if args.Wait {
			return nil, invalid("give a prompt")
		}
		return s.chat(chatArgs{ConversationID: args.ConversationID})
	}
	if err := s.turns.checkRoom(); err != nil {
		return nil, err
	}
	t, fresh := s.newTurn(), args.ConversationID == ""
	if fresh {
		args.ConversationID = s.chats.enter(s.app.Agent.Start())
	}
	t.conversation.Store(args.ConversationID)
	prompt := agent.Prompt{Text: args.Prompt, Model: args.Model, ConversationID: args.ConversationID, TurnID: t.id, Near: args.Near}
	if args.URI != "" {
		prompt.Attachments = []agent.Attachment{{URI: args.URI, Snapshot: s.app.Workspace.Document(args.URI), Range: args.Range}}
	} else if args.Near == "" {
		prompt.Near = s.nearby()
	}
	started := askResult{TurnID: t.id, ConversationID: args.ConversationID}
	return s.waitable(args.Wait, started, t.run(func(ctx context.Context) (any, error) {
		if !args.Wait {
			defer s.beginProgress("reasonix-ls", "Answering", nil, t.stop).end()
		}
		entry, err := s.entryFor(args, prompt.ConversationID, fresh)
		if err != nil {
			return nil, err
		}
		result, err := t.converse(ctx, prompt, entry)
		if _, blocked := errors.AsType[*host.Blocked](err); blocked && args.Wait && !s.client.rich {
			s.reportFailure(err)
		}
		return result, err
	})), nil
}

// entryFor puts a prompt in a plain client's chat file, and brings that up. A
// caller that waits shows the answer itself, so then no file is made or shown.
func (s *server) entryFor(args askArgs, id string, fresh bool) (entry *chatEntry, err error) {
	chat, show := s.chats.of(id), !args.Wait && !s.client.rich
	if show {
		chat, err = s.enterChat(id, fresh)
	}
	if chat == nil {
		return nil, err
	}
	var attached string
	if args.URI != "" {
		if _, attached = s.app.Workspace.RootOf(args.URI); args.Range != nil && !args.Range.Empty() {
			attached += fmt.Sprintf(", lines %d-%d", args.Range.Start.Line+1, lastLine(*args.Range)+1)
		}
	}
	chat.update(func() { entry = chat.add(args.Prompt, attached) })
	if show {
		s.background(func() { s.reportFailure(chat.show(chat.ctx)) })
	}
	return entry, nil
}

// converse runs a turn of a conversation before the user's eyes.
func (t *turn) converse(ctx context.Context, prompt agent.Prompt, entry *chatEntry) (any, error) {
	s, u := t.server, user{t, t.newFeed(prompt.ConversationID), entry}
	u.feed.event(agent.Event{Kind: turnStart, Text: prompt.Text})
	var answer *agent.Answer
	err := s.app.Guarded(ctx, func(g *host.Generation) (err error) {
		answer, err = s.app.Agent.Ask(ctx, g, prompt, u)
		return err
	})
	if entry.finish(answer, err); err != nil {
		u.feed.finish(turnParams{}, err)
		return nil, err
	}
	u.feed.finish(turnParams{Model: answer.Model, Usage: &answer.Usage}, nil)
	return askResult{t.id, prompt.ConversationID, &answer.Text, answer.Model, &answer.Usage}, nil
}

// user is the editor as a turn sees it.
type user struct {
	turn  *turn
	feed  *feed
	entry *chatEntry
}

func (u user) Show(e agent.Event) {
	u.feed.event(e)
	u.entry.event(e)
}

func (u user) Approve(ctx context.Context, a agent.Approval) agent.Verdict {
	// A message is gone at the next key, and the turn would seem to hang.
	u.entry.event(agent.Event{Kind: agent.EventNotice, Text: "This needs your approval; see the code actions"})
	return u.turn.server.approve(ctx, u.turn.id, a)
}
