// Package plain is the presenter for editors that have no UI of ours. It shows
// everything by standard LSP: messages, Markdown files and code actions.
//
// It is part of reasonix-ls and not for outside use.
package plain

import (
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Standard is the part of a presenter that every editor gets. The rich presenter
// builds on it too, for pages and for a question that its client can't draw.
type Standard struct {
	Client *client.Client
	App    *app.App // set by Attach

	views     views
	trail     trail
	questions questions
	diffs     sync.Map // the id of each set that is shown as a diff, to that file's URI
}

// NewStandard returns the shared part of a presenter, which keeps its files under viewsDir.
func NewStandard(c *client.Client, viewsDir string) *Standard {
	return &Standard{Client: c, views: views{parent: viewsDir}}
}

// Attach is called at initialize, once the app has started.
func (s *Standard) Attach(a *app.App) { s.App = a }

// Close removes the files that stood in for UI.
func (s *Standard) Close() { s.views.removeAll() }

// Notify shows a message.
func (s *Standard) Notify(n ui.Notice) { s.Client.ShowNotice(n) }

// ShowDiagnostics publishes the plugins' findings in a file.
func (s *Standard) ShowDiagnostics(all ui.Diagnostics) { s.Client.PublishDiagnostics(all) }

// ShowProgress shows work under way.
func (s *Standard) ShowProgress(title, message string, stop func()) (end func()) {
	return s.Client.BeginProgress(title, message, nil, stop).End
}

// WaitingActions returns the code actions that answer questions and proposals.
func (s *Standard) WaitingActions(in uri.URI) client.Menu {
	s.visit(in)
	pressing, offers := s.questions.actions(in)
	return client.Menu{First: append(pressing, s.proposalActions(in)...), Last: offers}
}
