package httpcall

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

// Route is how a provider's server is reached. The zero value follows the
// environment's proxy and trusts the system's certificates.
type Route struct {
	caFile string
	direct bool
}

// RouteOf returns the route that a spec asks for.
func RouteOf(spec providers.Spec) Route {
	return Route{caFile: spec.CAFile, direct: spec.NoProxy || spec.Loopback()}
}

// clientKey holds the certificates' text, so that a renewed file takes effect.
type clientKey struct {
	certificates string
	direct       bool
}

// clients are shared so that connections outlive providers.
var clients sync.Map

// client follows no redirect, which could take a key, a custom header or the
// user's code to another server.
func (r Route) client() (*http.Client, error) {
	pem, err := r.certificates()
	if err != nil {
		return nil, err
	}
	key := clientKey{string(pem), r.direct}
	known, _ := clients.Load(key)
	if client, ok := known.(*http.Client); ok {
		return client, nil
	}
	transport := &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		ForceAttemptHTTP2:   true,
		HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		TLSHandshakeTimeout: 15 * time.Second,
		WriteBufferSize:     32 << 10, // a completion goes out in one write
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     90 * time.Second,
	}
	if !r.direct {
		transport.Proxy = http.ProxyFromEnvironment
	}
	if r.caFile != "" {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(pem) {
			return nil, errors.New("it holds no certificate in PEM format")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	client := &http.Client{
		Transport:     transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	clients.Store(key, client)
	return client, nil
}

func (r Route) certificates() ([]byte, error) {
	if r.caFile == "" {
		return nil, nil
	}
	// The working directory is often a repository, which must not choose whom to trust.
	if !filepath.IsAbs(r.caFile) {
		return nil, fmt.Errorf("write its full path, not %q", r.caFile)
	}
	pem, err := os.ReadFile(r.caFile)
	if err == nil && len(pem) == 0 {
		err = errors.New("it is empty")
	}
	return pem, err
}
