package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/background"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// LSP's own error codes.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeFailed         = -32803
)

// maxRequests is how many of the editor's requests may be under way.
const maxRequests = 4096

// job is the part of a request that may take time. The part before it runs on
// the reader, and so sees exactly the edits that came earlier on the wire.
type job[R any] func(context.Context) (R, error)

func ready[R any](result R) job[R] { return func(context.Context) (R, error) { return result, nil } }

// untyped passes on what a handler returned.
func untyped[R any](work job[R], err error) (job[any], error) {
	return func(ctx context.Context) (any, error) { return work(ctx) }, err
}

// handle runs on the reader. Notifications are handled there, in order.
func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	method := strings.Clone(req.Method())
	if !req.IsCall() {
		if err := s.client.Tasks.Recover(func() error { return s.notification(method, req.Params()) }); err != nil {
			s.log.Warn("ignored a notification", zap.String("method", method), zap.Error(err))
		}
		return nil, nil // An error would close the connection.
	}
	err = s.client.Tasks.Recover(func() (err error) {
		defer s.unanswered.Add(-1)
		if s.unanswered.Add(1) > maxRequests && method != lsp.MethodShutdown {
			return fmt.Errorf("%d requests are unanswered; wait for one, or cancel some", maxRequests)
		}
		var work job[any]
		if work, err = s.request(method, req.Params()); err != nil {
			return err
		}
		running, cancel := context.WithCancel(s.client.Ctx)
		defer cancel()
		id := requestKey(req.ID())
		s.requests.Store(id, cancel)
		defer s.requests.Delete(id)
		jsonrpc2.Async(ctx)
		result, err = work(running)
		return err
	})
	if err != nil && method == lsp.MethodInitialize && s.leaving.Load() {
		// The editor stopped a server that it had just started. Neovim would show
		// a refusal as a fault of its own, so the exit is the only answer.
		select {}
	}
	if err != nil {
		return nil, wireError(err)
	}
	return result, nil
}

func requestKey(id jsonrpc2.ID) string { return fmt.Sprintf("%q", id) }

func (s *server) request(method string, params []byte) (job[any], error) {
	switch phase(s.phase.Load()) {
	case phaseShutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	case phaseNew:
		if method != lsp.MethodInitialize {
			return nil, jsonrpc2.NewError(codeNotInitialized, "send initialize first")
		}
	case phaseRunning:
	}
	switch method {
	case lsp.MethodInitialize:
		return decoded(params, s.initialize)
	case lsp.MethodShutdown:
		s.phase.Store(int32(phaseShutDown))
		return func(context.Context) (any, error) { s.teardown(); return nil, nil }, nil
	case lsp.MethodTextDocumentInlineCompletion:
		return decoded(params, s.completions.inline)
	case lsp.MethodTextDocumentCompletion:
		return decoded(params, s.completions.popup)
	case string(wire.MsgInlineEdit):
		return decoded(params, nextEdits{s.session}.inline)
	case string(wire.MsgSuggest):
		return decoded(params, s.completions.suggest)
	case lsp.MethodTextDocumentCodeAction:
		return decoded(params, codeActions{s.session}.list)
	case lsp.MethodWorkspaceExecuteCommand:
		return decoded(params, s.commands.execute)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "unknown method %q", method)
}

func (s *server) notification(method string, params []byte) error {
	switch {
	case method == lsp.MethodExit && phase(s.phase.Load()) == phaseShutDown:
		s.leave(nil)
		return nil
	case method == lsp.MethodExit:
		s.leave(errNoShutdown)
		return nil
	case phase(s.phase.Load()) != phaseRunning:
		return nil
	}
	switch method {
	case lsp.MethodInitialized:
		s.onInitialized()
		return nil
	case lsp.MethodCancelRequest:
		return applied(params, s.cancelRequest)
	case lsp.MethodWindowWorkDoneProgressCancel:
		return applied(params, s.cancelProgress)
	case lsp.MethodTextDocumentDidOpen:
		return applied(params, documents{s.session}.didOpen)
	case lsp.MethodTextDocumentDidChange:
		return documents{s.session}.didChange(params)
	case lsp.MethodTextDocumentDidSave:
		return applied(params, documents{s.session}.didSave)
	case lsp.MethodTextDocumentDidClose:
		return applied(params, documents{s.session}.didClose)
	case string(wire.MsgNextEditRejected):
		return applied(params, nextEdits{s.session}.rejected)
	case lsp.MethodWorkspaceDidChangeWatchedFiles:
		return applied(params, documents{s.session}.didChangeWatchedFiles)
	case lsp.MethodWorkspaceDidChangeWorkspaceFolders:
		return applied(params, documents{s.session}.didChangeFolders)
	case lsp.MethodWorkspaceDidChangeConfiguration:
		return applied(params, settings{s.session}.didChange)
	}
	s.log.Debug("unknown notification", zap.String("method", method))
	return nil
}

type progressCancelParams struct {
	Token any `json:"token"`
}

func (s *server) cancelProgress(p progressCancelParams) {
	token, _ := p.Token.(string)
	s.client.CancelProgress(token)
}

type cancelParams struct {
	ID any `json:"id"`
}

func (s *server) cancelRequest(p cancelParams) {
	if cancel, ok := s.requests.Load(requestKey(requestID(p.ID))); ok {
		cancel.(context.CancelFunc)()
	}
}

func decoded[P, R any](raw []byte, handler func(P) (job[R], error)) (job[any], error) {
	var params P
	if err := jsonx.Unmarshal(raw, &params); err != nil {
		return nil, client.InvalidParams("%v", err)
	}
	return untyped(handler(params))
}

func applied[P any](raw []byte, handler func(P)) error {
	var params P
	if err := jsonx.Unmarshal(raw, &params); err != nil {
		return err
	}
	handler(params)
	return nil
}

func wireError(err error) error {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok && coded.Error() == err.Error() {
		return coded
	}
	if errors.Is(err, background.ErrPanic) {
		return jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
	if errors.Is(err, context.Canceled) {
		return jsonrpc2.NewError(codeCancelled, "the request was cancelled")
	}
	return jsonrpc2.NewError(codeFailed, strings.ToValidUTF8(redact.Known(err.Error()), "\uFFFD"))
}
