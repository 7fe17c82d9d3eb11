package app

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// settings holds the state of the editor's settings and of the config file's report.
type settings struct {
	mu      sync.Mutex
	latest  *settingsChange // nil before the first
	problem string          // that was last reported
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
