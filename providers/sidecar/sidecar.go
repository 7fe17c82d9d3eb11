// Package sidecar is the back end for models that sidecars serve.
//
// It is part of reasonix-ls and not for outside use.
package sidecar

import (
	"context"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// New returns the provider for the models of g. A call's Model is the whole ref.
func New(g *host.Generation) providers.Provider { return provider{g} }

type provider struct{ gen *host.Generation }

func (p provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	signer, request := seal.Signer(call.Model), shape.AsChat(call)
	request.Messages = slices.Clone(shape.WellFormed(request.Messages))
	for i := range request.Messages {
		m := &request.Messages[i]
		m.ReasoningSignature, m.ToolCalls = unsealed(signer, m.ReasoningSignature), slices.Clone(m.ToolCalls)
		for j, toolCall := range m.ToolCalls {
			m.ToolCalls[j].ThoughtSignature = unsealed(signer, toolCall.ThoughtSignature)
		}
	}
	return httpcall.WithCauseInWords(p.gen.Stream(ctx, call.Model, request, func(chunk extension.Chunk) {
		chunk.Signature = sealed(signer, chunk.Signature)
		if chunk.ToolCall != nil {
			chunk.ToolCall = new(*chunk.ToolCall)
			chunk.ToolCall.ThoughtSignature = sealed(signer, chunk.ToolCall.ThoughtSignature)
		}
		emit(chunk)
	}))
}

func sealed(signer seal.Signer, signature string) string {
	if signature == "" {
		return ""
	}
	return signer.Seal("", seal.Part{Type: "sidecar", Signature: signature})
}

// unsealed returns a signature as this model wrote it, or "" for another's. One with
// no seal was set by a plugin or stored by an older release, and names no writer.
func unsealed(signer seal.Signer, signature string) string {
	if parts := signer.Open(signature, ""); len(parts) > 0 {
		return parts[0].Signature
	}
	if seal.Is(signature) || seal.IsOpenRouterList(signature) {
		return ""
	}
	return signature
}
