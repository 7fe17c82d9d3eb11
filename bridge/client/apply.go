package client

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// TextEdit is LSP's.
type TextEdit struct {
	Range   workspace.Range `json:"range"`
	NewText string          `json:"newText"`
}

type documentEdit struct {
	TextDocument struct {
		URI     uri.URI `json:"uri"`
		Version *int32  `json:"version"` // null for a file that is not open
	} `json:"textDocument"`
	Edits []TextEdit `json:"edits"`
}

// Apply asks the editor for changes to one document, as one undo step, creating
// the file first if create is set. The changes are in order, and their offsets
// are all those of doc. A nil error is no proof: Neovim says
// applied for an edit that it skipped.
func (c *Client) Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error {
	if create && !c.Can("create") {
		return &review.Refusal{Reason: "this editor can't create a file for the server; ask the user to create it, empty, and then write it"}
	}
	var edit documentEdit
	edit.TextDocument.URI = doc.URI
	if doc.Open {
		edit.TextDocument.Version = &doc.Version
	}
	loneCR := doc.FirstLoneCR()
	for _, change := range changes {
		span := workspace.Range{Start: doc.Position(change.Start, c.Encoding), End: doc.Position(change.Start+len(change.Old), c.Encoding)}
		if c.CRIsText && loneCR >= 0 && loneCR < int(span.End.Line) {
			return &review.Refusal{Reason: fmt.Sprintf("line %d holds a carriage return by itself, after which this editor counts lines differently", loneCR+1)}
		}
		edit.Edits = append(edit.Edits, TextEdit{span, change.New})
	}
	switch {
	case create:
		return c.applyEdit(ctx, label, map[string]any{"documentChanges": []any{map[string]any{"kind": "create", "uri": doc.URI}, edit}})
	case c.DocumentChanges:
		return c.applyEdit(ctx, label, map[string]any{"documentChanges": []any{edit}})
	}
	return c.applyEdit(ctx, label, map[string]any{"changes": map[string]any{string(doc.URI): edit.Edits}})
}

// applyEdit sends one of LSP's workspace edits.
func (c *Client) applyEdit(ctx context.Context, label string, edit map[string]any) error {
	params := map[string]any{"label": label, "edit": edit}
	var result struct {
		Applied bool   `json:"applied"`
		Reason  string `json:"failureReason"`
	}
	ctx, cancel := context.WithTimeout(ctx, 3*ReplyLimit)
	defer cancel()
	if err := c.Call(ctx, lsp.MethodWorkspaceApplyEdit, params, &result); err != nil {
		return fmt.Errorf("the editor did not take the edit: %w", err)
	}
	if !result.Applied {
		return errors.New(display.Join(": ", "the editor did not apply the edit", result.Reason))
	}
	return nil
}
