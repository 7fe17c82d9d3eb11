package bridge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
)

// Values of historyArgs.Do.
const (
	doList   = "list"
	doRead   = "read"
	doResume = "resume"
	doDelete = "delete"
)

type historyArgs struct {
	Do             string `json:"do,omitzero"`
	ConversationID string `json:"conversationId,omitzero"`
	Confirm        bool   `json:"confirm,omitzero"` // ask before deleting
}

type conversationList struct {
	Conversations []conversation `json:"conversations"`
}

type conversation struct {
	ID      string    `json:"conversationId"`
	Title   string    `json:"title"`
	Root    string    `json:"root"`
	Updated time.Time `json:"updated"`
}

type turnList struct {
	Turns []storedTurn `json:"turns"`
}

type storedTurn struct {
	Prompt  string           `json:"prompt"`
	Model   string           `json:"model"`
	Usage   inference.Totals `json:"usage"`
	Outcome string           `json:"outcome"` // the kind of reasonix/turn that ended it
	Events  []agent.Event    `json:"events"`
}

func (s *server) history(args historyArgs) (job, error) {
	id := args.ConversationID
	switch {
	case args.Do == "" || args.Do == doList:
		return func(ctx context.Context) (any, error) {
			list, err := s.conversations()
			if err == nil && args.Do == "" && !s.client.rich {
				s.offerHistory(ctx, list.Conversations)
			}
			return list, err
		}, nil
	case args.Do != doRead && args.Do != doResume && args.Do != doDelete:
		return nil, invalid("do is list, read, resume or delete")
	case id == "":
		return nil, invalid("give a conversationId")
	case args.Do == doResume:
		return s.chat(chatArgs{ConversationID: id})
	case args.Do == doDelete && args.Confirm:
		return s.offerDeletion(id), nil
	case args.Do == doDelete:
		return s.deleteConversation(id), nil
	}
	return func(context.Context) (any, error) {
		turns, err := s.storedTurns(id)
		if errors.Is(err, history.ErrNotFound) && id == s.chats.latest() {
			err = nil // It has had no turn yet.
		}
		return turnList{turns}, err
	}, nil
}

func (s *server) conversations() (list conversationList, err error) {
	summaries, err := s.app.Agent.History.List()
	for _, c := range summaries {
		list.Conversations = append(list.Conversations, conversation{c.ID, c.Title, c.Root, c.Updated})
	}
	return list, err
}

func (s *server) offerHistory(ctx context.Context, all []conversation) {
	if len(all) == 0 {
		s.tell(extension.SeverityInfo, "No conversation is stored yet")
		return
	}
	options := make([]string, len(all))
	for i, c := range all {
		options[i] = fmt.Sprintf("%d. %s (%s)", i+1, display.Line(c.Title, 60), c.Updated.Local().Format("2006-01-02 15:04"))
	}
	_, _ = s.pick("Resume a conversation", options, func(ctx context.Context, i int) error {
		chat, err := s.enterChat(all[i].ID, false)
		if err != nil {
			return err
		}
		return chat.show(ctx)
	})(ctx)
}

// offerDeletion lists the harmless answer first, where a second Enter lands.
func (s *server) offerDeletion(id string) job {
	return s.pick("Delete the conversation? This can't be undone", []string{"Keep it", "Delete it"}, func(ctx context.Context, i int) (err error) {
		if i == 1 {
			_, err = s.deleteConversation(id)(ctx)
		}
		return err
	})
}

// deleteConversation stops the conversation's turns at once, and leaves the rest to its job.
func (s *server) deleteConversation(id string) job {
	s.turns.Range(func(_, running any) bool {
		if t := running.(*turn); t.conversation.Load() == id {
			t.stop()
		}
		return true
	})
	return func(ctx context.Context) (any, error) {
		err := s.hosted(func(g *host.Generation) error { return s.app.Agent.Delete(ctx, g, id) })
		if err != nil && (!errors.Is(err, history.ErrNotFound) || id != s.chats.latest() && s.chats.of(id) == nil) {
			return nil, err
		}
		s.forgetChat(ctx, id)
		return nil, nil
	}
}

func (s *server) storedTurns(id string) (turns []storedTurn, err error) {
	stored, err := s.app.Agent.History.Read(id)
	for _, t := range stored {
		outcome := turnError
		switch t.Outcome {
		case "":
			outcome = turnDone
		case turnStopped:
			outcome = turnStopped
		}
		turns = append(turns, storedTurn{t.Prompt, t.Model, t.Usage, outcome, eventsOf(t.Messages)})
	}
	return turns, err
}

// eventsOf retells the model's and the tools' messages.
func eventsOf(messages []extension.Message) (events []agent.Event) {
	for _, m := range messages {
		if m.Role == extension.RoleTool {
			events = append(events, agent.Event{Kind: agent.EventToolResult, CallID: m.ToolCallID, Name: m.Name, Text: m.Content})
		}
		if m.Role != extension.RoleAssistant {
			continue
		}
		if m.ReasoningContent != "" {
			events = append(events, agent.Event{Kind: agent.EventReasoning, Text: m.ReasoningContent})
		}
		if m.Content != "" {
			events = append(events, agent.Event{Kind: agent.EventText, Text: m.Content})
		}
		for _, call := range m.ToolCalls {
			events = append(events, agent.Event{Kind: agent.EventTool, CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
		}
	}
	return events
}

func (t storedTurn) rendered() *chatfile.Turn {
	turn := chatfile.NewTurn(t.Prompt, "")
	for _, e := range t.Events {
		render(turn, e)
	}
	switch {
	case t.Outcome == turnStopped:
		turn.Note("Stopped")
	case t.Outcome == turnError:
		turn.Note("Failed")
	case t.Usage.Requests > 0:
		turn.Note(chatfile.Cost(t.Model, t.Usage))
	}
	return turn
}
