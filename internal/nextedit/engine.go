// Package nextedit predicts the user's next edit from their recent ones: a change
// that they are repeating, or else what a model makes of the lines at the cursor.
//
// It is part of reasonix-ls and not for outside use.
package nextedit

import (
	"context"
	"errors"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/repeat"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Engine answers one editor's requests for a next edit.
type Engine struct {
	complete.Options
	completions *complete.Engine
	history     history
	repeats     repeat.Finder
}

// New returns an engine that shares the parts and the pauses of a completion engine.
func New(completions *complete.Engine) *Engine {
	return &Engine{Options: completions.Options, completions: completions}
}

// Request asks for an edit to a document whose cursor is at a byte offset.
type Request struct {
	Doc     *workspace.Document
	Offset  int
	Invoked bool // the user asked, rather than just typed
}

// Attempt is one request, with the recent edits as they were when it came.
type Attempt struct {
	Request
	engine *Engine
	here   snapshot
	others []snapshot
	wanted context.Context // ends at a newer request, or a change to the document
}

// Look returns an attempt for [Attempt.Repeated] alone. Like [Engine.Begin], it
// is called in the order of the editor's messages.
func (e *Engine) Look(r Request) *Attempt {
	a := &Attempt{Request: r, engine: e}
	a.here, a.others = e.history.snapshots(r.Doc)
	return a
}

// Begin ends the attempt before it, and returns one for [Attempt.Run].
func (e *Engine) Begin(r Request) *Attempt {
	a := e.Look(r)
	a.wanted = e.history.supersede(r.Doc.URI)
	return a
}

// HasEdits reports whether the user has lately changed the document.
func (a *Attempt) HasEdits() bool { return len(a.here.edits) > 0 }

// Repeated returns the next place for a change that the user has made twice, or nil.
func (a *Attempt) Repeated(ctx context.Context) *workspace.Change {
	cfg, _ := a.engine.Config.Current()
	if !cfg.NextEdit.Repeat || !a.HasEdits() && len(a.others) == 0 || a.Doc.OutOfSync || a.engine.check(ctx, a.Doc.URI) != nil {
		return nil
	}
	q := repeat.Query{Text: a.Doc.Text, Cursor: a.Offset, Edits: a.here.edits, Rejected: a.here.rejected}
	for _, other := range a.others {
		if a.engine.check(ctx, other.doc.URI) == nil {
			q.Elsewhere = append(q.Elsewhere, other.edits...)
		}
	}
	if c, found := a.engine.repeats.Find(q); found {
		return &c
	}
	return nil
}

// Take is [Attempt.Repeated] for a change that is about to be made, so that its undoing is known.
func (a *Attempt) Take(ctx context.Context) *workspace.Change {
	c := a.Repeated(ctx)
	if c != nil {
		a.engine.offer(a.Doc, *c)
	}
	return c
}

// nothing says why there is no offer, where that is no fault.
type nothing string

func (n nothing) Error() string { return string(n) }

// Run returns the change to offer, or nil. It fails only when ctx ends: a user who
// asked is told of any other reason for nil.
func (a *Attempt) Run(ctx context.Context) (*workspace.Change, error) {
	e := a.engine
	c, err := a.Repeated(ctx), error(nil)
	if c == nil {
		asking, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(a.wanted, cancel)()
		c, err = a.predict(asking)
	}
	if c != nil && slices.Contains(a.here.rejected, *c) {
		c, err = nil, nothing("the model repeats an edit that you rejected")
	}
	if ctx.Err() != nil || a.wanted.Err() != nil && c == nil {
		return nil, ctx.Err()
	}
	if c != nil {
		e.offer(a.Doc, *c)
		return c, nil
	}
	if _, harmless := errors.AsType[nothing](err); harmless && a.Invoked {
		e.Presenter.Notify(ui.Info("No next edit: " + err.Error()))
	} else if a.Invoked {
		e.Presenter.Notify(ui.Warning("No next edit: " + redact.Known(err.Error())))
	}
	return nil, nil
}
