// Package nextedit predicts the user's next edit from their recent ones: a change
// that they are repeating, or else what a model makes of the lines at the cursor.
//
// It is part of reasonix-ls and not for outside use.
package nextedit

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/repeat"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Engine answers one editor's requests for a next edit.
type Engine struct {
	complete.Options
	history history
}

// New returns an engine that works with the parts of a completion engine.
func New(completions *complete.Engine) *Engine { return &Engine{Options: completions.Options} }

// Request asks for an edit to a document whose cursor is at a byte offset.
type Request struct {
	Doc     *workspace.Document
	Offset  int
	Invoked bool // the user asked, rather than just typed
}

// Attempt is one request on its way.
type Attempt struct {
	Request
	engine *Engine
	here   snapshot
	others []snapshot
}

// Begin takes the recent edits as they are now. It is called in the order of the editor's messages.
func (e *Engine) Begin(r Request) *Attempt {
	a := &Attempt{Request: r, engine: e}
	a.here, a.others = e.history.snapshots(r.Doc)
	return a
}

// Run returns the change to offer, or nil. It fails only when ctx ends.
func (a *Attempt) Run(ctx context.Context) (*workspace.Change, error) {
	e := a.engine
	if cfg, _ := e.Config.Current(); !cfg.NextEdit.Repeat || e.Workspace.Check(ctx, a.Doc.URI, workspace.ByUser) != nil {
		return nil, ctx.Err()
	}
	c, found := repeat.Find(repeat.Query{Text: a.Doc.Text, Cursor: a.Offset, Edits: a.here.edits, Rejected: a.here.rejected})
	if !found || !e.offer(a.Doc, c) {
		return nil, nil
	}
	return &c, nil
}
