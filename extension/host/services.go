package host

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxDocumentCalls     = 64      // of one sidecar, at once
	maxDocumentCallBytes = 4 << 20 // of the params of one
)

// Service answers the calls of one process that need a model or a document. An
// error that has no reason of the protocol's is sent as a refusal.
type Service interface {
	Complete(ctx context.Context, call ModelCall, p extension.ModelCompleteParams) (extension.ModelCompleteResult, error)
	Read(ctx context.Context, p extension.DocumentReadParams) (extension.Document, error)
	Propose(ctx context.Context, p extension.EditProposeParams) (extension.EditProposeResult, error)
	// Publish may be called out of order. order grows from each call to the next.
	Publish(ctx context.Context, order uint64, p extension.DiagnosticsPublishParams) (extension.Accepted, error)
}

// serviceFor returns the service that a manifest must require for a method, or "".
func serviceFor(method string) string {
	switch method {
	case extension.MethodModelComplete:
		return extension.ServiceModel
	case extension.MethodDocumentRead, extension.MethodEditPropose, extension.MethodDiagnosticsPublish:
		return extension.ServiceDocuments
	}
	return ""
}

// serveService tells the user of a malformed call, since a sidecar that only watches
// has no request to fail. During an action, that action's answer tells them.
func (r *run) serveService(reading context.Context, req *jsonrpc2.Request) (any, error) {
	method := strings.Clone(req.Method()) // It lies in the reader's buffer, which the next frame overwrites.
	inAction := r.modelCalls.inAction()
	result, err := r.callService(reading, req)
	if !inAction && extension.ReasonOf(err) == extension.ReasonInvalidParams {
		r.warnOnce("params "+method, "made a faulty call of %s: %v", method, err)
	}
	return result, err
}

// callService starts on the reader, whose context is reading, and leaves it before any slow work.
func (r *run) callService(reading context.Context, req *jsonrpc2.Request) (any, error) {
	method, service := req.Method(), serviceFor(req.Method())
	switch {
	case !r.plugin.Uses(service):
		const entry = `{"namespace": "%s", "kind": "%s", "id": "%s", "optional": true}`
		r.warnOnce("service "+service, "called %s, but its manifest does not ask for the service %s", method, service)
		return nil, extension.ReasonCapabilityNotDeclared.Errorf("%s needs this in the manifest's requires: "+entry,
			method, extension.HostName, extension.KindHost, service)
	case r.gen.host.opts.Services == nil:
		return nil, extension.ReasonRefused.Errorf("%s is not served while a plugin is only being checked", method)
	case service == extension.ServiceModel:
		ctx, call, end, err := r.beginModelCall()
		if err != nil {
			return nil, err
		}
		defer end()
		return serveWith(reading, r, req, func(p extension.ModelCompleteParams) (extension.ModelCompleteResult, error) {
			return r.service().Complete(withAsker(ctx, r.sidecar, true), call, p)
		})
	case len(req.Params()) > maxDocumentCallBytes:
		return nil, extension.ReasonInvalidParams.Errorf("the params of %s are larger than %d MiB", method, maxDocumentCallBytes>>20)
	}
	open := r.documentCalls.Add(1)
	defer r.documentCalls.Add(-1)
	if open > maxDocumentCalls {
		return nil, extension.ReasonBusy.Errorf("%d calls about documents are unanswered; wait for one", maxDocumentCalls)
	}
	ctx := withAsker(r.ctx, r.sidecar, false)
	switch method {
	case extension.MethodDocumentRead:
		return serveWith(reading, r, req, func(p extension.DocumentReadParams) (extension.Document, error) { return r.service().Read(ctx, p) })
	case extension.MethodEditPropose:
		return serveWith(reading, r, req, func(p extension.EditProposeParams) (extension.EditProposeResult, error) {
			return r.service().Propose(ctx, p)
		})
	}
	order := r.publishes.Add(1)
	return serveWith(reading, r, req, func(p extension.DiagnosticsPublishParams) (extension.Accepted, error) {
		return r.service().Publish(ctx, order, p)
	})
}

// serveWith leaves the reader, decodes a request's params, and has work answer it.
func serveWith[P, R any](reading context.Context, r *run, req *jsonrpc2.Request, work func(P) (R, error)) (any, error) {
	var params P
	var members any
	raw := bytes.Clone(req.Params())
	jsonrpc2.Async(reading)
	_ = jsonx.Unmarshal(raw, &members) // The stricter decoding reports a fault.
	if err := cmp.Or(r.decode(raw, &params), checkMembers("params", members)); err != nil {
		return nil, extension.ReasonInvalidParams.Errorf("%s", display.Clip(err.Error(), maxLogLine))
	}
	result, err := work(params)
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok && coded.Error() == err.Error() {
		return nil, coded
	}
	if err != nil {
		return nil, extension.ReasonRefused.Errorf("%s", display.Clip(redact.Known(err.Error()), maxLogLine))
	}
	data, err := jsonx.Marshal(result)
	if len(data) > extension.MaxFrameBytes-envelopeRoom {
		return nil, extension.ReasonFrameTooLarge.Errorf("%v", ErrTooLarge)
	}
	return jsonrpc2.RawMessage(data), err
}
