// Package anthropic streams answers from Anthropic's Messages API, and from the
// versions of it that DeepSeek, Ollama and llama.cpp serve.
//
// It is part of reasonix-ls and not for outside use.
package anthropic

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

type provider struct {
	spec     providers.Spec
	key      providers.KeyFunc
	url      string
	deepSeek bool
}

// New is the [providers.Factory] for kind "anthropic".
func New(spec providers.Spec, key providers.KeyFunc) (providers.Provider, error) {
	spec.ChatURL = "" // it belongs to kind "openai"
	u, err := url.Parse(cmp.Or(spec.RequestURL, spec.BaseURL))
	if err != nil || u.Host == "" {
		return nil, fmt.Errorf("provider %q needs a base_url that starts with http:// or https://", spec.Name)
	}
	base := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/messages")
	u.Path = strings.TrimSuffix(base, "/v1") + "/v1/messages"
	return &provider{spec: spec, key: key, url: cmp.Or(spec.RequestURL, u.String()),
		deepSeek: spec.ReasoningProtocol == "deepseek" || spec.Host() == "api.deepseek.com"}, nil
}

func (p *provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	key, err := p.key(ctx)
	if err != nil {
		return err
	}
	post := p.call(key)
	post.Retries = httpcall.RetriesFor(call.Purpose)
	call.Request = shape.AsChat(call)
	return shape.Negotiate(func(omit shape.Omit) error {
		if post.Body, err = p.encode(call, omit); err != nil {
			return fmt.Errorf("cannot encode the request for %s: %w", p.spec.Name, err)
		}
		return post.Do(ctx, func(response *httpcall.Response) error {
			a := answer{response: response, emit: emit, signer: p.signer(call.Model)}
			return a.read(ctx)
		})
	})
}

// signer names who can verify the thinking blocks of a model.
func (p *provider) signer(model string) string { return p.spec.Name + "/" + model }

func (p *provider) header(key providers.Key) http.Header {
	header := httpcall.Header(p.spec)
	header.Set("Anthropic-Version", cmp.Or(header.Get("Anthropic-Version"), "2023-06-01"))
	switch {
	case key.Value == "":
	case p.spec.AuthHeader:
		header.Set("Authorization", "Bearer "+key.Value)
	default:
		header.Set("X-Api-Key", key.Value)
	}
	return header
}

func (p *provider) Models(ctx context.Context) ([]string, error) {
	key, err := p.key(ctx)
	if err != nil {
		return nil, err
	}
	return p.call(key).ListModels(ctx, "/messages")
}

func (p *provider) call(key providers.Key) httpcall.Call {
	return httpcall.Call{Provider: p.spec.Name, URL: p.url, Route: httpcall.RouteOf(p.spec), Header: p.header(key), Key: key, Idle: httpcall.IdleLimit}
}
