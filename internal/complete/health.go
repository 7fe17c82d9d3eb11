package complete

import (
	"errors"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	throttleLimit = 3 // answers of 429 in a row
	throttlePause = 2 * time.Minute
)

// health is how the latest completions went.
type health struct {
	mu        sync.Mutex
	problem   string
	failure   inference.Failure // of problem
	throttled int
	pausedFor *config.Config // a change of settings ends the pause
	until     time.Time      // zero for a pause that only the user ends
	announced bool           // a pause was shown, since the last success
}

func (h *health) paused(cfg *config.Config) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pausedFor == cfg && (h.until.IsZero() || time.Now().Before(h.until))
}

// Status returns the state now.
func (e *Engine) Status() ui.Completion {
	cfg, _ := e.Config.Current()
	paused := e.health.paused(cfg)
	e.health.mu.Lock()
	defer e.health.mu.Unlock()
	return ui.Completion{Trigger: cfg.Completion.Trigger, Paused: paused, Problem: e.health.problem,
		Cause: string(e.health.failure.Cause), Provider: e.health.failure.Provider}
}

// Resume ends a pause.
func (e *Engine) Resume() {
	h := &e.health
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pausedFor, h.throttled, h.announced, h.problem, h.failure = nil, 0, false, "", inference.Failure{}
}

func (e *Engine) succeeded() {
	troubled := e.Status().Problem != ""
	e.Resume()
	if troubled {
		e.Presenter.StatusChanged()
	}
}

func (e *Engine) failed(err error, invoked bool) {
	h, problem := &e.health, redact.Known(err.Error())
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problem != problem {
		h.problem, h.failure = problem, inference.Classify(err)
		e.Presenter.StatusChanged()
	}
	cause := providers.CauseOf(err)
	h.throttled++
	if cause != providers.CauseRateLimit {
		h.throttled = 0
	}
	_, answered := errors.AsType[*providers.Error](err)
	lasting := answered && (cause == providers.CauseBilling || cause == providers.CauseKeyRefused || cause == providers.CauseNoKey)
	if !lasting && h.throttled < throttleLimit && !errors.Is(err, inference.ErrBudget) {
		if invoked {
			e.Presenter.Notify(ui.Warning("No completion: " + problem))
		}
		return
	}
	h.until = time.Time{}
	if !lasting {
		h.until = time.Now().Add(throttlePause)
	}
	h.pausedFor, _ = e.Config.Current()
	e.Presenter.StatusChanged()
	if !h.announced {
		h.announced = true
		e.Presenter.Notify(ui.Warning("Completion is paused: " + problem + ". To resume it, turn it on again or change the config."))
	}
}
