package bridge

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// presenter is a [ui.Presenter] in an editor, with what the editor's requests need of it.
type presenter interface {
	ui.Presenter
	chatFiles

	Attach(*app.App)
	Close()
	// CommandFailed is given the error of a command whose caller did not ask to wait.
	CommandFailed(error)
	// Menu returns the presenter's own code actions in a document.
	Menu(in uri.URI, automatic bool) client.Menu
	Answer(wire.AnswerArgs) (give func(context.Context), err error)
	LeaveDiff(ctx context.Context, setID string)
	ShowChanges(context.Context, []ui.FileChange) error
	ShowStatus(context.Context, ui.Status) error
	ShowRequest(context.Context, inference.Sent) (uri.URI, error)
	ShowPanel(ctx context.Context, card ui.Surface) (uri.URI, error)
}

// chatFiles is the files in which a user chats, where the editor has no chat of its own.
type chatFiles interface {
	ShowChat(ctx context.Context, conversationID string) error
	ForgetChat(ctx context.Context, conversationID string)
	OfferHistory([]ui.Conversation)
	TakeDraft(conversationID string) (app.Prompt, error)
	Opened(u uri.URI, text string, open func())
	Closed(uri.URI)
	PromptWord(doc *workspace.Document, cursor int) (word string, isChat bool)
}

// session is what the handlers of an initialized connection share.
type session struct {
	app       *app.App
	client    *client.Client
	presenter presenter
}
