// Package editor is a fake editor that drives a real language server over
// stdio. It shares no code with the server, so that one can check the other.
//
// Methods that expect something report a failure to the [Reporter], with what
// did arrive. Call those from the goroutine that may use the Reporter.
//
// It is part of reasonix-ls and not for outside use.
package editor

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// Reporter receives failures. A *testing.T is one. Fatalf must not return.
type Reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Object is a JSON object.
type Object = map[string]any

// Options says which server to run and what kind of editor to be.
type Options struct {
	Command []string // the server and its arguments
	Dir     string
	Env     []string // nil inherits this process's

	Profile  Profile
	Features []string // the reasonixFeatures of a rich editor
	// Adjust may change the params of initialize.
	Adjust func(params Object)
	// Decode turns a file's bytes into its buffer's text. By default they are the same.
	Decode      func(string) string
	Encodings   []string // position encodings to offer; nil offers none
	Roots       []string // URIs of the workspace folders
	InitOptions any      // initializationOptions; nil is sent as null
	Settings    any      // the reasonix-ls section of the editor's settings
	ProcessID   int      // 0 stands for this process
}

// Editor is one editor window and the server that it started.
type Editor struct {
	t      Reporter
	opts   Options
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr syncBuffer
	exited chan struct{} // closed once the server is reaped and all its output read

	writeMu sync.Mutex

	mu       sync.Mutex
	lastID   int
	pending  map[int]*Pending
	received []Message
	faults   []string
	handlers map[string]Handler
	settings any
	shown    []*Buffer

	// docMu is held across a change and its notification, which keeps versions
	// in order on the wire. The reader never takes it.
	docMu    sync.Mutex
	encoding string
	buffers  map[string]*Buffer
}

// Start runs the server and completes the LSP handshake.
func Start(t Reporter, opts Options) *Editor {
	t.Helper()
	e := Spawn(t, opts)
	e.Initialize()
	e.Initialized()
	return e
}

// Spawn runs the server and sends it nothing.
func Spawn(t Reporter, opts Options) *Editor {
	t.Helper()
	e := &Editor{
		t: t, opts: opts, settings: opts.Settings, encoding: UTF16,
		cmd:      exec.Command(opts.Command[0], opts.Command[1:]...),
		exited:   make(chan struct{}),
		pending:  map[int]*Pending{},
		handlers: map[string]Handler{},
		buffers:  map[string]*Buffer{},
	}
	e.cmd.Dir, e.cmd.Env, e.cmd.Stderr = opts.Dir, opts.Env, &e.stderr
	e.cmd.WaitDelay = time.Second // a leaked child may hold stderr open
	var err error
	e.stdin, err = e.cmd.StdinPipe()
	e.check(err)
	stdout, err := e.cmd.StdoutPipe()
	e.check(err)
	e.check(e.cmd.Start())
	go func() {
		e.read(stdout)
		_ = e.cmd.Wait() // WaitExit reports the status
		close(e.exited)
	}()
	return e
}

// Initialize sends initialize and adopts the server's position encoding.
func (e *Editor) Initialize() Reply {
	e.t.Helper()
	reply := e.Call("initialize", e.opts.initializeParams())
	var result struct {
		Capabilities struct{ PositionEncoding string }
	}
	reply.Into(&result)
	if chosen := result.Capabilities.PositionEncoding; chosen != "" {
		e.docMu.Lock()
		defer e.docMu.Unlock()
		e.encoding = chosen
	}
	return reply
}

// Initialized ends the handshake.
func (e *Editor) Initialized() { e.Notify("initialized", Object{}) }

// Encoding is the position encoding in use.
func (e *Editor) Encoding() string {
	e.docMu.Lock()
	defer e.docMu.Unlock()
	return e.encoding
}

// Process is the server's process.
func (e *Editor) Process() *os.Process { return e.cmd.Process }

// Exited reports whether the server has ended.
func (e *Editor) Exited() bool {
	select {
	case <-e.exited:
		return true
	default:
		return false
	}
}

// Quit sends shutdown and exit, and returns the server's exit status.
func (e *Editor) Quit() int {
	e.t.Helper()
	e.Call("shutdown", nil).OK()
	e.Notify("exit", nil)
	return e.WaitExit()
}

// CloseStdin is what the server sees when an editor dies.
func (e *Editor) CloseStdin() { _ = e.stdin.Close() }

// WaitExit returns the server's exit status, or -1 if a signal ended it.
func (e *Editor) WaitExit() int {
	e.t.Helper()
	if !await.True(e.Exited) {
		e.Kill()
		e.fail("the server did not exit")
	}
	return e.cmd.ProcessState.ExitCode()
}

// Kill ends the server at once, if it still runs.
func (e *Editor) Kill() {
	_ = e.cmd.Process.Kill()
	await.True(e.Exited)
}

func (e *Editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.fail("%v", err)
	}
}

// encode panics on a value with no JSON form, which is a mistake in a test.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

type syncBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}
