package plain

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/plain/chatfile"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// chats holds the chat files.
type chats struct {
	byID, byPath sync.Map   // to *chatFile
	creating     sync.Mutex // one file for each conversation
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

// enterChat makes a conversation the current one, and returns its file.
func (p *Presenter) enterChat(id string) (*chatFile, error) {
	p.chats.creating.Lock()
	defer p.chats.creating.Unlock()
	if p.chats.of(id) == nil {
		if err := p.createChatFile(id); err != nil {
			return nil, err
		}
	}
	p.App.Conversations.Enter(id)
	return p.chats.of(id), nil
}

func (p *Presenter) createChatFile(id string) error {
	stored, err := p.App.Conversations.Read(id)
	if err != nil {
		return err
	}
	chat := &chatFile{Standard: p.Standard, id: id, name: viewName("chat", id)}
	for _, t := range stored {
		chat.turns = append(chat.turns, renderStored(t))
	}
	if chat.uri, err = p.views.write(chat.name, chatfile.Compose(chat.transcript(), "")); err != nil {
		return err
	}
	chat.ctx, chat.cancel = context.WithCancel(p.Client.Ctx)
	p.chats.byID.Store(id, chat)
	p.chats.byPath.Store(workspace.PathOf(chat.uri), chat)
	return nil
}

// ShowChat brings up a conversation's file.
func (p *Presenter) ShowChat(ctx context.Context, id string) error {
	chat, err := p.enterChat(id)
	if err != nil {
		return err
	}
	return chat.show(ctx)
}

// ForgetChat leaves nothing of a deleted conversation on disk or on screen.
func (p *Presenter) ForgetChat(ctx context.Context, id string) {
	chat := p.chats.of(id)
	if chat == nil {
		return
	}
	chat.cancel()
	p.chats.byID.Delete(id)
	p.chats.byPath.Delete(workspace.PathOf(chat.uri))
	chat.disk.Lock()
	defer chat.disk.Unlock()
	_ = os.Remove(workspace.PathOf(chat.uri))
	if doc := p.App.Workspace.Document(chat.uri); doc != nil {
		_ = p.Client.Apply(ctx, "Delete the chat", doc, []workspace.Change{{Old: doc.String(), New: "This conversation was deleted.\n"}}, false)
	}
}

// TakeDraft moves what the user has typed in a chat file into its transcript,
// and returns that as a prompt. An empty id means the current conversation.
func (p *Presenter) TakeDraft(id string) (app.Prompt, error) {
	chat := p.chats.of(cmp.Or(id, p.App.Conversations.Current()))
	if chat == nil {
		return app.Prompt{}, ErrNoChatFile
	}
	text, turn, err := chat.takeDraft()
	if err != nil {
		return app.Prompt{}, err
	}
	p.App.Conversations.Enter(chat.id)
	return app.Prompt{Text: text, ConversationID: chat.id, View: &turnView{Standard: p.Standard, file: chat, turn: turn}}, nil
}

// ErrNoChatFile refuses to send a draft where there is no file to type it in.
var ErrNoChatFile = errors.New("no chat file is open")

// Opened runs open, which tells the workspace of a new buffer with that text.
func (p *Presenter) Opened(u uri.URI, text string, open func()) {
	if chat := p.chats.at(u); chat != nil {
		chat.opened(text, open)
	} else {
		open()
	}
}

// Closed gives a chat file's disk what only its buffer had.
func (p *Presenter) Closed(u uri.URI) {
	if chat := p.chats.at(u); chat != nil {
		chat.update(func() {})
	}
}

// PromptWord returns the word before the cursor, if doc is a chat file. The word
// is empty where nothing can be completed.
func (p *Presenter) PromptWord(doc *workspace.Document, cursor int) (word string, isChat bool) {
	if p.chats.at(doc.URI) == nil {
		return "", false
	}
	from := chatfile.Parse(doc.String()).DraftFrom
	if from < 0 || cursor < from {
		return "", true
	}
	typed := doc.Slice(from, cursor)
	word = typed[len(strings.TrimRightFunc(typed, func(r rune) bool { return !unicode.IsSpace(r) })):]
	if strings.HasPrefix(word, "/") && word != strings.TrimSpace(typed) { // A command starts its prompt.
		return "", true
	}
	return word, true
}

const connectTitle = "Connect a model"

// remedyFor names the code action that mends a failure of that cause, or returns "".
func remedyFor(cause string) string {
	if inference.ConnectMends(cause) {
		return "To mend it, pick the code action " + connectTitle
	}
	return ""
}

// chatActions lists what the user can do about chat in a document.
func (p *Presenter) chatActions(in uri.URI) (actions []client.Action) {
	inside := p.chats.at(in)
	if chat := cmp.Or(inside, p.chats.of(p.App.Conversations.Current())); chat != nil {
		actions = append(actions, client.Run("Send the chat's prompt", wire.CmdSend, wire.SendArgs{ConversationID: chat.id}))
		if p.App.Operations.Running(chat.id) {
			actions = append(actions, client.Run("Steer the running turn with the chat's prompt", wire.CmdSend, wire.SendArgs{ConversationID: chat.id, Steer: true}))
		}
	}
	if p.App.Operations.Count() > 0 {
		actions = append(actions, client.Run("Stop", wire.CmdStop, wire.StopArgs{}))
	}
	connect := client.Run(connectTitle, wire.CmdConnect, wire.ConnectArgs{})
	if inside == nil {
		if p.App.Models.Unusable() != nil {
			actions = append(actions, connect)
		}
		actions = append(actions, client.Run("Open chat", wire.CmdChat, wire.ChatArgs{}))
		return append(actions, p.undoActions(p.App.Conversations.Current())...)
	}
	actions = append(actions, p.undoActions(inside.id)...)
	if inside.hasTurns() {
		actions = append(actions, client.Run("Retry the last prompt", wire.CmdRetry, wire.RetryArgs{ConversationID: inside.id}))
	}
	return append(actions,
		client.Run("New chat", wire.CmdChat, wire.ChatArgs{ConversationID: inside.id, New: true}),
		client.Run("History", wire.CmdHistory, wire.HistoryArgs{}),
		client.Run("Choose a model", wire.CmdModel, wire.ModelArgs{}),
		connect,
		client.Run("Manage plugins", wire.CmdPlugin, wire.PluginArgs{}),
		client.Run("Forget an Always allow…", wire.CmdPermissions, wire.PermissionsArgs{}),
		client.Run("Show the status", wire.CmdStatus, wire.StatusArgs{Show: true}),
		client.Run("Delete this conversation…", wire.CmdHistory, wire.HistoryArgs{Do: wire.HistoryDelete, ConversationID: inside.id, Confirm: true}))
}
