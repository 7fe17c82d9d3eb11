package extension_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"testing"
	"time"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

// peer plays the host, line by line, over OS pipes.
type peer struct {
	testing.TB
	stdin  io.WriteCloser
	stdout *bufio.Scanner
	served chan error
}

type frame struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Data struct{ Reason string } }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe(t testing.TB) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = r.SetDeadline(time.Now().Add(time.Minute))
	t.Cleanup(func() { _, _ = w.Close(), r.Close() })
	return r, w
}

// connect serves a client as if host had started it.
func connect(t testing.TB, host string, setup func(*ext.Client)) *peer {
	t.Setenv(ext.EnvHost, host)
	t.Setenv(ext.EnvPluginName, "p")
	t.Setenv(ext.EnvPluginVersion, "")
	in, stdin := pipe(t)
	stdout, out := pipe(t)
	client := ext.NewClient(in, out)
	setup(client)
	p := &peer{t, stdin, bufio.NewScanner(stdout), make(chan error, 1)}
	p.stdout.Buffer(nil, ext.MaxFrameBytes)
	go func() { p.served <- client.Serve() }()
	return p
}

// start also shakes hands, as reasonix-ls.
func start(t testing.TB, setup func(*ext.Client)) *peer {
	return connect(t, ext.HostName, setup).handshake()
}

func (p *peer) handshake() *peer {
	p.call(ext.MethodInitialize, `{"protocolVersion":"1","future":1,"session":{"sessionId":"s","generation":7}}`)
	p.notify(ext.MethodInitialized, `{}`)
	return p
}

func (p *peer) write(format string, args ...any) { _, _ = fmt.Fprintf(p.stdin, format+"\n", args...) }

func (p *peer) notify(method, params string) {
	p.write(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

func (p *peer) request(method, params string) {
	p.write(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
}

func (p *peer) call(method, params string) frame {
	p.Helper()
	p.request(method, params)
	return p.next()
}

func (p *peer) answer(to frame, result string) {
	p.write(`{"jsonrpc":"2.0","id":%d,"result":%s}`, to.ID, result)
}

func (p *peer) next() (f frame) {
	p.Helper()
	if !p.stdout.Scan() {
		p.Fatalf("no message from the sidecar: %v", p.stdout.Err())
	}
	if err := json.Unmarshal(p.stdout.Bytes(), &f); err != nil {
		p.Fatal(err)
	}
	return f
}

// same compares whole values, since a strict host refuses any extra member.
func (p *peer) same(got json.RawMessage, want string) {
	p.Helper()
	value, err := ext.Decode[any](got)
	if err != nil || !reflect.DeepEqual(value, must(ext.Decode[any]([]byte(want)))) {
		p.Errorf("got  %.300s\nwant %s", got, want)
	}
}

func (p *peer) fails(f frame, want ext.Reason) {
	p.Helper()
	if f.Error == nil || f.Error.Data.Reason != string(want) {
		p.Errorf("got result %.200s, error %+v; want %s", f.Result, f.Error, want)
	}
}
