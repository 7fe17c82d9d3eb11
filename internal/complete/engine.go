// Package complete suggests text at the cursor. It decides when to ask a model,
// what to show it, and how much of its answer to keep.
//
// It is part of reasonix-ls and not for outside use.
package complete

import (
	"context"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Options configures an [Engine].
type Options struct {
	Workspace *workspace.Workspace
	Models    *inference.Service
	Config    *config.Store
	Host      *host.Host
	Presenter ui.Presenter
	// WhenReady runs work that may call a model, once the settings and the sidecars are ready.
	WhenReady func(context.Context, func(*host.Generation) error) error
	// Go runs work in the background.
	Go func(work func())
}

// Engine answers one editor's completion requests.
type Engine struct {
	Options
	cache      cache
	neighbours neighbours
	health     health

	mu      sync.Mutex
	latest  *Attempt
	running *call
}

// New returns an engine with nothing cached.
func New(opts Options) *Engine { return &Engine{Options: opts} }

// Request asks for a suggestion at a byte offset.
type Request struct {
	Doc     *workspace.Document
	Offset  int
	Invoked bool // the user asked, rather than just typed
}

// Attempt is one request on its way.
type Attempt struct {
	Request
	engine *Engine
	server context.Context // what a call runs in, since it may outlive the attempt
	ctx    context.Context
	cancel context.CancelFunc
	joined *call
}

// Begin ends the attempt before it, and joins or drops the call under way. It is
// called in the order of the requests, and must be followed by [Attempt.Run].
func (e *Engine) Begin(ctx context.Context, r Request) *Attempt {
	a := &Attempt{Request: r, engine: e, server: ctx}
	a.ctx, a.cancel = context.WithCancel(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running != nil && e.running.join(r) {
		a.joined = e.running
	} else {
		e.dropCall()
	}
	e.replace(a)
	return a
}

// Stop ends the attempt and the call under way, if any.
func (e *Engine) Stop() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dropCall()
	e.replace(nil)
}

func (e *Engine) replace(a *Attempt) {
	if e.latest != nil {
		e.latest.cancel()
	}
	e.latest = a
}

func (e *Engine) dropCall() {
	if e.running != nil {
		e.running.cancel()
		e.running = nil
	}
}

func (e *Engine) ended(c *call) {
	c.cancel()
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.running == c {
		e.running = nil
	}
}

// Run returns the text to insert, with the buffer's line endings, or "". It
// fails only when ctx ends: any other trouble goes to the status, and is shown
// too if the user asked.
func (a *Attempt) Run(ctx context.Context) (string, error) {
	e := a.engine
	defer context.AfterFunc(ctx, a.cancel)()
	defer func() {
		a.cancel()
		if a.joined != nil {
			a.joined.leave()
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if e.latest == a {
			e.latest = nil // It would keep the document's history alive.
		}
	}()
	text, err := a.suggest()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case a.ctx.Err() != nil:
		return "", nil
	case err != nil:
		e.failed(err, a.Invoked)
	}
	return text, nil
}

func (a *Attempt) suggest() (string, error) {
	e, began := a.engine, time.Now()
	cfg, _ := e.Config.Current()
	if !e.wanted(a.Request, cfg) || a.Doc.OutOfSync || e.Workspace.IsPrivate(a.Doc.URI) {
		return "", nil
	}
	text, known := e.cache.find(a.Request, e.Host.Current(), cfg)
	if !known && a.joined != nil && a.await(a.joined) {
		text, known = e.cache.find(a.Request, e.Host.Current(), cfg)
		known = known || a.joined.text == "" && a.joined.offset == a.Offset // Asking again would be the same call.
	}
	if known {
		if err := e.Workspace.Check(a.ctx, a.Doc.URI, workspace.ByUser); err != nil {
			return "", err
		}
		return text, nil
	}
	if wait := time.Duration(cfg.Completion.DebounceMS)*time.Millisecond - time.Since(began); !a.Invoked && wait > 0 {
		select {
		case <-time.After(wait):
		case <-a.ctx.Done():
		}
	}
	c := a.startCall()
	if c == nil {
		return "", nil
	}
	defer c.leave()
	if !a.await(c) {
		return "", nil
	}
	return c.text, nil
}

// startCall returns nil if the attempt has ended.
func (a *Attempt) startCall() *call {
	e := a.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if a.ctx.Err() != nil {
		return nil
	}
	e.dropCall()
	ctx, cancel := context.WithCancel(a.server)
	c := &call{anchor: anchorOf(a.Request), engine: e, cancel: cancel, done: make(chan struct{}), version: a.Doc.Version, invoked: a.Invoked, waiting: 1}
	e.running = c
	e.Go(func() { c.run(ctx, a.Request) })
	return c
}

// await reports whether the call finished before the attempt ended.
func (a *Attempt) await(c *call) bool {
	select {
	case <-c.done:
		return c.finished
	case <-a.ctx.Done():
		return false
	}
}

func (e *Engine) wanted(r Request, cfg *config.Config) bool {
	trigger := cfg.Completion.Trigger
	return (trigger == config.TriggerAuto || trigger == config.TriggerManual && r.Invoked) && !e.health.paused(cfg)
}
