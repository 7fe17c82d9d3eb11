package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	eventStream   = "text/event-stream"
	sessionHeader = "Mcp-Session-Id"
	maxErrorBody  = 64 << 10
)

// remote is a server over streamable HTTP. It stands between the library and the network.
type remote struct {
	link    *link
	how     launch
	network *http.Transport
	ctx     context.Context // ends every request; it outlasts the link, so that the session can be closed
	cancel  context.CancelFunc
}

func newRemote(l *link, how launch) *remote {
	r := &remote{link: l, how: how, network: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return r
}

// transport leaves redirects to the library, which follows none to another origin.
func (r *remote) transport() sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: r.how.url, HTTPClient: &http.Client{Transport: r}}
}

func (r *remote) close(closeSession func()) {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		closeSession()
	}()
	within(exitGrace, closed)
	r.cancel()
	r.network.CloseIdleConnections()
}

// statusError is an HTTP status that came in place of a reply.
type statusError struct {
	code      int
	detail    string
	inSession bool
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("answered HTTP %d %s", e.code, http.StatusText(e.code))
	switch {
	case e.code == http.StatusUnauthorized:
		text += "; OAuth is not supported, so put a valid token in its headers"
	case e.code == http.StatusNotFound && e.inSession:
		text += "; it has lost the session"
	case e.code == http.StatusNotFound, e.code == http.StatusMethodNotAllowed:
		text += "; its url must be that of streamable HTTP, since the older SSE transport is not supported"
	}
	if e.detail != "" {
		text += ": " + e.detail
	}
	return text
}

func (r *remote) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodGet && req.Header.Get("Last-Event-ID") == "" {
		return r.listen(req), nil
	}
	resp, err := r.send(req)
	if err != nil {
		if req.Context().Err() == nil {
			r.link.end(fmt.Errorf("can't be reached: %w", err))
		}
		return nil, err
	}
	switch {
	case resp.StatusCode >= http.StatusBadRequest:
		return r.failed(req, resp)
	case resp.StatusCode >= http.StatusMultipleChoices:
		return r.redirected(req, resp)
	case mediaType(resp) == eventStream:
		resp.Body = r.events(resp.Body)
		return resp, nil
	case mediaType(resp) == "application/json":
		return r.reply(req, resp)
	}
	return resp, nil
}

// send makes a request with the entry's headers.
func (r *remote) send(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	unlink := context.AfterFunc(r.ctx, cancel)
	release := func() { unlink(); cancel() }
	req = req.Clone(ctx)
	for name, value := range r.how.headers {
		if req.Header.Get(name) == "" { // The protocol's own stay.
			req.Header.Set(name, value)
		}
	}
	resp, err := r.network.RoundTrip(req)
	if err != nil {
		release()
		return nil, err
	}
	body := resp.Body
	resp.Body = closing{body, func() { _ = body.Close(); release() }}
	return resp, nil
}

// closing is a reader with its own way to close.
type closing struct {
	io.Reader
	close func()
}

func (c closing) Close() error {
	c.close()
	return nil
}

func mediaType(resp *http.Response) string {
	kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return kind
}

func take(resp *http.Response, limit int64) ([]byte, error) {
	defer resp.Body.Close()
	return io.ReadAll(io.LimitReader(resp.Body, limit))
}

func (r *remote) reply(req *http.Request, resp *http.Response) (*http.Response, error) {
	body, err := take(resp, maxMessageBytes+1)
	switch {
	case len(body) > maxMessageBytes:
		r.link.end(errTooLarge)
		return nil, errTooLarge
	case err != nil && req.Context().Err() == nil:
		r.link.end(fmt.Errorf("broke off its reply: %w", err))
	}
	resp.Body = io.NopCloser(bytes.NewReader(r.link.admit(body)))
	return resp, err
}

// redirected names a redirect that the library would not follow.
func (r *remote) redirected(req *http.Request, resp *http.Response) (*http.Response, error) {
	to, err := resp.Location()
	keepsMethod := resp.StatusCode == http.StatusTemporaryRedirect || resp.StatusCode == http.StatusPermanentRedirect
	if err == nil && keepsMethod && to.Scheme == req.URL.Scheme && to.Host == req.URL.Host {
		return resp, nil
	}
	_ = resp.Body.Close()
	address, _, _ := strings.Cut(resp.Header.Get("Location"), "?")
	return nil, &statusError{code: resp.StatusCode, detail: fmt.Sprintf("the redirect to %.200q is not followed; change the url if you trust it", address)}
}

func isBusy(code int) bool {
	return code == http.StatusTooManyRequests || code >= http.StatusInternalServerError
}

// failed passes on a JSON-RPC error. Any other failure is of one request if the
// server is only busy, and else of the session, which the next call begins anew.
func (r *remote) failed(req *http.Request, resp *http.Response) (*http.Response, error) {
	body, _ := take(resp, maxErrorBody)
	failure := &statusError{code: resp.StatusCode, inSession: req.Header.Get(sessionHeader) != ""}
	if mediaType(resp) != "text/html" {
		failure.detail = r.link.log.masked(string(body), maxKeptLine)
	}
	decoded, _ := jsonrpc.DecodeMessage(body)
	_, isReply := decoded.(*jsonrpc.Response)
	switch code := resp.StatusCode; {
	case isBusy(code):
	case isReply && code != http.StatusUnauthorized && !failure.inSession:
		resp.Body = io.NopCloser(bytes.NewReader(body))
		return resp, nil
	default:
		r.link.end(failure)
	}
	return nil, failure
}
