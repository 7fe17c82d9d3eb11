package client

import (
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// PublishDiagnostics replaces the server's diagnostics for one file.
func (c *Client) PublishDiagnostics(all ui.Diagnostics) {
	items := make([]lsp.Diagnostic, len(all.Items))
	for i, d := range all.Items {
		items[i] = DiagnosticOf(d)
	}
	params := map[string]any{"uri": all.URI, "diagnostics": items}
	if all.Version != nil {
		params["version"] = *all.Version
	}
	c.Notify(lsp.MethodTextDocumentPublishDiagnostics, params)
}

// DiagnosticOf converts a plugin's finding. Its source is the plugin.
func DiagnosticOf(d ui.Diagnostic) lsp.Diagnostic {
	return lsp.Diagnostic{Range: d.Range, Severity: severityOf(d.Severity), Source: d.Plugin, Message: d.Message}
}
