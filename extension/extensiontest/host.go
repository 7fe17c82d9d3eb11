// Package extensiontest is a fake host for the unit tests of a sidecar.
//
// [New] runs a sidecar's handlers in the test's process, behind the real SDK and
// the real wire format. The test then plays the host: it fires points, runs
// actions and tools, supplies documents and a model's replies, and reads what the
// sidecar sent. A step that the real host would never take, such as running an
// action that the sidecar did not declare, fails the test. The fake reads no
// manifest, and does not check what the sidecar sends.
package extensiontest

import (
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// waitLimit ends a wait for something that the sidecar will never send.
const waitLimit = time.Minute

// anyText lets through text that is not valid UTF-8, as a file's may be.
var anyText = jsontext.AllowInvalidUTF8(true)

// Host plays the host to one sidecar, until its test ends.
type Host struct {
	Root        string                // the workspace: an empty temporary folder
	Declaration extension.Declaration // the sidecar's answer to the handshake

	t       testing.TB
	editor  bool // it plays reasonix-ls
	session extension.Session
	conn    jsonrpc2.Conn

	mu        sync.Mutex
	seq       uint64             // of the latest intercept
	abandon   context.CancelFunc // ends the wait for its ruling
	serves    map[string]func([]byte) (any, error)
	documents map[string]extension.Document
	replies   []string
	answers   []any
	sent      map[string][][]byte // params by method
	taken     map[string]int      // how many of them Next has returned
	arrived   chan struct{}       // closed and replaced when sent grows
}

// New starts a sidecar under reasonix-ls. register sets its handlers.
func New(t testing.TB, register func(*extension.Client)) *Host {
	t.Helper()
	return start(t, extension.HostName, register)
}

// NewReasonix starts a sidecar under Reasonix, which has no editor points and no features.
func NewReasonix(t testing.TB, register func(*extension.Client)) *Host {
	t.Helper()
	return start(t, "", register)
}

func start(t testing.TB, name string, register func(*extension.Client)) *Host {
	t.Helper()
	near, far := net.Pipe()
	h := &Host{
		Root: t.TempDir(), t: t, editor: name == extension.HostName, conn: jsonrpc2.NewConn(jsonrpc2.NewNDJSONStream(near)), abandon: func() {},
		documents: map[string]extension.Document{}, sent: map[string][][]byte{}, taken: map[string]int{}, arrived: make(chan struct{}),
	}
	h.serveDefaults()
	client := extension.NewClient(far, far)
	client.AssumeHost(name, extension.FeatureProvenance, extension.FeatureModel, extension.FeatureDocuments, extension.FeatureMentions)
	register(client)
	served := make(chan error, 1)
	go func() { served <- client.Serve() }()
	h.conn.Go(context.Background(), h.receive)
	t.Cleanup(func() {
		_ = near.Close()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	h.session = extension.Session{SessionID: "test", WorkspaceRoot: h.Root, Generation: 1}
	h.Declaration = must[extension.Declaration](h, extension.MethodInitialize, extension.InitializeParams{ProtocolVersion: "2", Session: h.session})
	h.notify(extension.MethodInitialized, struct{}{})
	return h
}

// Call sends any request, and returns its result or the sidecar's error.
func Call[R any](h *Host, method string, params any) (R, error) {
	return call[R](h.t.Context(), h, method, params)
}

func call[R any](ctx context.Context, h *Host, method string, params any) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, waitLimit)
	defer cancel()
	var result R
	_, err := h.conn.Call(ctx, method, params, &result)
	return result, err
}

func must[R any](h *Host, method string, params any) R {
	h.t.Helper()
	result, err := Call[R](h, method, params)
	h.check(method, err)
	return result
}

func (h *Host) check(what string, err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%s: %v", what, err)
	}
}

func (h *Host) notify(method string, params any) {
	h.t.Helper()
	h.check(method, h.conn.Notify(h.t.Context(), method, params))
}

func (h *Host) encode(value any) []byte {
	h.t.Helper()
	raw, err := json.Marshal(value, anyText)
	h.check("encoding", err)
	return raw
}
