package client

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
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
// are all those of doc. A nil error is only the editor's word: Neovim says
// applied for an edit that it skipped.
func (c *Client) Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error {
	var before []any
	if create {
		before = append(before, map[string]any{"kind": "create", "uri": doc.URI})
	}
	var edit documentEdit
	edit.TextDocument.URI = doc.URI
	if doc.Open {
		edit.TextDocument.Version = &doc.Version
	}
	for _, change := range changes {
		span := workspace.Range{Start: doc.Position(change.Start, c.Encoding), End: doc.Position(change.Start+len(change.Old), c.Encoding)}
		edit.Edits = append(edit.Edits, TextEdit{span, change.New})
	}
	params := map[string]any{"label": label, "edit": map[string]any{"documentChanges": append(before, edit)}}
	var result struct {
		Applied bool   `json:"applied"`
		Reason  string `json:"failureReason"`
	}
	ctx, cancel := context.WithTimeout(ctx, 3*ReplyLimit)
	defer cancel()
	if err := c.Call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result); err != nil {
		return fmt.Errorf("the editor did not take the edit: %w", err)
	}
	if !result.Applied {
		return errors.New(display.Join(": ", "the editor did not apply the edit", result.Reason))
	}
	return nil
}
