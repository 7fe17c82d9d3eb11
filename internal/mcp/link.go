package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
	"golang.org/x/time/rate"
)

const (
	// lastWithInitialize is the latest revision whose handshake is initialize.
	lastWithInitialize = "2025-11-25"
	// lateReply is how long a request still waits once its link has ended: the reply may have come just before.
	lateReply = time.Second
)

// link is one process of a server, or one HTTP session.
type link struct {
	session *sdk.ClientSession
	log     *serverLog
	note    func(warning string)

	ctx  context.Context // ends with the link; its cause says what the server did
	end  context.CancelCauseFunc
	gone chan struct{} // closed once its process has ended

	stale    atomic.Bool // the server has said that its tools or prompts changed
	refused  atomic.Pointer[string]
	notices  *rate.Limiter
	progress sync.Map // a running call's token, to the channel for its progress
}

// connection is a transport, and the process or the HTTP client behind it.
type connection interface {
	transport() sdk.Transport
	// close frees them. closeSession takes leave of the server.
	close(closeSession func())
}

func (l *link) alive() bool { return l != nil && l.ctx.Err() == nil }

// dial begins with initialize, which nearly every server knows, since one that
// does not know server/discover may ignore that or exit. A server that refuses
// initialize is tried once more, with the newest revision.
func (s *server) dial(ctx context.Context, how launch, log *serverLog) (*link, error) {
	l, err := s.connect(ctx, how, log, lastWithInitialize)
	status, byStatus := errors.AsType[*statusError](err)
	if _, byServer := errors.AsType[*refusal](err); !byServer && (!byStatus || status.code != http.StatusBadRequest) {
		return l, err
	}
	if l, newestErr := s.connect(ctx, how, log, ""); newestErr == nil {
		return l, nil
	}
	return nil, err
}

func (s *server) connect(ctx context.Context, how launch, log *serverLog, revision string) (*link, error) {
	l := &link{log: log, note: s.note, gone: make(chan struct{}), notices: rate.NewLimiter(noticesPerSecond, noticeBurst)}
	l.ctx, l.end = context.WithCancelCause(s.ctx)
	c, err := l.open(how)
	if err != nil {
		l.end(err)
		return nil, fmt.Errorf("can't start: %w", err)
	}
	connected := make(chan struct{})
	s.service.open.Store(l, s.Name)
	s.service.links.Go(func() {
		defer s.service.open.Delete(l)
		<-l.ctx.Done()
		log.log.Info("ended", zap.String("cause", log.masked(context.Cause(l.ctx).Error(), maxLogLine)))
		s.service.Changed()
		c.close(func() {
			<-connected
			if l.session != nil {
				_ = l.session.Close()
			}
		})
		close(l.gone)
	})
	_, err = request(ctx, l, func(ctx context.Context) (_ struct{}, err error) {
		defer close(connected)
		l.session, err = l.client(s.service.Version).Connect(ctx, c.transport(), &sdk.ClientSessionOptions{ProtocolVersion: revision})
		return struct{}{}, err
	})
	if err != nil {
		l.end(err)
		await(ctx, l.gone)
		return nil, err
	}
	go func() {
		l.end(fmt.Errorf("broke the connection: %w", cmp.Or(l.session.Wait(), sdk.ErrConnectionClosed)))
	}()
	return l, nil
}

func (l *link) open(how launch) (connection, error) {
	if how.url != "" {
		return newRemote(l, how), nil
	}
	return startProcess(l, how)
}

// client offers no roots, which would replace the folders that a server's entry names.
func (l *link) client(version string) *sdk.Client {
	client := sdk.NewClient(&sdk.Implementation{Name: "reasonix-ls", Version: version}, &sdk.ClientOptions{
		Capabilities:   &sdk.ClientCapabilities{},
		MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true}, // It would send a call again.
		// admit sees these notices first. Only a client with handlers subscribes to them.
		ToolListChangedHandler:   func(context.Context, *sdk.ToolListChangedRequest) { l.stale.Store(true) },
		PromptListChangedHandler: func(context.Context, *sdk.PromptListChangedRequest) { l.stale.Store(true) },
	})
	client.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if feature := unsupported(method); feature != "" { // The library rewords an error whose code is "method not found".
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "reasonix-ls does not support " + feature}
			}
			return next(ctx, method, req)
		}
	})
	client.AddSendingMiddleware(l.hideMismatch)
	return client
}

// hideMismatch keeps from the library the one error on which it would send a call
// again, after reading the list of tools with no limit on its pages.
func (l *link) hideMismatch(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, req)
		if reply, ok := errors.AsType[*jsonrpc.Error](err); ok && method == "tools/call" && reply.Code == sdk.CodeHeaderMismatch {
			l.stale.Store(true)
			return nil, unanswered((&refusal{reply}).Error())
		}
		return result, err
	}
}

// refusal is a server's own error, in reply to one request.
type refusal struct{ reply *jsonrpc.Error }

func (r *refusal) Error() string { return "answered with an error: " + r.reply.Message }

// request returns when send does, when ctx ends or soon after the link does, whatever
// send is waiting for. Its error says what the server did.
func request[R any](ctx context.Context, l *link, send func(context.Context) (R, error)) (none R, _ error) {
	type outcome struct {
		result R
		err    error
	}
	sending, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(l.ctx, func() { time.AfterFunc(lateReply, cancel) })()
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if p := recover(); p != nil { // The library trusts some of what a server sends.
				done <- outcome{err: fmt.Errorf("%v", p)}
			}
		}()
		result, err := send(sending)
		done <- outcome{result, err}
	}()
	var o outcome
	select {
	case o = <-done:
	case <-sending.Done():
		o.err = sending.Err()
	}
	if o.err == nil {
		return o.result, nil
	}
	if status, ok := errors.AsType[*statusError](o.err); ok {
		return none, status
	}
	if instead, ok := errors.AsType[unanswered](o.err); ok {
		return none, instead
	}
	if cause := cmp.Or(context.Cause(ctx), context.Cause(l.ctx)); cause != nil {
		return none, cause
	}
	if reply, ok := errors.AsType[*jsonrpc.Error](o.err); ok {
		return none, &refusal{reply}
	}
	return none, fmt.Errorf("sent a reply that can't be used: %w", o.err)
}
