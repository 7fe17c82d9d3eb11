package agent

import (
	"context"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// runOnDisk runs a call that works on the disk and not through the editor. It
// tells the model of edits that the call did not see, and has the buffers catch
// up with what it changed.
func (c *call) runOnDisk(ctx context.Context) (string, error) {
	var unsaved []uri.URI
	if c.effect == tool.Runs {
		unsaved = c.Workspace.UnsavedEdits()
	}
	before := c.Workspace.FindBehind()
	c.journal.MarkRan()
	output, err := c.plan.Run(c.sourced(ctx), review.Applied{})
	c.catchUpSince(ctx, before)
	if len(unsaved) > 0 {
		output += "\n[The user ran this without saving the edits to " + c.Workspace.NamesOf(unsaved) + ", so it saw the old text.]"
	}
	return output, err
}

// catchUpSince has the buffers catch up with the disk. before lists those that were behind already.
func (t *turn) catchUpSince(ctx context.Context, before []uri.URI) {
	behind := t.Workspace.CatchUp(context.WithoutCancel(ctx), t.Workspace.FindBehind()...)
	behind = slices.DeleteFunc(behind, func(u uri.URI) bool { return slices.Contains(before, u) })
	if len(behind) > 0 && !t.Reviews.CanSave() {
		t.show(ctx, ui.EventNotice, t.Workspace.BehindNotice(behind))
	}
}
