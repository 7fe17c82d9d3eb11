// Package anthropic streams answers from Anthropic's Messages API, and from the
// versions of it that DeepSeek, Ollama and llama.cpp serve.
//
// It is part of reasonix-ls and not for outside use.
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/seal"
)

type provider struct {
	httpcall.Endpoint
	deepSeek bool
}

// New is the [providers.Factory] for kind "anthropic".
func New(spec providers.Spec, key providers.KeyFunc) (providers.Provider, error) {
	spec.ChatURL = "" // it belongs to kind "openai"
	u, err := httpcall.ParseURL(spec, cmp.Or(spec.RequestURL, spec.BaseURL))
	if err != nil {
		return nil, err
	}
	base := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/messages")
	u.Path = strings.TrimSuffix(base, "/v1") + "/v1/messages"
	p := &provider{deepSeek: spec.ReasoningProtocol == "deepseek" || spec.Host() == "api.deepseek.com"}
	p.Endpoint = httpcall.Endpoint{Spec: spec, Key: key, URL: cmp.Or(spec.RequestURL, u.String()), Path: "/messages", Authorize: p.authorize}
	return p, nil
}

func (p *provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	decode := func(a *httpcall.Answer) httpcall.Decoder {
		return &decoder{Answer: a, signer: seal.By(p.Spec, call.Model)}
	}
	return p.Post(ctx, httpcall.Format{Encode: p.encode, Decode: decode}, call, emit)
}

func (p *provider) authorize(header http.Header, key string) {
	header.Set("Anthropic-Version", cmp.Or(header.Get("Anthropic-Version"), "2023-06-01"))
	if p.Spec.AuthHeader {
		httpcall.Bearer(header, key)
	} else if key != "" {
		header.Set("X-Api-Key", key)
	}
}
