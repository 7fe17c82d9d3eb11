// Package extensiontest is a fake host for the unit tests of a sidecar.
//
// [New] runs a sidecar's handlers in the test's process, behind the real SDK and
// the real wire format. The test then plays the host: it fires points, runs
// actions and tools, supplies documents and a model's replies, and reads what the
// sidecar sent. The fake checks no range, version or manifest.
package extensiontest

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// waitLimit ends a wait for something that the sidecar will never send.
const waitLimit = time.Minute

// Host plays the host to one sidecar, until its test ends.
type Host struct {
	Root        string                // the workspace: an empty temporary folder
	Declaration extension.Declaration // the sidecar's answer to the handshake

	t    testing.TB
	conn jsonrpc2.Conn
	seq  atomic.Uint64

	mu        sync.Mutex
	serves    map[string]func([]byte) (any, error)
	documents map[string]string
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
		Root: t.TempDir(), t: t, conn: jsonrpc2.NewConn(jsonrpc2.NewNDJSONStream(near)),
		documents: map[string]string{}, sent: map[string][][]byte{}, taken: map[string]int{}, arrived: make(chan struct{}),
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
	session := extension.Session{SessionID: "test", WorkspaceRoot: h.Root, Generation: 1}
	h.Declaration = must[extension.Declaration](h, extension.MethodInitialize, extension.InitializeParams{ProtocolVersion: "2", Session: session})
	h.notify(extension.MethodInitialized, struct{}{})
	return h
}

// Call sends any request, and returns its result or the sidecar's error.
func Call[R any](h *Host, method string, params any) (R, error) {
	ctx, cancel := context.WithTimeout(h.t.Context(), waitLimit)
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
	raw, err := json.Marshal(value)
	h.check("encoding", err)
	return raw
}

// Intercept asks for a ruling. If the handler fails, so does the test; to expect that, use [Call].
func (h *Host) Intercept(point string, payload any) extension.InterceptResult {
	h.t.Helper()
	params := extension.InterceptParams{Event: point, Seq: h.seq.Add(1), Payload: h.encode(payload)}
	return must[extension.InterceptResult](h, extension.MethodIntercept, params)
}

// Cancel cancels the latest [Host.Intercept], which another goroutine awaits.
func (h *Host) Cancel() {
	h.t.Helper()
	h.notify(extension.MethodInterceptCancel, extension.InterceptCancelParams{Seq: h.seq.Load()})
}

// Event sends an event. It does not wait for the handler; [Next] waits for what that sends.
func (h *Host) Event(point string, payload any) {
	h.t.Helper()
	h.notify(extension.MethodEvent, extension.EventParams{Event: point, Payload: h.encode(payload)})
}

// Action runs an action. From an editor, args has uri, startLine and endLine.
func (h *Host) Action(id string, args map[string]string) extension.UIActionResult {
	h.t.Helper()
	return must[extension.UIActionResult](h, extension.MethodUIAction, extension.UIActionParams{ActionID: id, Args: args})
}

// Tool runs a tool.
func (h *Host) Tool(name string, arguments any) extension.ToolCallResult {
	h.t.Helper()
	return must[extension.ToolCallResult](h, extension.MethodToolCall, extension.ToolCallParams{Name: name, Arguments: h.encode(arguments)})
}

// Mention resolves "@scheme:id".
func (h *Host) Mention(scheme, id string) (extension.MentionResolveResult, error) {
	return Call[extension.MentionResolveResult](h, extension.MethodMentionResolve, extension.MentionResolveParams{Scheme: scheme, ID: id})
}
