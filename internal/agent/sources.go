package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func (c *conversation) addSources(list []sources.Source) {
	if c.hasSource == nil {
		c.hasSource = map[sources.Source]bool{}
	}
	for _, source := range list {
		source.CallID = ""
		if !c.hasSource[source] {
			c.hasSource[source], c.sources = true, append(c.sources, source)
		}
	}
}

// checkSources refuses to go on if the conversation holds text of a file that has
// been withheld since. Leaving that text out would not do: answers, calls and
// summaries repeat it.
func (t *turn) checkSources(ctx context.Context) error {
	files := map[uri.URI]bool{}
	for _, source := range t.sources.All() {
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
