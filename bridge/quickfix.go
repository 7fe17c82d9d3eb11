package bridge

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// quickFixes lists the fixes of the plugins' diagnostics on the lines of a range.
func (c codeActions) quickFixes(doc *workspace.Document, at workspace.Range) (actions []client.Action) {
	for _, fix := range c.app.Services.Diagnostics.FixesAt(doc, at) {
		action := client.Run(fix.Title, wire.CmdQuickFix, wire.QuickFixArgs{FixID: fix.ID})
		action.Kind, action.Fixes = lsp.KindQuickFix, []lsp.Diagnostic{client.DiagnosticOf(fix.Diagnostic)}
		actions = append(actions, action)
	}
	return actions
}

func (c *commands) quickFix(args wire.QuickFixArgs) (job[wire.QuickFixResult], error) {
	if args.FixID == "" {
		return nil, client.InvalidParams("give a fixId")
	}
	return func(ctx context.Context) (wire.QuickFixResult, error) {
		id, err := c.app.Services.Diagnostics.Fix(ctx, args.FixID)
		return wire.QuickFixResult{ProposalID: id}, err
	}, nil
}
