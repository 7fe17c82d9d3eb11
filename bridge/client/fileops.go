package client

import (
	"context"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review"
)

// Move asks the editor to rename a file.
func (c *Client) Move(ctx context.Context, label string, from, to uri.URI) error {
	return c.operate(ctx, label, "rename", map[string]any{"oldUri": from, "newUri": to})
}

// Delete asks the editor to delete a file.
func (c *Client) Delete(ctx context.Context, label string, u uri.URI) error {
	return c.operate(ctx, label, "delete", map[string]any{"uri": u})
}

// Can reports whether the editor takes a file operation: create, rename or delete.
func (c *Client) Can(operation string) bool { return slices.Contains(c.FileOperations, operation) }

func (c *Client) operate(ctx context.Context, label, kind string, operation map[string]any) error {
	if !c.Can(kind) {
		return review.ErrNoOperation
	}
	operation["kind"] = kind
	return c.applyEdit(ctx, label, map[string]any{"documentChanges": []any{operation}})
}
