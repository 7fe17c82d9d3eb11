package host

import (
	"context"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// maxServing caps the questions that one sidecar has open.
const maxServing = 8

// serve handles what a sidecar sends. It runs on the reader, which keeps
// chunks and publishes in order, so only a question or a service may take time.
func (r *run) serve(ctx context.Context, req *jsonrpc2.Request) (body any, err error) {
	defer func() {
		p := recover()
		r.logPanic(p)
		if p != nil {
			body, err = nil, extension.ReasonInternal.Errorf("internal error")
		}
		if !req.IsCall() {
			body, err = nil, nil // An error would close the connection.
		}
	}()
	switch req.Method() {
	case extension.MethodStreamChunk:
		r.streamChunk(req.Params())
	case extension.MethodStreamEnd:
		r.streamEnd(req.Params())
	}
	if !req.IsCall() {
		return nil, nil
	}
	result, err := r.answer(ctx, req)
	if _, encoded := result.(jsonrpc2.RawMessage); encoded || err != nil {
		return result, err
	}
	data, err := jsonx.Marshal(result)
	return jsonrpc2.RawMessage(data), err
}

// serveChunk is serve for a chunk that is a notification, as chunks should be.
func (r *run) serveChunk(params []byte) {
	defer func() { r.logPanic(recover()) }()
	r.streamChunk(params)
}

// logPanic logs what recover returned, if anything.
func (r *run) logPanic(p any) {
	if p != nil {
		r.log.Error("panic while serving a sidecar", zap.Any("panic", p), zap.ByteString("stack", debug.Stack()))
	}
}

func (r *run) answer(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	method := req.Method()
	switch {
	case method == extension.MethodContentRead:
		return r.readContent(req.Params())
	case method != extension.MethodUIPublish && method != extension.MethodUIRequest && serviceFor(method) == "":
		r.warnOnce("method", "called %s, which reasonix-ls does not offer", display.Clip(method, 80))
		return nil, extension.ReasonUnknownMethod.Errorf("%s is not available in this host", display.Clip(method, 80))
	case r.closing.Load():
		return nil, extension.ReasonProtocolError.Errorf("the sidecar is being shut down")
	case !r.handshaken.Load():
		return nil, extension.ReasonProtocolError.Errorf("wait for %s before calling %s", extension.MethodInitialized, method)
	case method == extension.MethodUIPublish:
		return r.publish(req.Params())
	case serviceFor(method) != "":
		return r.serveService(ctx, req)
	}
	open := r.serving.Add(1)
	defer r.serving.Add(-1)
	if open > maxServing {
		r.warnOnce("questions", "has more than %d questions open; further ones are refused", maxServing)
		return nil, jsonrpc2.NewError(codeBusy, "too many open questions")
	}
	jsonrpc2.Async(ctx)
	return r.ask(req.Params())
}
