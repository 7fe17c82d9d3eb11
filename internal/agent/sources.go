package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// sources gathers the files whose text a turn and its sub-agents take in.
type sources struct {
	mu  sync.Mutex
	set map[history.Source]bool
	all []history.Source // in the order in which they were loaded
}

// from returns a context in which each file that is loaded becomes a source.
func (s *sources) from(ctx context.Context, via, callID string) context.Context {
	return workspace.WithSources(ctx, func(u uri.URI) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.set == nil {
			s.set = map[history.Source]bool{}
		}
		if source := (history.Source{URI: u, Via: via, CallID: callID}); !s.set[source] {
			s.set[source], s.all = true, append(s.all, source)
		}
	})
}

// list is never nil, since a stored turn without sources is one from before they were kept.
func (s *sources) list() []history.Source {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]history.Source{}, s.all...)
}

// checkSources refuses to go on if the conversation holds text of a file that has
// been withheld since. Leaving that text out would not do: answers, calls and
// summaries repeat it.
func (t *turn) checkSources(ctx context.Context) error {
	files := map[uri.URI]bool{}
	maps.Copy(files, t.conv.files)
	for _, source := range t.sources.list() {
		files[source.URI] = true
	}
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
