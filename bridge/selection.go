package bridge

import (
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxDiagnostics = 20

type diagnostic struct {
	Range    workspace.Range `json:"range"`
	Severity int             `json:"severity"`
	Source   string          `json:"source"`
	Message  any             `json:"message"` // a string, or markup
}

func (d diagnostic) text() string {
	if markup, ok := d.Message.(map[string]any); ok {
		return fmt.Sprint(markup["value"])
	}
	return fmt.Sprint(d.Message)
}

func (d diagnostic) String() string {
	return fmt.Sprintf("- line %d: %s", d.Range.Start.Line+1, display.Clip(display.Join(": ", d.Source, d.text()), 2000))
}

// noteDiagnostics keeps a request's diagnostics for the mention @diagnostics.
func (c codeActions) noteDiagnostics(doc *workspace.Document, diagnostics []diagnostic) {
	noted := make([]workspace.Diagnostic, len(diagnostics))
	for i, d := range diagnostics {
		noted[i] = workspace.Diagnostic{URI: doc.URI, Range: d.Range, Severity: d.Severity, Source: d.Source, Message: d.text()}
	}
	c.app.Workspace.NoteDiagnostics(doc.URI, noted)
}

// selectionActions lists what a model can do with a selection, or about the
// diagnostics at the cursor.
func (c codeActions) selectionActions(doc *workspace.Document, at workspace.Range, diagnostics []diagnostic, selectedOnly bool) []client.Action {
	if c.app.Workspace.IsPrivate(doc.URI) {
		return nil
	}
	ask := func(title, prompt string) client.Action {
		return client.Run(title, wire.CmdAsk, wire.AskArgs{Prompt: prompt, URI: doc.URI, Range: wire.RangeOf(at)})
	}
	edit := func(title string, kind string, span workspace.Range, instruction string) client.Action {
		action := client.Run(title, wire.CmdEdit, wire.EditArgs{Instruction: instruction, URI: doc.URI, Range: wire.RangeOf(span),
			Fix: kind == lsp.KindQuickFix})
		action.Kind = kind
		return action
	}
	var actions []client.Action
	if len(diagnostics) > 0 && (!selectedOnly || !at.Empty()) {
		span, problems := fixable(at, diagnostics)
		actions = append(actions, edit("Fix with the model", lsp.KindQuickFix, span, "Fix these problems:\n"+problems))
	} else if !at.Empty() {
		actions = append(actions, edit("Fix with the model", lsp.KindRewrite, at, "Fix the bugs in the selection."))
	}
	if at.Empty() {
		return actions
	}
	return append(actions,
		ask("Explain the selection", "Explain this code."),
		edit("Document the selection", lsp.KindRewrite, at,
			"Add documentation comments in the language's usual style. Change nothing else."),
		ask("Write tests for the selection", "Write tests for this code, in the style of the project's own."),
		edit("Edit by instruction…", lsp.KindRewrite, at, ""))
}

// fixable returns the whole lines of the selection and the diagnostics, and the
// diagnostics as a list.
func fixable(at workspace.Range, diagnostics []diagnostic) (workspace.Range, string) {
	first, last := at.Start.Line, at.LastLine()
	var problems []string
	for _, d := range diagnostics[:min(len(diagnostics), maxDiagnostics)] {
		first, last = min(first, d.Range.Start.Line), max(last, d.Range.LastLine())
		problems = append(problems, d.String())
	}
	return workspace.Range{Start: workspace.Position{Line: first}, End: workspace.Position{Line: last + 1}}, strings.Join(problems, "\n")
}
