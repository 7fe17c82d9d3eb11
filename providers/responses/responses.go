// Package responses streams answers from OpenAI's Responses API, and from the
// versions of it that other servers have. It leaves no state on the server: each
// request holds the whole conversation, encrypted reasoning included.
//
// It is part of reasonix-ls and not for outside use.
package responses

import (
	"cmp"
	"context"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

const path = "/responses"

// The types of this format's own parts of a seal. A reasoning item is its summaries
// and contents, followed by one partItem.
const (
	partSummary = "summary_text"
	partContent = "reasoning_text"
	partBreak   = "break" // the blank line that we put between two of those
	partItem    = "reasoning"
)

type provider struct{ httpcall.Endpoint }

// New is the [providers.Factory] for kind "responses".
func New(spec providers.Spec, key providers.KeyFunc) (providers.Provider, error) {
	spec.ChatURL = "" // it belongs to kind "openai"
	u, err := httpcall.ParseURL(spec, cmp.Or(spec.RequestURL, spec.BaseURL))
	if err != nil {
		return nil, err
	}
	u.Path = strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(u.Path, "/"), path), "/chat/completions") + path
	return &provider{httpcall.Endpoint{Spec: spec, Key: key, URL: cmp.Or(spec.RequestURL, u.String()), Path: path, Authorize: httpcall.Bearer}}, nil
}

func (p *provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	decode := func(a *httpcall.Answer) httpcall.Decoder {
		return &decoder{Answer: a, signer: seal.By(p.Spec, call.Model), streamed: map[string]bool{}}
	}
	return p.Post(ctx, httpcall.Format{Encode: p.encode, Decode: decode}, call, emit)
}
