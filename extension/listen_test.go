package extension_test

import (
	"bufio"
	"context"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

// socketPath is shorter than one under t.TempDir, which macOS would refuse.
func socketPath(t *testing.T) string {
	dir := must(os.MkdirTemp("", "sdk"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, "s")
}

func listenOn(t *testing.T, path string, setup func(*ext.Client)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	go func() { ended <- ext.ListenAndServe(ctx, "unix:"+path, setup) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func attach(t *testing.T, path string) *peer {
	deadline := time.Now().Add(time.Minute)
	for ; time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if conn, err := net.Dial("unix", path); err == nil {
			_ = conn.SetDeadline(deadline)
			t.Cleanup(func() { _ = conn.Close() })
			return &peer{TB: t, stdin: conn, stdout: bufio.NewScanner(conn)}
		}
	}
	t.Fatal("nothing listens on " + path)
	return nil
}

func declaring(capabilities ext.ServerCapabilities) func(*ext.Client) {
	return func(c *ext.Client) {
		c.OnInitialize(func(context.Context, *ext.InitializeParams) (*ext.InitializeResult, error) {
			return &ext.InitializeResult{Name: "n", Version: "1", Capabilities: capabilities}, nil
		})
	}
}

func TestListenServesOverlappingConnections(t *testing.T) {
	t.Setenv(ext.EnvHost, "")
	path := socketPath(t)
	stale := must(net.ListenUnix("unix", &net.UnixAddr{Name: path}))
	stale.SetUnlinkOnClose(false)
	_ = stale.Close()

	var shutdowns atomic.Int32
	stop := listenOn(t, path, func(c *ext.Client) {
		declaring(ext.ServerCapabilities{InterceptEvents: []string{ext.PointResourceLoad}})(c)
		c.OnShutdown(func(context.Context) error { shutdowns.Add(1); return nil })
	})
	old, fresh := attach(t, path), attach(t, path)
	for _, p := range []*peer{old, fresh} {
		p.same(p.call(ext.MethodInitialize, `{"protocolVersion":"1"}`).Result,
			`{"protocolVersion":"1","name":"n","version":"1","stateSchemaVersion":0,"subscriptions":["ResourceLoad"]}`)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the socket's mode is %v", mode)
	}
	if err := ext.ListenAndServe(t.Context(), "unix:"+path, nil); err == nil || !strings.Contains(err.Error(), "is listening") {
		t.Errorf("a second listener got %v", err)
	}
	old.same(old.call(ext.MethodShutdown, `{}`).Result, `{"accepted":true}`)
	fresh.same(fresh.call(ext.MethodIntercept, `{"event":"ResourceLoad","payload":{}}`).Result, `{"decision":"continue"}`)

	stop()
	if _, err := os.Lstat(path); err == nil || shutdowns.Load() != 2 {
		t.Errorf("after the end: Lstat gave %v, and %d clients shut down", err, shutdowns.Load())
	}
}

func TestListeningProviderNeedsItsName(t *testing.T) {
	path := socketPath(t)
	listenOn(t, path, func(c *ext.Client) {
		declaring(ext.ServerCapabilities{Providers: []ext.ProviderDescriptor{{Ref: ext.ProviderRef("a", "b")}}})(c)
	})
	t.Setenv(ext.EnvPluginName, "")
	p := attach(t, path)
	p.fails(p.call(ext.MethodInitialize, `{"protocolVersion":"1"}`), ext.ReasonInternal)

	t.Setenv(ext.EnvPluginName, "mine")
	if got := attach(t, path).call(ext.MethodInitialize, `{"protocolVersion":"1"}`).Result; !strings.Contains(string(got), `"plugin/mine/a/b"`) {
		t.Errorf("declared %s", got)
	}
}

func TestListenRefusals(t *testing.T) {
	path := socketPath(t)
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]string{path: "use unix:PATH", "unix:": "use unix:PATH", "unix:" + path: "not a socket"} {
		if err := ext.ListenAndServe(t.Context(), address, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
	if got := string(must(os.ReadFile(path))); got != "notes" {
		t.Errorf("the file now holds %q", got)
	}
}
