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

// Settings keeps the config file and the editor's settings in force, as they change.
type Settings struct {
	app *App

	mu      sync.Mutex
	latest  *settingsChange // nil before the first
	problem string          // that was last reported
}

// refreshNow takes up a change to the file now, rather than at the next poll.
// Sidecars may take their time over it, so the wait can be given up.
func (s *Settings) refreshNow(ctx context.Context) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.refresh()
	}()
	select {
	case <-done:
	case <-ctx.Done():
		return ctx.Err()
	}
	_, err := s.app.Config.Usable()
	return err
}

func (s *Settings) refresh() {
	if s.app.Config.Refresh(s.askPlugins) {
		s.reportProblem()
		s.app.presenter.StatusChanged()
	}
}

// reportProblem tells the user once of each problem with the file.
func (s *Settings) reportProblem() {
	s.mu.Lock()
	defer s.mu.Unlock()
	problem := s.app.Config.Problem()
	if problem != "" && problem != s.problem {
		s.app.Log.Warn("configuration", zap.String("problem", problem))
		s.app.Host.Notify(host.Notice{Title: problem, Severity: extension.SeverityWarn})
	}
	s.problem = problem
}

// askPlugins fires ConfigChange.
func (s *Settings) askPlugins(source string, settings json.RawMessage) (json.RawMessage, bool) {
	g := s.app.Host.Acquire()
	defer g.Release()
	payload := extension.ConfigChangePayload{Source: source, Settings: settings}
	err := g.Settle(s.app.ctx)
	if err == nil {
		_, err = host.ConfigChange.Fire(s.app.ctx, g, &payload)
	}
	if _, blocked := errors.AsType[*host.Blocked](err); blocked {
		s.app.presenter.Notify(ui.Warning("The new settings were not adopted: " + err.Error()))
		return nil, false
	}
	if err != nil {
		// Only a ruling holds the user's own settings back. Dropping them for a
		// guard's fault would lose a new exclusion without anyone deciding so.
		s.app.Log.Warn("settings were adopted without every ruling", zap.Error(err))
	}
	return payload.Settings, true
}
