package app

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// settingsLimit is how long a model request waits for the editor's settings.
const settingsLimit = 15 * time.Second

// settings orders the editor's changes, and remembers what the user was told.
type settings struct {
	mu      sync.Mutex
	applied chan struct{} // closed when the latest change is in force
	problem string
}

func (s *settings) wait(ctx context.Context) error {
	s.mu.Lock()
	applied := s.applied
	s.mu.Unlock()
	if applied == nil {
		return nil
	}
	select {
	case <-applied:
		return nil
	default:
	}
	select {
	case <-applied:
		return nil
	case <-time.After(settingsLimit):
		return errors.New("the editor's settings, which may exclude files, are not in force yet; try again")
	case <-ctx.Done():
		return ctx.Err()
	}
}

// SetEditorSettings adopts, in the background, the section that fetch returns.
// Model requests that come later wait for it, as it may exclude more files.
func (a *App) SetEditorSettings(fetch func(context.Context) ([]byte, error)) {
	if a.session.Untrusted {
		return
	}
	a.settings.mu.Lock()
	before, applied := a.settings.applied, make(chan struct{})
	a.settings.applied = applied
	a.settings.mu.Unlock()
	go func() {
		defer close(applied)
		if before != nil {
			<-before
		}
		section, err := fetch(a.ctx)
		if err != nil {
			a.Log.Warn("the editor did not send its settings", zap.Error(err))
		} else if warning := a.Config.SetEditor(section, a.askPlugins); warning != "" {
			a.Host.Notify(host.Notice{Title: warning, Severity: extension.SeverityWarn})
		}
		a.reportConfig()
		a.presenter.StatusChanged()
	}()
}

// freshConfig takes up a change to the file now, rather than at the next poll.
// Sidecars may take their time over it, so the wait can be given up.
func (a *App) freshConfig(ctx context.Context) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		a.refreshConfig()
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := a.Config.Usable()
	return err
}

func (a *App) refreshConfig() {
	if a.Config.Refresh(a.askPlugins) {
		a.reportConfig()
		a.presenter.StatusChanged()
	}
}

// reportConfig tells the user once of each problem with the file.
func (a *App) reportConfig() {
	a.settings.mu.Lock()
	defer a.settings.mu.Unlock()
	problem := a.Config.Problem()
	if problem != "" && problem != a.settings.problem {
		a.Log.Warn("configuration", zap.String("problem", problem))
		a.Host.Notify(host.Notice{Title: problem, Severity: extension.SeverityWarn})
	}
	a.settings.problem = problem
}

// askPlugins fires ConfigChange.
func (a *App) askPlugins(source string, settings json.RawMessage) (json.RawMessage, bool) {
	g := a.Host.Acquire()
	defer g.Release()
	payload := extension.ConfigChangePayload{Source: source, Settings: settings}
	err := g.Settle(a.ctx)
	if err == nil {
		_, err = host.ConfigChange.Fire(a.ctx, g, &payload)
	}
	if _, blocked := errors.AsType[*host.Blocked](err); blocked {
		a.presenter.Notify(ui.Warning("The new settings were not adopted: " + err.Error()))
		return nil, false
	}
	if err != nil {
		// Only a ruling holds the user's own settings back. Dropping them for a
		// guard's fault would lose a new exclusion without anyone deciding so.
		a.Log.Warn("settings were adopted without every ruling", zap.Error(err))
	}
	return payload.Settings, true
}
