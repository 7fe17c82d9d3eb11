package bridge

import (
	"context"

	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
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
		Invoked: p.Context.V.TriggerKind == protocol.InlineCompletionTriggerKindInvoked})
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
