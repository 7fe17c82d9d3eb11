package app

import (
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
)

const (
	settingsLimit = 15 * time.Second // how long a model request waits for the editor's settings
	settingsRetry = 5 * time.Second  // until an editor that has not answered is asked again; it doubles
)

// settingsChange is one change to the editor's settings, on its way to being in force.
type settingsChange struct {
	cancel context.CancelFunc // ends the wait for the editor
	done   chan struct{}      // closed when it is in force, has failed, or was cancelled by a later one
}

// FromEditor adopts, in the background, the section that fetch returns.
// Model requests that come later wait for it, as it may exclude more files.
// A later call cancels the context of fetch, since its section replaces this one.
func (s *Settings) FromEditor(fetch func(context.Context) ([]byte, error)) {
	if s.app.session.Untrusted {
		return
	}
	ctx, cancel := context.WithCancel(s.app.ctx)
	change := &settingsChange{cancel, make(chan struct{})}
	s.mu.Lock()
	before := s.latest
	s.latest = change
	s.mu.Unlock()
	go func() {
		defer close(change.done)
		defer cancel()
		if before != nil {
			before.cancel()
			<-before.done
		}
		section, err := firstAnswer(ctx, fetch)
		if err == nil {
			s.adoptSection(section)
		} else if ctx.Err() == nil {
			s.app.Log.Warn("the editor did not send its settings", zap.Error(err))
		}
		s.reportProblem()
		s.app.presenter.StatusChanged()
	}()
}

func (s *Settings) adoptSection(section []byte) {
	warning := s.app.Config.SetEditor(section, s.askPlugins)
	if warning != "" {
		s.app.Host.Notify(host.Notice{Title: warning, Severity: extension.SeverityWarn})
	}
}

// firstAnswer calls fetch again while no call has returned, in case the editor
// dropped the request. Earlier calls stay open, in case it is only slow.
func firstAnswer(ctx context.Context, fetch func(context.Context) ([]byte, error)) ([]byte, error) {
	type answer struct {
		section []byte
		err     error
	}
	first := make(chan answer, 1)
	for pause := settingsRetry; ; pause *= 2 {
		go func() {
			section, err := fetch(ctx)
			select {
			case first <- answer{section, err}:
			default:
			}
		}()
		select {
		case got := <-first:
			return got.section, got.err
		case <-time.After(pause):
		}
	}
}

// wait returns once the latest change is in force.
func (s *Settings) wait(ctx context.Context) error {
	var limit <-chan time.Time
	for change := s.pending(); change != nil; change = s.pending() {
		if limit == nil {
			limit = time.After(settingsLimit)
		}
		select {
		case <-change.done:
		case <-limit:
			return errors.New("the editor's settings, which may exclude files, are not in force yet; try again")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// pending returns the latest change, or nil if it is done.
func (s *Settings) pending() *settingsChange {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == nil {
		return nil
	}
	select {
	case <-s.latest.done:
		return nil
	default:
		return s.latest
	}
}
