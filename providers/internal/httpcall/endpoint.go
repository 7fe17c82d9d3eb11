package httpcall

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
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
