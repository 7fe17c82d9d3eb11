// Package client sends standard LSP to the editor: messages, progress, edits and
// requests to show a document. The connection and both presenters share it.
//
// It is part of reasonix-ls and not for outside use.
package client

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/background"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// ReplyLimit is the time for a reply that needs nothing from the user.
const ReplyLimit = 5 * time.Second

// Traits is what the editor can do, and the habits that must be allowed for.
type Traits struct {
	Encoding         workspace.Encoding
	Progress         bool
	InlineCompletion bool
	PullSettings     bool
	RegisterSettings bool
	WatchFiles       bool
	Features         []wire.Feature
	// DocumentChanges: an edit may name the version that it is for.
	DocumentChanges bool
	// FileOperations lists which of create, rename and delete an edit may hold.
	FileOperations []string

	// ProgressHidesMessages: each $/progress overwrites or clears the one message line.
	ProgressHidesMessages bool
	// CRIsText: a carriage return by itself ends no line, though LSP says that it does.
	CRIsText bool
	// BlockCursor: a bare cursor comes as a selection of one character.
	BlockCursor bool
	// SortsActions: code actions are sorted by kind, whatever their order.
	SortsActions bool
	// DrawsNextEdits: a next edit is shown in the text, and needs no code action.
	DrawsNextEdits bool
	// BlocksOnCommands: no change of a buffer is reported until the running command has answered.
	BlocksOnCommands bool
	// DialogsTakeKeys: a message request takes Enter from a user who is typing, and
	// afterwards no change of a buffer may be reported until the next key.
	DialogsTakeKeys bool
	// HidesResults: nothing of a command's result or error is shown.
	HidesResults bool
	// EditsStickToPages: an edit to a page leaves a buffer that the editor neither quits over nor saves.
	EditsStickToPages bool
}

// Client is the editor at the other end of a connection.
type Client struct {
	Traits // set at initialize
	// Ctx ends at shutdown.
	Ctx context.Context
	// Tasks is the work that shutdown waits for.
	Tasks background.Group
	Log   *zap.Logger

	conn     jsonrpc2.Conn
	ready    chan struct{}
	ids      atomic.Uint64
	messages messages
	progress sync.Map // token to the func that stops its work
}

// New returns a client that sends nothing until [Client.SetReady].
func New(ctx context.Context, conn jsonrpc2.Conn, log *zap.Logger) *Client {
	c := &Client{Ctx: ctx, Log: log, conn: conn, ready: make(chan struct{})}
	c.Tasks.Log = log
	c.messages.queue = make(chan lsp.Message, maxQueuedMessages)
	c.Tasks.Go(c.sendMessages)
	return c
}

// SetReady is called on the reader at initialized. It reports whether that is the first time.
func (c *Client) SetReady() (first bool) {
	if c.isReady() {
		return false
	}
	close(c.ready)
	return true
}

func (c *Client) isReady() bool {
	select {
	case <-c.ready:
		return true
	default:
		return false
	}
}

// AwaitReady waits until the editor may be sent messages, and reports whether it may.
func (c *Client) AwaitReady(ctx context.Context) bool {
	select {
	case <-c.ready:
	case <-ctx.Done():
	case <-c.Ctx.Done():
	}
	return c.isReady()
}

// Notify sends a notification.
func (c *Client) Notify(method string, params any) {
	if !c.AwaitReady(c.Ctx) {
		return
	}
	if err := c.conn.Notify(context.Background(), method, params); err != nil {
		c.Log.Debug("notification not sent", zap.String("method", method), zap.Error(err))
	}
}

// Call sends a request, and withdraws it if ctx ends first. Shutdown ends it too.
func (c *Client) Call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.Ctx, cancel)()
	if !c.AwaitReady(ctx) {
		return cmp.Or(ctx.Err(), context.Canceled)
	}
	id, err := c.conn.Call(ctx, method, params, result)
	if number, ok := id.Number(); ok && err != nil && ctx.Err() != nil && c.Ctx.Err() == nil {
		c.Notify(lsp.MethodCancelRequest, map[string]any{"id": number})
	}
	return err
}

// Unsupported reports whether the editor answered that it lacks a method.
func Unsupported(err error) bool {
	coded, ok := errors.AsType[*jsonrpc2.Error](err)
	return ok && coded.Code == jsonrpc2.MethodNotFound
}

// InvalidParams returns the error for a request whose params are wrong.
func InvalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "invalid params: "+format, args...)
}

// NewID returns an id that this connection has not used.
func (c *Client) NewID(prefix string) string { return prefix + strconv.FormatUint(c.ids.Add(1), 10) }
