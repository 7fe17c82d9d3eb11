// Package app is what a user can do, with no LSP in it: chat turns, edits,
// completions, actions, history and status. An editor and the terminal share it.
//
// It is part of reasonix-ls and not for outside use.
package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/background"
	"github.com/reasonix-ls/reasonix-ls/internal/complete"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/services"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	// pollInterval is how often the user's files are looked at for changes.
	pollInterval = time.Second
	// storeLimit is how long stopped turns have at exit before the sidecars go.
	storeLimit = 2 * time.Second
)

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

func (s Setup) journalDir() string { return filepath.Join(s.Paths.DataDir, "journal") }

// Session is what the editor, or the terminal, decides.
type Session struct {
	Presenter ui.Presenter
	Editor    review.Editor   // nil in the terminal
	Lifetime  context.Context // ends when the editor quits, before its requests do; nil in the terminal
	Features  workspace.Features
	Roots     []string
	Encoding  workspace.Encoding
	Untrusted bool
	Writing   agent.Writing
	// CanMove and CanDelete offer the tools that do that.
	CanMove, CanDelete bool
	// SavesOnAnswer says that an approval's files are saved when the user answers Save and run.
	SavesOnAnswer bool
	// FixedChoices says that the editor knows only the answers Allow, Deny, Run anyway and Save and run.
	FixedChoices bool
}

// App is one running server.
type App struct {
	Setup
	Config        *config.Store
	Consents      *consent.Service
	Host          *host.Host
	Workspace     *workspace.Workspace
	Models        *inference.Service
	Reviews       *review.Service
	Completions   *complete.Engine
	NextEdits     *nextedit.Engine
	Servers       *mcp.Service
	Agent         *agent.Agent
	Services      *services.Services
	Chat          Chat
	Changes       Changes
	Conversations Conversations
	Operations    Operations
	Plugins       Plugins
	Settings      Settings
	Surfaces      Surfaces

	session   Session
	presenter ui.Presenter
	keys      *config.Keys
	edits     *edit.Service
	ctx       context.Context // ends when the app closes
	cancel    context.CancelFunc
	tasks     background.Group
}

// Start launches the sidecars and returns without waiting for them.
func Start(setup Setup, session Session) *App {
	a := &App{Setup: setup, Config: config.Open(setup.Paths, session.Roots...), keys: config.NewKeys(setup.Paths), session: session, presenter: session.Presenter}
	a.ctx, a.cancel = context.WithCancel(context.Background())
	a.Chat.app, a.Changes.app, a.Conversations.app, a.Plugins.app, a.Settings.app = a, a, a, a, a
	a.tasks.Log, a.Operations.running = setup.Log, map[string]*operation{}
	a.Consents = &consent.Service{Paths: setup.Paths, Show: a.askUser, Go: a.changingStatus}
	root, _ := os.Getwd()
	if len(session.Roots) > 0 {
		root = session.Roots[0]
	}
	plugins, warnings := a.Plugins.read()
	started := make(chan struct{})
	defer close(started)
	hooks := &hook.Machine{DataDir: setup.Paths.DataDir, ReasonixHome: setup.Paths.ReasonixHome, SystemShell: tool.SystemShell().Program,
		Untrusted: session.Untrusted, KeyVariables: a.keyVariables}
	a.Host = host.Start(host.Options{Log: setup.Log, Frontend: frontend{a.presenter, &a.Surfaces}, WorkspaceRoot: root, SystemPrompt: agent.SystemPrompt,
		Required: a.Plugins.required, Services: servicesAfter(a, started), Hooks: hooks, Agreed: a.Plugins.agreed, Hold: setup.installed().Hold}, plugins)
	a.Plugins.warn(warnings)
	a.Workspace = workspace.New(workspace.Options{Encoding: session.Encoding, Features: session.Features, Host: a.Host, Config: a.Config,
		Private: []string{setup.ViewsDir(), setup.historyDir(), setup.journalDir()}})
	for _, root := range session.Roots {
		a.Workspace.AddRoot(root)
	}
	a.Models = inference.New(a.Config, a.keys, setup.Backends, setup.Paths.DataDir)
	a.Models.Warn = func(text string) { a.presenter.Notify(ui.Warning(text)) }
	a.edits = &edit.Service{Workspace: a.Workspace, Models: a.Models}
	a.Reviews = review.New(a.Workspace, a.presenter, session.Editor, journal.Store{Dir: setup.journalDir()})
	a.Completions = complete.New(complete.Options{Workspace: a.Workspace, Models: a.Models, Config: a.Config, Host: a.Host,
		Presenter: a.presenter, WhenReady: a.whenReady, Go: a.tasks.Go})
	a.NextEdits = nextedit.New(a.Completions)
	a.Servers = a.newServers()
	a.Agent = &agent.Agent{Servers: a.Servers, Workspace: a.Workspace, Models: a.Models, Config: a.Config, Paths: setup.Paths, Host: a.Host, Reviews: a.Reviews,
		History: history.Store{Dir: setup.historyDir()}, Untrusted: session.Untrusted, RunAction: a.Plugins.runAction,
		Jobs:    &tool.Jobs{Started: a.presenter.StatusChanged, Ended: a.jobEnded},
		Writing: session.Writing, CanMove: session.CanMove, CanDelete: session.CanDelete, Lifetime: cmp.Or(session.Lifetime, a.ctx)}
	a.Services = a.newServices()
	a.Settings.reportProblem()
	a.tasks.Go(func() { a.poll(a.Settings.refresh) })
	a.tasks.Go(func() { a.poll(a.Plugins.reloadIfChanged) })
	a.tasks.Go(func() { a.poll(a.pruneServers) })
	return a
}

func (a *App) keyVariables() []string {
	cfg, _ := a.Config.Current()
	return cfg.KeyVariables()
}

// inBackground runs work that no request waits for, and shows the user its failure.
func (a *App) inBackground(work func(context.Context) error) {
	a.tasks.Go(func() {
		err := a.tasks.Recover(func() error { return work(a.ctx) })
		if err != nil && !errors.Is(err, context.Canceled) {
			a.presenter.Notify(ui.Failure(err))
		}
	})
}

// changingStatus is inBackground for work whose end may change the status.
func (a *App) changingStatus(work func(context.Context) error) {
	a.inBackground(func(ctx context.Context) error {
		defer a.presenter.StatusChanged()
		return work(ctx)
	})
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

// whenReady runs work that may call a model, once the latest settings are in
// force and the sidecars are up. It keeps one generation throughout.
func (a *App) whenReady(ctx context.Context, work func(*host.Generation) error) error {
	if err := a.Settings.wait(ctx); err != nil {
		return err
	}
	if err := a.Settings.refreshNow(ctx); err != nil {
		return err
	}
	g := a.Host.Acquire()
	defer g.Release()
	if err := g.Ready(ctx); err != nil {
		return err
	}
	return work(g)
}

// Close stops all work and the sidecars, and waits for them.
func (a *App) Close() {
	a.cancel()
	a.Operations.awaitEnd(storeLimit) // A stopped turn needs the sidecars to store what it did.
	a.Agent.Jobs.Close()
	a.Servers.Close()
	a.Agent.Close()
	a.keys.Close()
	a.Host.Close()
	a.Operations.group.Close()
	a.tasks.Close()
}
