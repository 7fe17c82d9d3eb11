package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	startupLimit = 30 * time.Second
	callLimit    = 5 * time.Minute
	// retryWait is how long a turn waits for a server that has failed to start before.
	retryWait = 3 * time.Second
)

var errStopped = errors.New("was stopped")

// server supervises one entry in one folder. It has one link at a time.
type server struct {
	entry
	service *Service
	ctx     context.Context // ends when the server is stopped
	cancel  context.CancelCauseFunc

	// Service.mu guards these.
	turns   int
	retired bool

	mu       sync.Mutex
	link     *link         // the latest; nil before the first has connected
	log      *serverLog    // of the latest run
	working  chan struct{} // closed when the start or the listing that is under way ends; nil if there is none
	failure  error         // of the latest start
	catalog  *catalog      // nil until a start has succeeded
	notes    []string      // warnings about the latest run
	reported string        // the last failure that the user was shown
}

func newServer(service *Service, e entry) *server {
	s := &server{entry: e, service: service}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	return s
}

func (s *server) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancel(errStopped)
}

func (s *server) current() *catalog {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.catalog, &catalog{})
}

// prepare brings the catalog up to date for a turn. A server that has gone since it
// was listed keeps its tools, and is started again only when one of them is called.
func (s *server) prepare(ctx context.Context) {
	s.mu.Lock()
	if s.catalog == nil && s.failure != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, retryWait)
		defer cancel()
	}
	if s.catalog == nil {
		s.begin(s.start)
	} else if s.link.alive() && s.link.stale.Load() {
		s.begin(s.listAgain)
	}
	working := s.working
	s.mu.Unlock()
	await(ctx, working)
}

// connected returns a live link, and starts the server again if that takes it.
func (s *server) connected(ctx context.Context) (*link, error) {
	s.mu.Lock()
	earlier := s.working
	s.mu.Unlock()
	await(ctx, earlier)

	s.mu.Lock()
	if !s.link.alive() && (earlier == nil || s.failure == nil) {
		s.begin(s.start)
	}
	working := s.working
	s.mu.Unlock()
	await(ctx, working)

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := cmp.Or(ctx.Err(), context.Cause(s.ctx), s.failure); err != nil {
		return nil, err
	}
	return s.link, nil
}

func await(ctx context.Context, done <-chan struct{}) {
	if done != nil {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

// begin runs work within the start-up limit, unless some is under way. The caller holds mu.
func (s *server) begin(work func(context.Context)) {
	if s.working != nil || s.ctx.Err() != nil {
		return
	}
	done := make(chan struct{})
	s.working = done
	s.service.links.Go(func() {
		s.service.Changed()
		limit := cmp.Or(s.StartupTimeout, startupLimit)
		ctx, cancel := context.WithTimeoutCause(s.ctx, limit, fmt.Errorf("did not answer within its start-up limit of %v", limit))
		defer cancel()
		work(ctx)
		s.mu.Lock()
		s.working = nil
		s.mu.Unlock()
		close(done)
		s.service.Changed()
	})
}

func (s *server) start(ctx context.Context) {
	how, err := s.service.launchOf(s.entry)
	log := newServerLog(s.service.Log.With(zap.String("mcp", s.Name)), how.secrets)
	s.mu.Lock()
	earlier := s.link
	s.log, s.notes = log, how.warnings
	s.mu.Unlock()
	s.awaitEnding(ctx)
	var l *link
	var listed *catalog
	if err != nil {
		err = fmt.Errorf("can't start: %w", err)
	} else if l, err = s.dial(ctx, how, log); err == nil {
		listed, err = s.list(ctx, l)
	} else if unfit := plugin.CheckProgram(how.command); unfit != nil {
		err = fmt.Errorf("can't start: %s can't be run: %w", how.command, unfit)
	}
	s.mu.Lock()
	s.failure = err
	if err == nil {
		s.link, s.catalog, s.reported = l, listed, ""
	}
	s.mu.Unlock()
	if err != nil && l != nil {
		l.end(err)
	}
	if err != nil && earlier == nil { // Otherwise a call is waiting, and its result says so.
		s.report(err, slices.Concat(s.Ignored, how.warnings))
	}
}

// awaitEnding waits for the ended links of this name, even those of an earlier
// entry, since their processes may hold a port or a lock.
func (s *server) awaitEnding(ctx context.Context) {
	for key, name := range s.service.open.Range {
		if l, _ := key.(*link); name == s.Name && !l.alive() {
			await(ctx, l.gone)
		}
	}
}

// listAgain keeps the tools that it had if it fails.
func (s *server) listAgain(ctx context.Context) {
	s.mu.Lock()
	l := s.link
	s.mu.Unlock()
	listed, err := s.list(ctx, l)
	if err != nil {
		l.end(err)
		s.report(err, nil)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.catalog = listed
}

// report shows a failure, unless it is the one that was shown last.
func (s *server) report(err error, warnings []string) {
	text := strings.Join(append([]string{s.explain(err).Error()}, warnings...), "; ")
	kind, _, _ := strings.Cut(text, lastPrinted) // A log differs from run to run.
	s.mu.Lock()
	fresh := kind != s.reported && s.ctx.Err() == nil
	s.reported = kind
	s.mu.Unlock()
	if fresh {
		s.service.Warn(text)
	}
}

// explain names the server in an error that says what it did, and masks its secrets.
func (s *server) explain(err error) error {
	s.mu.Lock()
	log := s.log
	s.mu.Unlock()
	return fmt.Errorf("the MCP server %s %s", display.Line(s.Name, display.MaxTitle), log.masked(err.Error(), display.MaxMessage))
}

// note adds a warning to the status.
func (s *server) note(warning string) {
	s.mu.Lock()
	fresh := !slices.Contains(s.notes, warning) && len(s.notes) < maxWarnings
	if fresh {
		s.notes = append(slices.Clip(s.notes), warning)
	}
	s.mu.Unlock()
	if fresh {
		s.service.Changed()
	}
}

func (s *server) describe(view *ui.MCPServer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.failure
	if err == nil && s.link != nil {
		err = context.Cause(s.link.ctx)
	}
	switch {
	case s.link.alive():
		view.State = StateRunning
	case s.working != nil:
		view.State = StateStarting
	case err != nil:
		view.State, view.Error = StateFailed, s.log.masked(err.Error(), display.MaxMessage)
	}
	view.Warnings = slices.Concat(view.Warnings, s.notes)
	if s.catalog != nil {
		view.Tools, view.Warnings = len(s.catalog.tools), append(view.Warnings, s.catalog.warnings...)
	}
	if s.log != nil {
		view.Log = s.log.tail(keptLines)
	}
}
