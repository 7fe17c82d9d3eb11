package plain

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// trail remembers where a plain client's user came from, so that they are not
// left in a diff or a form that has served its purpose. LSP doesn't tell which
// document has the focus, but a request for code actions does.
type trail struct {
	mu         sync.Mutex
	here, home uri.URI // home is the last document that is not temporary
}

// These start the names of the temporary views, which one answer ends.
const (
	approvalView = "approve-"
	formView     = "form-"
	diffView     = "edit-"
)

func (s *Standard) visit(u uri.URI) {
	name := s.views.nameOf(u)
	s.trail.mu.Lock()
	defer s.trail.mu.Unlock()
	s.trail.here = u
	if !strings.HasPrefix(name, approvalView) && !strings.HasPrefix(name, formView) && !strings.HasPrefix(name, diffView) {
		s.trail.home = u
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
