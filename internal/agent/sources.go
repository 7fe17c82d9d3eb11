package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// checkSources refuses to go on if the conversation holds text of a file that has
// been withheld since. Leaving that text out would not do: answers, calls and
// summaries repeat it.
func (t *turn) checkSources(ctx context.Context) error {
	files := map[uri.URI]bool{}
	maps.Copy(files, t.conv.files)
	for _, source := range t.sources.Added() {
		files[source.URI] = true
	}
	delete(files, "")
	for _, u := range slices.Sorted(maps.Keys(files)) {
		err := t.Workspace.Check(ctx, u, workspace.ByUser)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return fmt.Errorf("this conversation holds text of a file that may no longer go to a model, so start a new one; %w", err)
		}
	}
	return nil
}
