// Package sidecar is the back end for models that sidecars serve.
//
// It is part of reasonix-ls and not for outside use.
package sidecar

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// New returns the provider for the models of g. A call's Model is the whole ref.
func New(g *host.Generation) providers.Provider { return provider{g} }

type provider struct{ gen *host.Generation }

func (p provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	request := shape.AsChat(call)
	request.Messages = adapt.Unsigned(shape.WellFormed(request.Messages), seal.Is)
	return httpcall.WithCauseInWords(p.gen.Stream(ctx, call.Model, request, emit))
}
