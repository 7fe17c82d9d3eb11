package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// nextEdits handles the messages of next-edit prediction.
type nextEdits struct{ session }

// inline reads its params as a completion's: the reply names the version that it is for.
func (n nextEdits) inline(p completionParams) (job[wire.InlineEditResult], error) {
	doc, encoding := n.app.Workspace.Document(p.TextDocument.URI), n.client.Encoding
	if doc == nil {
		return ready(wire.InlineEditResult{}), nil
	}
	attempt := n.app.NextEdits.Begin(nextedit.Request{Doc: doc, Offset: doc.Offset(p.Position, encoding),
		Invoked: p.Context.V.TriggerKind == lsp.InlineCompletionInvoked})
	return func(ctx context.Context) (wire.InlineEditResult, error) {
		c, err := attempt.Run(ctx)
		if c == nil {
			return wire.InlineEditResult{}, err
		}
		span := workspace.Range{Start: doc.Position(c.Start, encoding), End: doc.Position(c.Start+len(c.Old), encoding)}
		return wire.InlineEditResult{Edits: []wire.InlineEdit{{
			TextDocument: wire.VersionedDocument{URI: doc.URI, Version: doc.Version}, Range: *wire.RangeOf(span), Text: c.New,
			Command: wire.InlineEditCommand{Title: "Accepted", Command: string(wire.CmdNextEditAccepted), Arguments: []wire.LastNextEdit{{URI: doc.URI}}},
		}}}, nil
	}, nil
}

func (n nextEdits) rejected(p wire.LastNextEdit) { n.app.NextEdits.Reject(p.URI) }

func (n nextEdits) accepted(args wire.LastNextEdit) (job[wire.Null], error) {
	n.app.NextEdits.Accepted(args.URI)
	return ready(wire.Null(nil)), nil
}

// actions returns the job that lists the code actions for a next edit.
func (n nextEdits) actions(doc *workspace.Document, at workspace.Position) func(context.Context) []client.Action {
	if n.client.DrawsNextEdits {
		return func(context.Context) []client.Action { return nil }
	}
	attempt := n.app.NextEdits.Look(nextedit.Request{Doc: doc, Offset: doc.Offset(at, n.client.Encoding)})
	args := wire.NextEditArgs{URI: doc.URI, Position: wire.Position(at)}
	return func(ctx context.Context) []client.Action {
		if c := attempt.Repeated(ctx); c != nil {
			args.Version = &doc.Version
			return []client.Action{client.Run(nextEditTitle(doc, *c), wire.CmdNextEdit, args)}
		}
		if cfg, _ := n.app.Config.Current(); attempt.HasEdits() && cfg.NextEdit.Trigger != config.TriggerOff {
			return []client.Action{client.Run("Predict the next edit", wire.CmdNextEdit, args)}
		}
		return nil
	}
}

// nextEditTitle shows the line as c leaves it, since that may be out of view.
func nextEditTitle(doc *workspace.Document, c workspace.Change) string {
	line := doc.LineAt(c.Start)
	what := doc.Text.With([]workspace.Change{c}).Lines(line, line+1)
	switch growth := strings.Count(workspace.LF(c.New), "\n") - strings.Count(workspace.LF(c.Old), "\n"); {
	case growth < 0:
		what = "delete " + strings.TrimSpace(c.Old)
	case growth > 0:
		what = "add " + strings.TrimSpace(c.New)
	}
	return fmt.Sprintf("Next edit, line %d: %s", line+1, strings.TrimSpace(what))
}

func (n nextEdits) run(args wire.NextEditArgs) (job[wire.Null], error) {
	doc := n.app.Workspace.Document(args.URI)
	if doc == nil {
		return nil, client.InvalidParams("give the uri of an open document, and a position")
	}
	if args.Version != nil && *args.Version != doc.Version {
		return nil, errors.New("the file has changed since that edit was offered; ask for it again")
	}
	op, err := n.app.NextEdit(nextedit.Request{Doc: doc, Offset: doc.Offset(workspace.Position(args.Position), n.client.Encoding), Invoked: true}, args.Version != nil)
	if err != nil {
		return nil, err
	}
	return started(op, wire.Null(nil)), nil
}
