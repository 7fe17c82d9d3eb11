package bridge

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// chats knows which conversation the user is in, and a plain client's chat files.
type chats struct {
	byID, byPath sync.Map // to *chatFile

	mu      sync.Mutex
	current string // the conversation last opened or asked in
}

func (all *chats) latest() string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.current
}

// enter makes a conversation the current one, and returns its id.
func (all *chats) enter(id string) string {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.current = id
	return id
}

func (all *chats) of(id string) *chatFile {
	found, _ := all.byID.Load(id)
	chat, _ := found.(*chatFile)
	return chat
}

func (all *chats) at(u uri.URI) *chatFile {
	found, _ := all.byPath.Load(workspace.PathOf(u))
	chat, _ := found.(*chatFile)
	return chat
}

// enterChat makes a conversation the current one, and returns its file, which
// is nil for a rich client. A fresh one has nothing stored.
func (s *server) enterChat(id string, fresh bool) (*chatFile, error) {
	if chat := s.chats.of(id); chat != nil {
		s.chats.enter(id)
		return chat, nil
	}
	var stored []storedTurn
	if !fresh {
		var err error
		if stored, err = s.storedTurns(id); err != nil && id != s.chats.latest() {
			return nil, err
		}
	}
	if s.chats.enter(id); s.client.rich {
		return nil, nil
	}
	return s.newChatFile(id, stored)
}

func (s *server) newChatFile(id string, stored []storedTurn) (_ *chatFile, err error) {
	s.chats.mu.Lock()
	defer s.chats.mu.Unlock()
	if chat := s.chats.of(id); chat != nil {
		return chat, nil
	}
	chat := &chatFile{server: s, id: id, name: viewName("chat", id)}
	for _, t := range stored {
		chat.turns = append(chat.turns, t.rendered())
	}
	if chat.uri, err = s.views.write(chat.name, chatfile.Compose(chat.transcript(), "")); err != nil {
		return nil, err
	}
	chat.ctx, chat.cancel = context.WithCancel(s.ctx)
	s.chats.byID.Store(id, chat)
	s.chats.byPath.Store(workspace.PathOf(chat.uri), chat)
	return chat, nil
}

// forgetChat leaves nothing of a deleted conversation on disk or on screen.
func (s *server) forgetChat(ctx context.Context, id string) {
	s.chats.mu.Lock()
	if s.chats.current == id {
		s.chats.current = ""
	}
	s.chats.mu.Unlock()
	chat := s.chats.of(id)
	if chat == nil {
		return
	}
	chat.cancel()
	s.chats.byID.Delete(id)
	s.chats.byPath.Delete(workspace.PathOf(chat.uri))
	chat.disk.Lock()
	defer chat.disk.Unlock()
	_ = os.Remove(workspace.PathOf(chat.uri))
	if doc := s.app.Workspace.Document(chat.uri); doc != nil {
		_ = s.applyEdits(ctx, "Delete the chat", doc, []workspace.Change{{Old: doc.String(), New: "This conversation was deleted.\n"}})
	}
}

type chatArgs struct {
	ConversationID string `json:"conversationId,omitzero"`
	New            bool   `json:"new,omitzero"`
}

type chatResult struct {
	ConversationID string `json:"conversationId"`
}

// chat is the command that opens a conversation: the one named, or else the
// current one. With new, that one is left for a new one.
func (s *server) chat(args chatArgs) (job, error) {
	return func(ctx context.Context) (any, error) {
		id := cmp.Or(args.ConversationID, s.chats.latest())
		fresh := args.New || id == ""
		if fresh && id != "" {
			if err := s.hosted(func(g *host.Generation) error { return s.app.Agent.Rotate(ctx, g, id) }); err != nil {
				return nil, err
			}
		}
		if fresh {
			id = s.app.Agent.Start()
		}
		chat, err := s.enterChat(id, fresh)
		if chat != nil {
			err = chat.show(ctx)
		}
		return chatResult{id}, err
	}, nil
}

// hosted runs work that sends nothing to a model, and so needs no guard to be up.
func (s *server) hosted(work func(*host.Generation) error) error {
	g := s.app.Host.Acquire()
	defer g.Release()
	return work(g)
}

type sendArgs struct {
	ConversationID string `json:"conversationId,omitzero"`
}

// send is the command that asks what the user has typed in a chat file.
func (s *server) send(args sendArgs) (job, error) {
	chat := s.chats.of(cmp.Or(args.ConversationID, s.chats.latest()))
	if chat == nil {
		return nil, errors.New("no chat file is open")
	}
	if err := s.turns.checkRoom(); err != nil {
		return nil, err
	}
	text, entry, err := chat.takeDraft()
	if err != nil {
		return nil, err
	}
	t := s.newTurn()
	t.conversation.Store(s.chats.enter(chat.id))
	prompt := agent.Prompt{Text: text, ConversationID: chat.id, TurnID: t.id, Near: s.nearby()}
	return s.waitable(false, askResult{TurnID: t.id, ConversationID: chat.id}, t.run(func(ctx context.Context) (any, error) {
		defer s.beginProgress("reasonix-ls", "Answering", nil, t.stop).end()
		return t.converse(ctx, prompt, entry)
	})), nil
}

// nearby is the user's file that was last opened or changed.
func (s *server) nearby() uri.URI {
	for _, doc := range s.app.Workspace.Recent() {
		if root, _ := s.app.Workspace.RootOf(doc.URI); root != "" && !s.app.Workspace.IsPrivate(doc.URI) {
			return doc.URI
		}
	}
	return ""
}

// chatActions lists what a plain client's user can do about chat in a document.
func (s *server) chatActions(in uri.URI) (actions []action) {
	inside := s.chats.at(in)
	if chat := cmp.Or(inside, s.chats.of(s.chats.latest())); chat != nil {
		actions = append(actions, action{title: "Send the chat's prompt", command: cmdSend, args: sendArgs{chat.id}})
	}
	if s.turns.any() {
		actions = append(actions, action{title: "Stop", command: cmdStop, args: stopArgs{}})
	}
	if inside == nil {
		return append(actions, action{title: "Open chat", command: cmdChat, args: chatArgs{}})
	}
	return append(actions,
		action{title: "New chat", command: cmdChat, args: chatArgs{ConversationID: inside.id, New: true}},
		action{title: "History", command: cmdHistory, args: historyArgs{}},
		action{title: "Choose a model", command: cmdModel, args: noArgs{}},
		action{title: "Show the status", command: cmdStatus, args: statusArgs{Show: true}},
		action{title: "Delete this conversation…", command: cmdHistory, args: historyArgs{doDelete, inside.id, true}})
}
