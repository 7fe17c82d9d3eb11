package bridge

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
	brief      map[string]bool // the paths of views that one answer ends
	here, home uri.URI         // home is the last document that is not brief
}

// passing marks a view that one answer ends.
func (t *trail) passing(view uri.URI) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.brief == nil {
		t.brief = map[string]bool{}
	}
	t.brief[workspace.PathOf(view)] = true
}

func (t *trail) visit(u uri.URI) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.here = u; !t.brief[workspace.PathOf(u)] {
		t.home = u
	}
}

// leaveView takes the user back, if they are in that view. Call it before the
// answer takes effect, which may bring up the next view.
func (s *server) leaveView(ctx context.Context, view uri.URI) {
	s.trail.mu.Lock()
	inside, home := view != "" && workspace.PathOf(s.trail.here) == workspace.PathOf(view), s.trail.home
	s.trail.mu.Unlock()
	if s.app.Workspace.Document(home) == nil {
		home = ""
	}
	if home = cmp.Or(home, s.nearby()); inside && home != "" {
		s.showDocument(ctx, home)
	}
}
