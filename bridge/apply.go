package bridge

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type textEdit struct {
	Range   workspace.Range `json:"range"`
	NewText string          `json:"newText"`
}

type documentEdit struct {
	TextDocument struct {
		URI     uri.URI `json:"uri"`
		Version *int32  `json:"version"` // null for a file that is not open
	} `json:"textDocument"`
	Edits []textEdit `json:"edits"`
}

// applyEdits asks the editor for changes to one document, as one undo step.
// The changes are in order, and their offsets are all those of doc. A nil error
// is only the editor's word: Neovim says applied for an edit that it skipped.
func (s *server) applyEdits(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, before ...any) error {
	var edit documentEdit
	if edit.TextDocument.URI = doc.URI; doc.Open {
		edit.TextDocument.Version = &doc.Version
	}
	encoding := s.app.Workspace.Encoding
	for _, change := range changes {
		span := workspace.Range{Start: doc.Position(change.Start, encoding), End: doc.Position(change.Start+len(change.Old), encoding)}
		edit.Edits = append(edit.Edits, textEdit{span, change.New})
	}
	params := map[string]any{"label": label, "edit": map[string]any{"documentChanges": append(before, edit)}}
	var result struct {
		Applied bool   `json:"applied"`
		Reason  string `json:"failureReason"`
	}
	ctx, cancel := context.WithTimeout(ctx, 3*replyLimit)
	defer cancel()
	if err := s.call(ctx, protocol.MethodWorkspaceApplyEdit, params, &result); err != nil {
		return fmt.Errorf("the editor did not take the edit: %w", err)
	}
	if !result.Applied {
		return errors.New(joined(": ", "the editor did not apply the edit", result.Reason))
	}
	return nil
}
