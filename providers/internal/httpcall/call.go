// Package httpcall is the HTTP side of a model call, for any back end:
// connections, retries, event streams, and errors that hold no key.
//
// It is part of reasonix-ls and not for outside use.
package httpcall

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	// IdleLimit allows for a local server, which is silent while it loads a model
	// and reads a long prompt.
	IdleLimit = 5 * time.Minute

	// drainLimit is how long to wait for the end of a body whose last event has
	// come. Only a body that is read to its end leaves a connection to reuse.
	drainLimit = 100 * time.Millisecond
)

// Call is one POST of JSON.
type Call struct {
	Provider string // its name, for messages
	URL      string
	Route    Route
	Header   http.Header // with the key already in it
	Body     []byte
	Key      providers.Key
	Retries  int
	Idle     time.Duration         // the longest wait for a byte
	OnRetry  func(providers.Retry) // optional
	// Adapt, if set, may answer a refusal with another Body, which is sent at once.
	Adapt func(*providers.Error) bool

	get bool // for the list of models
}

// Do sends the call and passes a successful response to read. It tries again
// after a temporary failure, which includes an error from read marked [Transient].
func (c *Call) Do(ctx context.Context, read func(*Response) error) error {
	for retries := 0; ; {
		err := c.try(ctx, read)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if refusal, ok := errors.AsType[*providers.Error](err); ok && c.Adapt != nil && c.Adapt(refusal) {
			continue
		}
		again, ok := errors.AsType[*transient](err)
		if !ok || retries >= c.Retries {
			return err
		}
		wait := again.delay(retries)
		retries++
		if c.OnRetry != nil {
			c.OnRetry(providers.Retry{Wait: wait, Err: again.error})
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *Call) try(ctx context.Context, read func(*Response) error) error {
	client, err := c.Route.client()
	if err != nil {
		return fmt.Errorf("cannot use the ca_file of %s: %w", c.Provider, err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	method := http.MethodPost
	if c.get {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL, bytes.NewReader(c.Body))
	if err != nil {
		return c.unreachable(err)
	}
	request.Header = c.Header
	timer := time.AfterFunc(c.Idle, cancel)
	defer timer.Stop()
	response, err := client.Do(request)
	if err != nil {
		if ctx.Err() != nil {
			return c.silent()
		}
		return c.unreachable(err)
	}
	defer func() { _ = response.Body.Close() }() // a close error can't change the outcome
	body := &idleReader{body: response.Body, timer: timer, limit: c.Idle}
	if response.StatusCode/100 != 2 {
		return c.refusal(response, body)
	}
	if err := read(&Response{call: c, header: response.Header, body: body}); err != nil {
		if ctx.Err() != nil {
			return c.silent()
		}
		return err
	}
	timer.Reset(drainLimit)
	_, _ = io.Copy(io.Discard, response.Body) // failing only costs the connection
	return nil
}

// idleReader fires timer when one Read takes longer than limit. Keep-alive
// comments therefore count as life, and a slow consumer doesn't count as silence.
type idleReader struct {
	body  io.Reader
	timer *time.Timer
	limit time.Duration
}

func (r *idleReader) Read(p []byte) (int, error) {
	r.timer.Reset(r.limit)
	defer r.timer.Stop()
	return r.body.Read(p)
}
