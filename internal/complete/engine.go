// Package complete suggests text at the cursor. It decides when to ask a model,
// what to show it, and how much of its answer to keep.
//
// It is part of reasonix-ls and not for outside use.
package complete

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxTokens      = 256
	maxAnswerBytes = 8 << 10
	answerLimit    = 30 * time.Second // a suggestion is of no use after that
)

var errSuperseded = errors.New("a newer request took its place")

// Options configures an [Engine].
type Options struct {
	Workspace *workspace.Workspace
	Models    *inference.Service
	Config    *config.Store
	Host      *host.Host
	Presenter ui.Presenter
	// WhenReady runs work that may call a model, once the settings and the sidecars are ready.
	WhenReady func(context.Context, func(*host.Generation) error) error
}

// Engine answers one editor's completion requests.
type Engine struct {
	Options
	cache      cache
	neighbours neighbours
	health     health

	mu     sync.Mutex
	latest *Attempt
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
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// Begin ends the attempt before it. It is called in the order of the requests,
// and must be followed by [Attempt.Run].
func (e *Engine) Begin(ctx context.Context, r Request) *Attempt {
	a := &Attempt{Request: r, engine: e}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.latest != nil {
		e.latest.cancel(errSuperseded)
	}
	e.latest = a
	return a
}

// Stop ends the attempt under way, if any.
func (e *Engine) Stop() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.latest != nil {
		e.latest.cancel(errSuperseded)
		e.latest = nil
	}
}

// Run returns the text to insert, with the buffer's line endings, or "". It
// fails only when ctx ends: any other trouble goes to the status, and is shown
// too if the user asked.
func (a *Attempt) Run(ctx context.Context) (string, error) {
	e := a.engine
	defer context.AfterFunc(ctx, func() { a.cancel(nil) })()
	defer func() {
		a.cancel(nil)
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
	e, ctx := a.engine, a.ctx
	cfg, _ := e.Config.Current()
	if !a.wanted(cfg) || a.Doc.OutOfSync || e.Workspace.IsPrivate(a.Doc.URI) {
		return "", nil
	}
	if text, ok := e.cache.find(a.Request, e.Host.Current(), cfg); ok {
		if err := e.Workspace.Check(ctx, a.Doc.URI, workspace.ByUser); err != nil {
			return "", err
		}
		return text, nil
	}
	if !a.Invoked && cfg.Completion.DebounceMS > 0 {
		select {
		case <-time.After(time.Duration(cfg.Completion.DebounceMS) * time.Millisecond):
		case <-ctx.Done():
			return "", nil
		}
	}
	var text string
	err := e.WhenReady(ctx, func(g *host.Generation) (err error) {
		cfg, _ = e.Config.Current()
		if !a.wanted(cfg) {
			return nil
		}
		if text, err = a.ask(g, cfg); err == nil {
			e.cache.add(a.Request, g, cfg, text)
			e.succeeded()
		}
		return err
	})
	return text, err
}

func (a *Attempt) wanted(cfg *config.Config) bool {
	trigger := cfg.Completion.Trigger
	return (trigger == config.TriggerAuto || trigger == config.TriggerManual && a.Invoked) && !a.engine.health.paused(cfg)
}

func (a *Attempt) ask(g *host.Generation, cfg *config.Config) (string, error) {
	e := a.engine
	ctx, cancel := context.WithTimeout(a.ctx, answerLimit)
	defer cancel()
	ctx, _ = sources.Gather(ctx)
	file, err := e.Workspace.AdmitAs(ctx, a.Doc.URI, a.Doc, workspace.ByUser)
	if err != nil {
		return "", err
	}
	w, err := loadWindow(ctx, g, file, a.Offset)
	if err != nil {
		return "", err
	}
	at := newSite(file.Document, a.Offset)
	result, err := e.Models.Run(ctx, g, inference.Call{
		Purpose: extension.PurposeCompletion, Model: cfg.Completion.Model, URI: string(file.URI),
		Request: extension.Request{Messages: append(e.contextFor(sources.Via(ctx, extension.ViaNeighbour), g, w), w.messages()...), MaxTokens: maxTokens},
		Approve: func(model *inference.Model, final *extension.Request) error {
			at.chat = !model.Fills
			return w.checkLine(final)
		},
		Enough: func(answer string) bool {
			_, whole := at.clean(answer, streaming)
			return whole || len(answer) > maxAnswerBytes
		},
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return "", errors.New("the model took more than " + answerLimit.String())
	}
	if err != nil {
		return "", err
	}
	if why := result.WhyEmpty(); why != "" && result.CutOff() {
		return "", errors.New(why)
	}
	end := finished
	if result.CutOff() || len(result.Text) > maxAnswerBytes {
		end = cutOff
	}
	text, _ := at.clean(clipEnd(result.Text, maxAnswerBytes), end)
	if text == "" && a.Invoked {
		e.Presenter.Notify(ui.Info("The model has nothing to add here: " + cmp.Or(result.WhyEmpty(), "it only repeated the text around the cursor, or wrote no code")))
	}
	return workspace.WithEndings(text, file.LineEnding()), nil
}
