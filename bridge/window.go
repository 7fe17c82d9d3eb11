package bridge

import (
	"context"
	"errors"
	"strconv"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	replyLimit    = 5 * time.Second // for a reply that needs nothing from the user
	maxMessageLen = 2000
	maxTitleLen   = 120
)

// held waits until the editor may be sent messages, and reports whether it may.
func (s *server) held(ctx context.Context) bool {
	if closed(s.initialized) {
		return true
	}
	select {
	case <-s.initialized:
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *server) notify(method string, params any) {
	if !s.held(s.ctx) {
		return
	}
	if err := s.conn.Notify(context.Background(), method, params); err != nil {
		s.log.Debug("notification not sent", zap.String("method", method), zap.Error(err))
	}
}

// call sends a request to the editor, and withdraws it if ctx ends first.
func (s *server) call(ctx context.Context, method string, params, result any) error {
	if !s.held(ctx) {
		return ctx.Err()
	}
	id, err := s.conn.Call(ctx, method, params, result)
	if number, ok := id.Number(); ok && err != nil && ctx.Err() != nil && s.ctx.Err() == nil {
		s.notify(protocol.MethodCancelRequest, cancelParams{number})
	}
	return err
}

func unsupported(err error) bool {
	coded, ok := errors.AsType[*jsonrpc2.Error](err)
	return ok && coded.Code == jsonrpc2.MethodNotFound
}

func messageType(severity string) protocol.MessageType {
	switch severity {
	case extension.SeverityError:
		return protocol.MessageTypeError
	case extension.SeverityWarn:
		return protocol.MessageTypeWarning
	}
	return protocol.MessageTypeInfo
}

// showMessage sends one line: Neovim stops for a key press after two.
func (s *server) showMessage(severity, text string) {
	line := display.Line(redact.Known(text), maxMessageLen)
	params := &protocol.ShowMessageParams{Type: messageType(severity), Message: line}
	s.lastMessage.Lock()
	defer s.lastMessage.Unlock()
	s.lastMessage.params, s.lastMessage.at = params, time.Now()
	s.notify(protocol.MethodWindowShowMessage, params)
}

// tell shows the outcome of something that the user did.
func (s *server) tell(severity, text string) {
	s.app.Host.Tell(host.Notice{Title: text, Severity: severity})
}

// joined puts separator between the parts that are not empty.
func joined(separator string, parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += separator
		}
		text += part
	}
	return text
}

func (s *server) newID(prefix string) string { return prefix + strconv.FormatUint(s.ids.Add(1), 10) }

// frontend is the editor as the host sees it.
type frontend struct{ *server }

func (f frontend) Notify(n host.Notice) {
	f.showMessage(n.Severity, joined(": ", n.Plugin, n.Title, n.Body))
}

func (f frontend) Show(surface host.Surface) {
	if f.held(f.ctx) {
		f.showSurface(surface)
	}
}

func (f frontend) Changed() {
	if f.held(f.ctx) {
		f.statusChanged()
	}
}

func (f frontend) Ask(ctx context.Context, q host.Question) map[string]any {
	if !f.held(ctx) {
		return nil
	}
	return f.ask(ctx, &question{Plugin: q.Plugin, Form: q.Form})
}
