package httpcall

import (
	"context"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

func drain(r *Response) error {
	_, err := r.Document()
	return err
}

func TestPrivateCA(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	file := func(data []byte) string {
		path := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	good := file(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	for path, want := range map[string]string{
		good: "", "": "CA certificate", "ca.pem": "full path", good + "x": "ca.pemx", file(nil): "empty", file([]byte("x")): "PEM",
	} {
		call := Call{URL: server.URL, Header: http.Header{}, Idle: IdleLimit, Route: RouteOf(providers.Spec{BaseURL: server.URL, CAFile: path})}
		if err := call.Do(t.Context(), drain); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", path, err, want)
		}
	}
}

func TestWhoGoesThroughAProxy(t *testing.T) {
	for _, c := range []struct {
		url           string
		noProxy, want bool
	}{{"https://llm.invalid", false, true}, {"https://llm.invalid", true, false}, {"http://LOCALHOST:1", false, false}, {"http://[::1]:1", false, false}} {
		client, err := RouteOf(providers.Spec{BaseURL: c.url, NoProxy: c.noProxy}).client()
		if err != nil || (client.Transport.(*http.Transport).Proxy != nil) != c.want {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

// piped returns a call that serve answers over in-memory connections, so that it
// can run on synctest's clock.
func piped(t *testing.T, serve func(io.Writer)) *Call {
	key := clientKey{direct: true}
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			_, _ = far.Read(make([]byte, 4096))
			serve(far)
			_ = far.Close()
		}()
		return near, nil
	}}
	clients.Store(key, &http.Client{Transport: transport})
	t.Cleanup(func() { clients.Delete(key) })
	return &Call{URL: "http://llm.invalid", Route: Route{direct: true}, Header: http.Header{}, Idle: IdleLimit, Retries: 3}
}

func TestKeepAlivesResetTheIdleTimer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		call := piped(t, func(w io.Writer) {
			_, _ = io.WriteString(w, "HTTP/1.1 200 OK\r\n\r\n")
			for range 5 {
				time.Sleep(IdleLimit - time.Second)
				_, _ = io.WriteString(w, ": keep-alive\n\n")
			}
			_, _ = io.WriteString(w, "data: hi\n\n")
		})
		got := ""
		err := call.Do(t.Context(), func(r *Response) error {
			for e, err := range r.Events() {
				if err != nil {
					return err
				}
				got += e.Data
			}
			return nil
		})
		if err != nil || got != "hi" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestRetryAfterIsObeyedUntilCancel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		requests, start := make(chan struct{}, 9), time.Now()
		call := piped(t, func(w io.Writer) {
			requests <- struct{}{}
			_, _ = io.WriteString(w, "HTTP/1.1 429 Slow\r\nRetry-After: 20\r\n\r\n")
		})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(25*time.Second, cancel)
		if err := call.Do(ctx, drain); !errors.Is(err, context.Canceled) || len(requests) != 2 || time.Since(start) != 25*time.Second {
			t.Errorf("got %v after %d requests and %s", err, len(requests), time.Since(start))
		}
	})
}
