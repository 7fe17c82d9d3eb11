// Package services is what a plugin can ask of the host: a call to the user's
// model, the text of a document, a reviewed edit, and diagnostics with fixes.
//
// It is part of reasonix-ls and not for outside use.
package services

import (
	"context"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Options configures [Services].
type Options struct {
	Workspace *workspace.Workspace
	Models    *inference.Service
	Reviews   *review.Service
	Consents  *consent.Service
	Presenter ui.Presenter
	// WhenReady runs work once the settings are in force and the sidecars are up.
	WhenReady func(ctx context.Context, work func(*host.Generation) error) error
	// Background runs work until the server closes.
	Background func(work func(context.Context) error)
	// Protected reports whether a change to the file at path, in the folder root, is always reviewed.
	Protected func(g *host.Generation, root, path string) bool
	HasEditor bool
	Untrusted bool
}

// Services serves all plugins. It is safe for concurrent use.
type Services struct {
	Options
	Diagnostics Diagnostics

	mu      sync.Mutex
	pending map[string]int // proposals that await review, by plugin
}

// New returns the services, which do nothing until a plugin calls one.
func New(opts Options) *Services {
	s := &Services{Options: opts, pending: map[string]int{}}
	s.Diagnostics = Diagnostics{services: s, files: map[uri.URI]*markedFile{}, changed: make(chan struct{}, 1)}
	return s
}

// process serves one process of a plugin.
type process struct {
	*Services
	plugin *plugin.Plugin
	alive  context.Context

	versions  versions
	rewritten rewrittenLines
	streak    streak
	published map[uri.URI]uint64 // the order of the latest diagnostics; guarded by the lock of [Diagnostics]
}

// For returns the service for one process of a plugin, which lives until alive ends.
func (s *Services) For(alive context.Context, p *plugin.Plugin) host.Service {
	served := &process{Services: s, plugin: p, alive: alive, published: map[uri.URI]uint64{}}
	context.AfterFunc(alive, func() {
		served.versions.forgetAll()
		s.Diagnostics.withdraw(served)
	})
	return served
}

func invalid(format string, args ...any) error {
	return extension.ReasonInvalidParams.Errorf(format, args...)
}

// parseURI returns a plugin's URI in the form that the editor's have.
func parseURI(text string) (uri.URI, error) {
	u, err := uri.ParseStrict(text)
	if err != nil {
		return "", invalid("%.200q is not a URI, such as file:///src/a.go", text)
	}
	return u, nil
}

// originOf keeps a plugin inside the workspace, to which a buffer without a name belongs too.
func (s *Services) originOf(u uri.URI) workspace.Origin {
	if u.Scheme() == "untitled" && s.Workspace.Document(u) != nil {
		return workspace.ByUser
	}
	return workspace.ByServer
}

// admit returns a file that a plugin names, unless it is withheld.
func (s *Services) admit(ctx context.Context, named string) (*workspace.File, error) {
	u, err := parseURI(named)
	if err != nil {
		return nil, err
	}
	return s.Workspace.Admit(ctx, u, s.originOf(u))
}
