package extension

import (
	"context"
	"io"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// stopGrace is how long a stopping client waits for queued events, and then
// again for cancelled handlers. Both fit in the 750 ms that a host allows
// between closing stdin and killing the process.
const stopGrace = 250 * time.Millisecond

// Client is a sidecar's end of the connection. Register handlers before calling
// [Client.Serve]; every other method is safe for concurrent use.
type Client struct {
	on       handlers
	link     *link
	editor   bool     // the host is reasonix-ls
	features []string // what it has beyond the editor points
	attached bool     // the host connected to a socket, and so set no variables

	life context.Context // given to handlers; ends when the client stops
	kill context.CancelFunc

	hello      atomic.Pointer[InitializeParams]
	declared   chan struct{}        // closed once the handshake has been answered
	providers  []ProviderDescriptor // as declared; read only after declared closes
	ready      atomic.Bool          // the host has sent extension/initialized
	streams    sync.Map             // stream id to context.CancelFunc
	intercepts sync.Map             // seq to context.CancelFunc

	mu       sync.Mutex
	stopping bool
	running  sync.WaitGroup // added to only under mu, and never once stopping

	// lastEvent closes when every event so far has been handled. The reader sets
	// it, and stops doing so once the client is stopping.
	lastEvent <-chan struct{}

	result chan error // the first value is what Serve returns
}

type handlers struct {
	initialize  func(context.Context, *InitializeParams) (*InitializeResult, error)
	initialized func(context.Context) error
	intercept   func(context.Context, *InterceptParams) (*InterceptResult, error)
	event       func(context.Context, *EventParams) error
	provide     func(context.Context, *ProvideParams) (*ProvideResult, error)
	action      func(context.Context, *UIActionParams) (*UIActionResult, error)
	submit      func(context.Context, *UISubmitParams) error
	tool        func(context.Context, *ToolCallParams) (*ToolCallResult, error)
	shutdown    func(context.Context) error
	done        func(context.Context, *InferenceDonePayload) error
	suggest     func(context.Context, *MentionSuggestParams) ([]MentionItem, error)
	resolve     func(context.Context, *MentionResolveParams) (*MentionResolveResult, error)
}

// NewClient returns a client that reads the host's messages from in and writes
// its own to out, normally [os.Stdin] and [os.Stdout].
func NewClient(in io.Reader, out io.Writer) *Client {
	idle := make(chan struct{})
	close(idle)
	c := &Client{
		link:      newLink(in, out),
		editor:    os.Getenv(EnvHost) == HostName,
		features:  strings.Split(os.Getenv(EnvHostFeatures), ","),
		declared:  make(chan struct{}),
		lastEvent: idle,
		result:    make(chan error, 1),
	}
	c.life, c.kill = context.WithCancel(context.Background())
	return c
}

// OnInitialize sets the handler that declares what the sidecar does. It cannot
// call the host yet; see [Client.OnInitialized].
func (c *Client) OnInitialize(h func(context.Context, *InitializeParams) (*InitializeResult, error)) {
	c.on.initialize = h
}

// OnInitialized sets the handler that runs once the sidecar may call the host.
// It holds nothing up, and may run until its context ends. Its error is logged.
func (c *Client) OnInitialized(h func(context.Context) error) { c.on.initialized = h }

// OnIntercept sets the handler that rules on the subscribed points. A nil result
// or an empty decision allows. A payload that the host holds back for its size
// has already been fetched and verified. The context also ends when the host
// cancels the intercept, as when the user stops the request. Under Reasonix it
// ends with the handler, so give a goroutine [context.WithoutCancel] of it.
func (c *Client) OnIntercept(h func(context.Context, *InterceptParams) (*InterceptResult, error)) {
	c.on.intercept = h
}

// OnEvent sets the handler that receives the final payload of the subscribed
// hook points, one at a time and in order. Its error is logged.
func (c *Client) OnEvent(h func(context.Context, *EventParams) error) { c.on.event = h }

// OnInferenceDone subscribes to the end of every model call, where the host has
// [FeatureProvenance]. The handler takes those events in place of
// [Client.OnEvent], and in order with the others. Its error is logged.
func (c *Client) OnInferenceDone(h func(context.Context, *InferenceDonePayload) error) { c.on.done = h }

// OnMentionSuggest sets the handler that completes a mention of a declared scheme.
func (c *Client) OnMentionSuggest(h func(context.Context, *MentionSuggestParams) ([]MentionItem, error)) {
	c.on.suggest = h
}

// OnMentionResolve sets the handler that gives a mention's text. The user sees its error.
func (c *Client) OnMentionResolve(h func(context.Context, *MentionResolveParams) (*MentionResolveResult, error)) {
	c.on.resolve = h
}

// OnProvide sets the handler that answers calls to the declared providers. Its
// context also ends when the host cancels the stream.
func (c *Client) OnProvide(h func(context.Context, *ProvideParams) (*ProvideResult, error)) {
	c.on.provide = h
}

// OnAction sets the handler for the declared actions. A nil result accepts the
// action; an error refuses it, and the user sees the error's text.
func (c *Client) OnAction(h func(context.Context, *UIActionParams) (*UIActionResult, error)) {
	c.on.action = h
}

// OnSubmit sets the handler for the answers to a published [Form].
func (c *Client) OnSubmit(h func(context.Context, *UISubmitParams) error) { c.on.submit = h }

// OnTool sets the handler for the declared tools. The model sees an error as the
// tool's failed result.
func (c *Client) OnTool(h func(context.Context, *ToolCallParams) (*ToolCallResult, error)) {
	c.on.tool = h
}

// OnShutdown sets the handler that cleans up. It runs once, on shutdown or at
// the end of input, after the other handlers were cancelled, and cannot call the
// host. Serve stops waiting for it when its context ends. Its error is logged.
func (c *Client) OnShutdown(h func(context.Context) error) { c.on.shutdown = h }

// Session returns the session of the handshake, or the zero value before it.
func (c *Client) Session() Session {
	if hello := c.hello.Load(); hello != nil {
		return hello.Session
	}
	return Session{}
}

// Serve runs the sidecar; call it once. It returns nil after shutdown or at the
// end of input, and an error when the input fails or a line exceeds
// [MaxFrameBytes]. It closes neither stream, and does not wait for a blocked read.
func (c *Client) Serve() error {
	done := make(chan struct{})
	defer close(done)
	go c.link.flushQueued(done)
	go c.read()
	return <-c.result
}

// finish makes Serve return err, unless it already has a result.
func (c *Client) finish(err error) {
	select {
	case c.result <- err:
	default:
	}
}

// beginHandler counts a handler as running. It reports false once the client is stopping.
func (c *Client) beginHandler() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.stopping {
		c.running.Add(1)
	}
	return !c.stopping
}

