package client

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type showParams struct {
	URI       uri.URI          `json:"uri"`
	TakeFocus bool             `json:"takeFocus"`
	Selection *workspace.Range `json:"selection,omitzero"`
}

// Reveal brings a document up.
func (c *Client) Reveal(ctx context.Context, u uri.URI) { c.show(ctx, showParams{URI: u}) }

// RevealAt is [Client.Reveal] with the cursor at an offset of the file's text.
func (c *Client) RevealAt(ctx context.Context, u uri.URI, text string, offset int) {
	at := workspace.NewText(text).Position(offset, c.Encoding)
	c.show(ctx, showParams{URI: u, Selection: &workspace.Range{Start: at, End: at}})
}

// show is tried even where it isn't advertised, as Helix has it.
func (c *Client) show(ctx context.Context, params showParams) {
	timed, cancel := context.WithTimeout(ctx, ReplyLimit)
	defer cancel()
	params.TakeFocus = true // Without it, Helix opens one more split each time.
	var result struct {
		Success bool `json:"success"`
	}
	err := c.Call(timed, lsp.MethodWindowShowDocument, params, &result)
	if (err != nil || !result.Success) && ctx.Err() == nil {
		c.ShowNotice(ui.Info("Open " + workspace.PathOf(params.URI)))
	}
}
