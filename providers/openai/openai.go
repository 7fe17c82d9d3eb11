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
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/httpcall"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

type provider struct {
	spec    providers.Spec
	key     providers.KeyFunc
	url     string
	dialect dialect
	filler  *filler // nil when completions use a chat prompt
	idle    time.Duration
}

// New is the [providers.Factory] for kind "openai".
func New(spec providers.Spec, key providers.KeyFunc) (providers.Provider, error) {
	p := &provider{spec: spec, key: key, url: cmp.Or(spec.RequestURL, spec.ChatURL), dialect: dialectOf(spec), idle: httpcall.IdleLimit}
	u, err := url.Parse(cmp.Or(p.url, spec.BaseURL))
	if err != nil || u.Host == "" {
		return nil, fmt.Errorf("provider %q needs a base_url that starts with http:// or https://", spec.Name)
	}
	if err := spec.CheckFIM(); err != nil {
		return nil, fmt.Errorf("the fim of provider %q: %w", spec.Name, err)
	}
	p.filler = fillerOf(spec, *u)
	if p.url == "" {
		base := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
		if p.dialect == deepSeek {
			base = strings.TrimSuffix(base, "/beta")
		}
		u.Path = base + "/chat/completions"
		p.url = u.String()
	}
	return p, nil
}

func (p *provider) Stream(ctx context.Context, call providers.Call, emit func(extension.Chunk)) error {
	key, err := p.key(ctx)
	if err != nil {
		return err
	}
	post := p.call(key)
	post.Retries = httpcall.RetriesFor(call.Purpose)
	if p.filler != nil && call.Purpose == extension.PurposeCompletion {
		return p.fill(ctx, &post, call, emit)
	}
	call.Request = shape.AsChat(call)
	return shape.Negotiate(func(omit shape.Omit) error {
		if post.Body, err = p.encode(call, omit); err != nil {
			return fmt.Errorf("cannot encode the request for %s: %w", p.spec.Name, err)
		}
		return post.Do(ctx, func(response *httpcall.Response) error {
			a := answer{response: response, emit: emit}
			return a.read(ctx)
		})
	})
}

func (p *provider) header(key providers.Key) http.Header {
	header := httpcall.Header(p.spec)
	if key.Value != "" {
		header.Set("Authorization", "Bearer "+key.Value)
	}
	return header
}

func (p *provider) Models(ctx context.Context) ([]string, error) {
	key, err := p.key(ctx)
	if err != nil {
		return nil, err
	}
	return p.call(key).ListModels(ctx, "/chat/completions")
}

func (p *provider) call(key providers.Key) httpcall.Call {
	return httpcall.Call{Provider: p.spec.Name, URL: p.url, Route: httpcall.RouteOf(p.spec), Header: p.header(key), Key: key, Idle: p.idle}
}