// markStopping keeps new handlers from starting, and reports whether this was
// the first call.
func (c *Client) markStopping() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	first := !c.stopping
	c.stopping = true
	return first
}

// stop winds the handlers down and gives OnShutdown up to limit. Only the
// caller for whom markStopping reported true may call it.
func (c *Client) stop(limit time.Duration) {
	within(stopGrace, func(context.Context) { <-c.lastEvent }) // session.end comes just before shutdown
	c.kill()
	within(stopGrace, func(context.Context) { c.running.Wait() })
	if c.on.shutdown != nil {
		within(limit, func(ctx context.Context) {
			logFailure(MethodShutdown, func() error { return c.on.shutdown(ctx) })
		})
	}
}

// within runs f and waits for it no longer than limit.
func within(limit time.Duration, f func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	go func() {
		defer cancel()
		f(ctx)
	}()
	<-ctx.Done()
}

// protect runs f and returns its panic as an internal error.
func protect(method string, f func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			log.Printf("%s: panic: %v\n%s", method, p, debug.Stack())
			err = ReasonInternal.Errorf("%s: panic: %v", method, p)
		}
	}()
	return f()
}

// logFailure runs a handler whose error the protocol has no place for.
func logFailure(method string, f func() error) {
	if err := protect(method, f); err != nil {
		log.Printf("%s: %v", method, err)
	}
}
