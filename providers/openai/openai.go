// Package openai streams chat completions from DeepSeek and from any other
// server that follows OpenAI's format, and code from their fill-in-the-middle
// endpoints.
//
// It is part of reasonix-ls and not for outside use.
package openai

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

const chatPath = "/chat/completions"

type provider struct {
	httpcall.Endpoint
	dialect dialect
	filler  *filler // nil when completions use a chat prompt
	raw     *filler // for a prompt to continue
}

// New is the [providers.Factory] for kind "openai".
func New(spec providers.Spec, key providers.KeyFunc) (providers.Provider, error) {
	exact := cmp.Or(spec.RequestURL, spec.ChatURL)
	u, err := httpcall.ParseURL(spec, cmp.Or(exact, spec.BaseURL))
	if err != nil {
		return nil, err
	}
	if err := spec.CheckFIM(); err != nil {
		return nil, fmt.Errorf("the fim of provider %q: %w", spec.Name, err)
	}
	p := &provider{dialect: dialectOf(spec), filler: fillerOf(spec, spec.FillFormat(), *u), raw: fillerOf(spec, rawFormat(spec), *u)}
	base := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), chatPath)
	if p.dialect == deepSeek {
		base = strings.TrimSuffix(base, "/beta")
	}
	u.Path = base + chatPath
	p.Endpoint = httpcall.Endpoint{Spec: spec, Key: key, URL: cmp.Or(exact, u.String()), Path: chatPath, Authorize: httpcall.Bearer}
	return p, nil
}

func (p *provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	if call.Form.Layout == providers.Raw {
		return p.fill(ctx, p.raw, call, emit)
	}
	if p.filler != nil && call.Purpose == extension.PurposeCompletion && call.Form.Layout == providers.Gap {
		return p.fill(ctx, p.filler, call, emit)
	}
	decode := func(a *httpcall.Answer) httpcall.Decoder {
		return &decoder{Answer: a, signer: seal.By(p.Spec, call.Model)}
	}
	return p.Post(ctx, httpcall.Format{Encode: p.encode, Decode: decode}, call, emit)
}
