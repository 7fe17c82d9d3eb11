package httpcall

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/internal/shape"
)

// Endpoint is the address of one provider's API, and how to sign in to it.
type Endpoint struct {
	Spec providers.Spec
	Key  providers.KeyFunc
	URL  string
	// Path is the usual ending of URL. The list of models lies beside it.
	Path string
	// Authorize adds the key, which may be empty, to a request's header.
	Authorize func(header http.Header, key string)
	Idle      time.Duration // the longest wait for a byte; 0 is IdleLimit
}

// Format is one API's JSON.
type Format struct {
	// Encode returns the body of a request.
	Encode func(providers.Call, shape.Omit) map[string]any
	// Decode returns the decoder for one response.
	Decode func(*Answer) Decoder
	// Lines says that a stream has one document on each line, not server-sent events.
	Lines bool
}

// ParseURL reads the address that a spec gives.
func ParseURL(spec providers.Spec, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return nil, fmt.Errorf("provider %q needs a base_url that starts with http:// or https://", spec.Name)
	}
	return u, nil
}

// Bearer is the usual [Endpoint.Authorize].
func Bearer(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

// Post makes one model call in a format, as [providers.Provider] describes.
func (e *Endpoint) Post(ctx context.Context, format Format, call providers.Call, emit func(extension.Chunk)) error {
	post, err := e.call(ctx)
	if err != nil {
		return err
	}
	post.Retries = retriesFor(call.Purpose)
	return shape.Negotiate(func(omit shape.Omit) error {
		// Equal calls give equal bytes, which prefix caches need.
		post.Body, err = json.Marshal(format.Encode(call, omit), json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return fmt.Errorf("cannot encode the request for %s: %w", e.Spec.Name, err)
		}
		return post.Do(ctx, func(response *Response) error {
			answer := &Answer{response: response, emit: emit}
			return answer.read(ctx, format)
		})
	})
}

func (e *Endpoint) call(ctx context.Context) (*Call, error) {
	key, err := e.Key(ctx)
	if err != nil {
		return nil, err
	}
	header := http.Header{
		"Content-Type": {"application/json"},
		"Accept":       {"text/event-stream"},
		"User-Agent":   {"reasonix-ls"},
	}
	for name, value := range e.Spec.Headers {
		header.Set(name, value)
	}
	e.Authorize(header, key.Value)
	return &Call{Provider: e.Spec.Name, URL: e.URL, Route: RouteOf(e.Spec), Header: header, Key: key, Idle: cmp.Or(e.Idle, IdleLimit)}, nil
}
