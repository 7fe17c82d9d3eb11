package plain

import (
	"cmp"
	"context"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// trail remembers where a plain client's user came from, so that they are not
// left in a diff or a form that has served its purpose. LSP doesn't tell which
// document has the focus, but a request for code actions does.
type trail struct {
	mu         sync.Mutex
	temporary  map[string]bool // the paths of views that one answer ends
	here, home uri.URI         // home is the last document that is not temporary
}

// markTemporary marks a view that one answer ends.
func (t *trail) markTemporary(view uri.URI) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.temporary == nil {
		t.temporary = map[string]bool{}
	}
	t.temporary[workspace.PathOf(view)] = true
}

func (t *trail) visit(u uri.URI) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.here = u
	if !t.temporary[workspace.PathOf(u)] {
		t.home = u
	}
}

// leaveView takes the user back, if they are in that view. Call it before the
// answer takes effect, which may bring up the next view.
func (s *Standard) leaveView(ctx context.Context, view uri.URI) {
	s.trail.mu.Lock()
	inside, home := view != "" && workspace.PathOf(s.trail.here) == workspace.PathOf(view), s.trail.home
	s.trail.mu.Unlock()
	if s.App.Workspace.Document(home) == nil {
		home = ""
	}
	home = cmp.Or(home, s.App.Workspace.Nearby())
	if inside && home != "" {
		s.Client.Reveal(ctx, home)
	}
}
