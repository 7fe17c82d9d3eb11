package client

import (
	"go.lsp.dev/protocol"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// PublishDiagnostics replaces the server's diagnostics for one file.
func (c *Client) PublishDiagnostics(all ui.Diagnostics) {
	items := make([]protocol.Diagnostic, len(all.Items))
	for i, d := range all.Items {
		items[i] = DiagnosticOf(d)
	}
	params := map[string]any{"uri": all.URI, "diagnostics": items}
	if all.Version != nil {
		params["version"] = *all.Version
	}
	c.Notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

// DiagnosticOf converts a plugin's finding. Its source is the plugin.
func DiagnosticOf(d ui.Diagnostic) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityInformation
	switch d.Severity {
	case extension.SeverityError:
		severity = protocol.DiagnosticSeverityError
	case extension.SeverityWarn:
		severity = protocol.DiagnosticSeverityWarning
	}
	return protocol.Diagnostic{Range: protocol.Range{Start: positionOf(d.Range.Start), End: positionOf(d.Range.End)},
		Severity: severity, Source: protocol.NewOptional(d.Plugin), Message: protocol.String(d.Message)}
}

func positionOf(p extension.Position) protocol.Position {
	return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)}
}
