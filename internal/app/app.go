// Package app joins the parts of the server that an editor and the terminal
// share, and keeps them in step with the user's files.
//
// It is part of reasonix-ls and not for outside use.
package app

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// pollInterval is how often the user's files are looked at for changes.
const pollInterval = time.Second

// Setup is what the command line decides.
type Setup struct {
	Version    string
	Log        *zap.Logger
	Paths      config.Paths
	PluginDirs []string // from --plugin
	Backends   providers.Registry
}

// ViewsDir is where the files that stand in for UI are kept.
func (s Setup) ViewsDir() string { return filepath.Join(s.Paths.DataDir, "views") }

func (s Setup) historyDir() string { return filepath.Join(s.Paths.DataDir, "history") }

// Session is what the editor, or the terminal, decides.
type Session struct {
	Frontend  host.Frontend
	Editor    edit.Editor // nil in the terminal
	Roots     []string
	Encoding  workspace.Encoding
	Untrusted bool
}

// App is one running server.
type App struct {
	Setup
	Config      *config.Store
	Keys        *config.Keys
	Host        *host.Host
	Workspace   *workspace.Workspace
	Models      *inference.Service
	Edits       *edit.Service
	Completions *complete.Engine
	Agent       *agent.Agent

	untrusted bool
	ctx       context.Context // ends when the app closes
	cancel    context.CancelFunc
	tasks     sync.WaitGroup
	settings  settings
	sources   sources
	reloading sync.Mutex
}

// Start launches the sidecars and returns without waiting for them.
func Start(setup Setup, session Session) *App {
	a := &App{Setup: setup, Config: config.Open(setup.Paths), Keys: config.NewKeys(setup.Paths), untrusted: session.Untrusted}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	root, _ := os.Getwd()
	if len(session.Roots) > 0 {
		root = session.Roots[0]
	}
	plugins, warnings := a.readPlugins()
	a.Host = host.Start(host.Options{Log: setup.Log, Frontend: session.Frontend, WorkspaceRoot: root, SystemPrompt: agent.SystemPrompt}, plugins)
	a.warn(warnings)
	a.Workspace = workspace.New(workspace.Options{Encoding: session.Encoding, Host: a.Host, Config: a.Config,
		Private: []string{setup.ViewsDir(), setup.historyDir()}})
	for _, root := range session.Roots {
		a.Workspace.AddRoot(root)
	}
	a.Models = inference.New(a.Config, a.Keys, setup.Backends, setup.Paths.DataDir)
	a.Edits = edit.New(a.Workspace, a.Models, session.Editor)
	a.Completions = complete.New(complete.Options{Workspace: a.Workspace, Models: a.Models, Config: a.Config, Host: a.Host, Guarded: a.Guarded})
	a.Agent = &agent.Agent{Workspace: a.Workspace, Models: a.Models, Config: a.Config, Host: a.Host,
		History: history.Store{Dir: setup.historyDir()}, Untrusted: session.Untrusted, RunAction: a.RunAction}
	if session.Editor != nil {
		a.Agent.Edits = a.Edits
	}
	a.reportConfig()
	a.tasks.Go(func() { a.poll(a.refreshConfig) })
	a.tasks.Go(func() { a.poll(a.reloadIfChanged) })
	return a
}

func (a *App) poll(check func()) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			check()
		case <-a.ctx.Done():
			return
		}
	}
}

// Guarded runs work that may call a model, once the latest settings are in
// force and the sidecars are up. It keeps one generation throughout.
func (a *App) Guarded(ctx context.Context, work func(*host.Generation) error) error {
	if err := a.settings.wait(ctx); err != nil {
		return err
	}
	if err := a.freshConfig(ctx); err != nil {
		return err
	}
	g := a.Host.Acquire()
	defer g.Release()
	if err := g.Ready(ctx); err != nil {
		return err
	}
	return work(g)
}

// Close stops the sidecars and waits for them.
func (a *App) Close() {
	a.cancel()
	a.Agent.Close()
	a.Keys.Close()
	a.Host.Close()
	a.tasks.Wait()
}
