package extensiontest

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// record keeps a message from the sidecar. The caller holds mu.
func (h *Host) record(method string, params []byte) {
	h.sent[method] = append(h.sent[method], params)
	close(h.arrived)
	h.arrived = make(chan struct{})
}

// Sent returns the params of each message of a method that the sidecar has sent so far.
func Sent[P any](h *Host, method string) []P {
	h.t.Helper()
	h.mu.Lock()
	sent := slices.Clone(h.sent[method])
	h.mu.Unlock()
	all := make([]P, len(sent))
	for i, raw := range sent {
		var err error
		all[i], err = extension.Decode[P](raw)
		h.check(method, err)
	}
	return all
}

// Next waits for the first message of a method that it has not yet returned, and returns its params.
func Next[P any](h *Host, method string) P {
	h.t.Helper()
	limit := time.After(waitLimit)
	for {
		raw, arrived := h.take(method)
		if raw != nil {
			params, err := extension.Decode[P](raw)
			h.check(method, err)
			return params
		}
		select {
		case <-arrived:
		case <-limit:
			h.t.Fatalf("the sidecar sent no further %s", method)
		}
	}
}

func (h *Host) take(method string) (params []byte, arrived <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if next := h.taken[method]; next < len(h.sent[method]) {
		params = h.sent[method][next]
		h.taken[method]++
	}
	return params, h.arrived
}

// Provide calls a model that the sidecar serves, and joins the chunks of its answer.
func (h *Host) Provide(ref string, request extension.Request) (extension.ProvideResult, error) {
	h.t.Helper()
	earlier := len(Sent[extension.StreamChunkParams](h, extension.MethodStreamChunk))
	open := extension.StreamOpenParams{StreamID: strconv.Itoa(earlier), ProviderRef: ref, Request: request, SeqBase: 1}
	for _, model := range h.Declaration.Providers {
		if model.Ref == ref {
			open.Model = model.Model
		}
	}
	must[extension.Accepted](h, extension.MethodStreamOpen, open)
	end := Next[extension.StreamEndParams](h, extension.MethodStreamEnd)
	var result extension.ProvideResult
	for _, sent := range Sent[extension.StreamChunkParams](h, extension.MethodStreamChunk)[earlier:] {
		switch chunk := sent.Chunk; chunk.Type {
		case extension.ChunkText:
			result.Text += chunk.Text
		case extension.ChunkToolCall:
			result.Calls = append(result.Calls, *chunk.ToolCall)
		case extension.ChunkUsage:
			result.Usage = chunk.Usage
		}
	}
	if end.Error != "" {
		return result, errors.New(end.Error)
	}
	return result, nil
}
