package extensiontest

import (
	"bytes"
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// SetDocument gives a document its text, and its next version. All of it counts as changed.
func (h *Host) SetDocument(uri, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.documents[uri] = extension.Document{Text: text, Version: h.documents[uri].Version + 1, LanguageID: "plaintext"}
}

// Reply adds to what the model says, in turn. A call after the last reply fails.
func (h *Host) Reply(texts ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replies = append(h.replies, texts...)
}

// Answer adds to what the user answers, one value for each field. After the last, they dismiss.
func (h *Host) Answer(values ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.answers = append(h.answers, values...)
}

// Serve answers one of the host's methods in place of the fake's own way. To
// refuse a call, return an error such as [extension.ReasonRefused]'s Errorf.
// Calls that overlap run serve at the same time, so it may block.
func Serve[P, R any](h *Host, method string, serve func(P) (R, error)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.serves[method] = func(raw []byte) (any, error) {
		params, err := extension.Decode[P](raw)
		if err != nil {
			return nil, extension.ReasonInvalidParams.Errorf("%v", err)
		}
		return serve(params)
	}
}

func (h *Host) serveDefaults() {
	h.serves = map[string]func([]byte) (any, error){}
	accept := func(any) (extension.Accepted, error) { return extension.Accepted{Accepted: true}, nil }
	Serve(h, extension.MethodUIPublish, accept)
	Serve(h, extension.MethodDiagnosticsPublish, accept)
	Serve(h, extension.MethodUIRequest, h.ask)
	Serve(h, extension.MethodModelComplete, h.complete)
	Serve(h, extension.MethodDocumentRead, h.read)
	Serve(h, extension.MethodEditPropose, func(any) (extension.EditProposeResult, error) {
		return extension.EditProposeResult{ProposalID: "proposal"}, nil
	})
}

func (h *Host) receive(ctx context.Context, r *jsonrpc2.Request) (any, error) {
	// Both point into the reader's buffer.
	method, params := strings.Clone(r.Method()), bytes.Clone(r.Params())
	h.mu.Lock()
	h.record(method, params)
	serve := h.serves[method]
	h.mu.Unlock()
	if serve == nil { // a notification
		return nil, nil
	}
	jsonrpc2.Async(ctx)
	result, err := serve(params)
	if err != nil {
		return nil, err
	}
	raw, err := json.Marshal(result, anyText)
	return jsonrpc2.RawMessage(raw), err
}

func (h *Host) ask(p extension.UIRequestParams) (extension.UIRequestResult, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	values := map[string]any{}
	for _, field := range p.Payload.Fields[:min(len(p.Payload.Fields), len(h.answers))] {
		values[field.Key], h.answers = h.answers[0], h.answers[1:]
	}
	return extension.UIRequestResult{Cancelled: len(values) == 0, Values: values}, nil
}

func (h *Host) complete(extension.ModelCompleteParams) (result extension.ModelCompleteResult, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.replies) == 0 {
		return result, extension.ReasonProviderFailed.Errorf("the fake model has no reply left; see Host.Reply")
	}
	result.Model, result.Text, h.replies = "fake/model", h.replies[0], h.replies[1:]
	return result, nil
}

func (h *Host) read(p extension.DocumentReadParams) (extension.Document, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	document, ok := h.documents[p.URI]
	if !ok {
		return extension.Document{}, extension.ReasonRefused.Errorf("there is no document %s; see Host.SetDocument", p.URI)
	}
	if p.Changes {
		document.Changes = []extension.Range{extension.RangeOf(document.Text, 0, len(document.Text))}
	}
	return document, nil
}
