package complete

import (
	"errors"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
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
	throttled int
	pausedFor *config.Config // a change of settings ends the pause
	until     time.Time      // zero for a pause that only the user ends
	told      bool           // of a pause, since the last success
}

func (h *health) paused(cfg *config.Config) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pausedFor == cfg && (h.until.IsZero() || time.Now().Before(h.until))
}

// Status is the state of completion.
type Status struct {
	Trigger string `json:"trigger"`
	Paused  bool   `json:"paused,omitzero"`
	Problem string `json:"problem,omitzero"` // why the last request got no suggestion
}

// Status returns the state now.
func (e *Engine) Status() Status {
	cfg, _ := e.Config.Current()
	paused := e.health.paused(cfg)
	e.health.mu.Lock()
	defer e.health.mu.Unlock()
	return Status{cfg.Completion.Trigger, paused, e.health.problem}
}

// Resume ends a pause.
func (e *Engine) Resume() {
	h := &e.health
	h.mu.Lock()
	defer h.mu.Unlock()
	h.pausedFor, h.throttled, h.told, h.problem = nil, 0, false, ""
}

func (e *Engine) succeeded() {
	troubled := e.Status().Problem != ""
	if e.Resume(); troubled {
		e.Host.Changed()
	}
}

func (e *Engine) failed(err error, invoked bool) {
	h, problem := &e.health, redact.Known(err.Error())
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.problem != problem {
		h.problem = problem
		e.Host.Changed()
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
			e.Host.Tell(host.Notice{Title: "No completion: " + problem, Severity: extension.SeverityWarn})
		}
		return
	}
	if h.until = (time.Time{}); !lasting {
		h.until = time.Now().Add(throttlePause)
	}
	h.pausedFor, _ = e.Config.Current()
	e.Host.Changed()
	if !h.told {
		h.told = true
		e.Host.Tell(host.Notice{Title: "Completion is paused: " + problem, Body: "the completion command resumes it", Severity: extension.SeverityWarn})
	}
}
