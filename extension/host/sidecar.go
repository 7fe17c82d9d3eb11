package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// The restart policy.
const (
	firstBackoff = 250 * time.Millisecond // doubles with each crash in the window
	crashWindow  = 3 * time.Minute
	crashLimit   = 5
)

// Values of [PluginStatus.State].
const (
	StateStarting   = "starting"
	StateRunning    = "running"
	StateRestarting = "restarting"
	StateFailed     = "failed"
	StateDisabled   = "disabled"
	StateStatic     = "static" // the plugin has no runtime
)

// PluginStatus is a plugin's state at one moment.
type PluginStatus struct {
	Plugin   *plugin.Plugin
	State    string
	Required bool
	PID      int
	Err      error // why it last went down, while it is not running
	Points   []string
	Slots    []string
	Actions  []extension.UIActionDecl
	Models   []extension.ProviderDescriptor
	Tools    []extension.ToolSpec
	Hooks    []hook.Status
}

// sidecar supervises the process of one plugin.
type sidecar struct {
	gen         *Generation
	plugin      *plugin.Plugin
	name        string
	log         *zap.Logger
	state       atomic.Pointer[state]
	warned      sync.Map // kinds of fault that have been reported
	board       board
	undelivered undelivered
	hooks       *hookLink // nil if the plugin has none

	ctx    context.Context // its cause is a stopReason
	cancel context.CancelCauseFunc
	done   chan struct{}
}

// state is immutable; [sidecar.update] replaces it.
type state struct {
	name      string // one of the State constants
	required  bool   // by the manifest, or as a claimant of a slot; see [sidecar.required]
	launching bool   // a handshake is under way
	launched  time.Time
	run       *run  // nil unless running
	offer     offer // of the last handshake, or of the manifest before any
	err       error
}

type stopReason string

func (r stopReason) Error() string { return "it was stopped (" + string(r) + ")" }

func newSidecar(g *Generation, p *plugin.Plugin) *sidecar {
	s := &sidecar{gen: g, plugin: p, name: p.Name, board: newBoard(), done: make(chan struct{})}
	s.log = g.host.opts.Log.With(zap.String("plugin", p.Name))
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	switch {
	case p.Disabled:
		s.state.Store(&state{name: StateDisabled})
	case p.Err != nil:
		s.state.Store(&state{name: StateFailed, required: p.Required, err: p.Err})
	case p.Runtime == nil:
		s.state.Store(&state{name: StateStatic})
	default:
		o := manifestOffer(p.Runtime)
		s.state.Store(&state{name: StateStarting, required: p.Required || len(o.slots) > 0,
			launching: true, launched: time.Now(), offer: o})
	}
	return s
}

func (s *sidecar) snapshot() *state { return s.state.Load() }

func (s *sidecar) priority() int {
	if s.plugin.Runtime == nil {
		return 0
	}
	return s.plugin.Runtime.Priority
}

func (s *sidecar) update(change func(*state)) {
	s.gen.mu.Lock()
	next := *s.snapshot()
	change(&next)
	s.state.Store(&next)
	s.gen.route()
	s.gen.mu.Unlock()
	s.gen.host.ui.changed()
}

func (s *sidecar) status() PluginStatus {
	now := s.snapshot()
	status := PluginStatus{Plugin: s.plugin, State: now.name, Required: s.required(), Err: now.err,
		Points: now.offer.points, Slots: now.offer.slots, Tools: now.offer.tools}
	if now.run != nil {
		status.PID, status.Actions, status.Models = now.run.link.PID(), now.offer.actions, now.offer.models
	}
	if s.hooks != nil {
		status.Hooks = s.hooks.set.Statuses()
	}
	return status
}

func (s *sidecar) start() {
	for _, warning := range s.plugin.Warnings {
		s.log.Warn(warning)
	}
	now := s.snapshot()
	if now.launching {
		// Claims are settled before any launch, so that chain order decides.
		err := s.gen.claim(s, now.offer.slots)
		if err == nil {
			go s.supervise()
			return
		}
		s.fail(err)
	} else if now.err != nil {
		s.fail(now.err)
	}
	close(s.done)
}

func (s *sidecar) stop(reason string) {
	s.cancel(stopReason(reason))
	<-s.done
}

// supervise runs the process again and again, until the sidecar is stopped, is
// refused, or crashes too often.
func (s *sidecar) supervise() {
	defer close(s.done)
	var crashes []time.Time
	for {
		served, err := s.runOnce()
		if s.ctx.Err() != nil {
			s.update(func(n *state) { n.name, n.run, n.launching, n.err = StateFailed, nil, false, context.Cause(s.ctx) })
			return
		}
		if _, refused := errors.AsType[refusal](err); refused {
			s.fail(err)
			return
		}
		crashes = slices.DeleteFunc(append(crashes, time.Now()), func(t time.Time) bool { return time.Since(t) > crashWindow })
		if len(crashes) >= crashLimit {
			s.fail(fmt.Errorf("it crashed %d times in %g minutes and stays down until a reload; last, %w",
				crashLimit, crashWindow.Minutes(), err))
			return
		}
		s.update(func(n *state) { n.name, n.run, n.launching, n.err = StateRestarting, nil, false, err })
		if served || len(crashes) == 1 { // A process that never comes up is reported first and last.
			s.reportDown(extension.SeverityWarn, "Plugin %s crashed and is restarting: %v", s.name, err)
		}
		select {
		case <-time.After(firstBackoff << (len(crashes) - 1)):
			s.update(func(n *state) { n.launching, n.launched = true, time.Now() })
		case <-s.ctx.Done():
			return
		}
	}
}

// runOnce returns when the process has ended, with the cause.
func (s *sidecar) runOnce() (served bool, err error) {
	if s.ctx.Err() != nil {
		return false, s.ctx.Err()
	}
	r, err := launch(s)
	if err != nil {
		return false, refusal{err}
	}
	defer s.gen.host.ui.withdraw(s)
	o, err := r.handshake()
	if err != nil {
		r.end(err)
		cause := r.wait()
		if _, refused := errors.AsType[refusal](err); refused && !errors.Is(cause, err) {
			cause = fmt.Errorf("%w; then %w", err, cause) // It answered and left at once.
		}
		return false, cause
	}
	s.update(func(n *state) {
		n.name, n.run, n.offer, n.launching, n.err = StateRunning, r, o, false, nil
		n.required = n.required || len(o.slots) > 0
	})
	s.log.Info("sidecar is running", zap.Int("pid", r.link.PID()), zap.Strings("points", o.points))
	s.sendUndelivered()
	s.gen.host.files.replay()
	if len(o.models) > 0 {
		r.tasks.Go(r.fetchCatalog)
	}
	select {
	case <-r.ctx.Done():
	case <-s.ctx.Done():
		reason, _ := errors.AsType[stopReason](context.Cause(s.ctx))
		r.shutdown(string(reason))
	}
	return true, r.wait()
}

func (s *sidecar) fail(err error) {
	s.update(func(n *state) { n.name, n.run, n.launching, n.err = StateFailed, nil, false, err })
	effect := ""
	if s.required() {
		effect = ", so model requests are refused"
	}
	s.reportDown(extension.SeverityError, "Plugin %s failed%s: %v", s.name, effect, err)
}

// reportDown reports that s is down, unless the plugin still has a process in the
// current generation. A reload that fails for it gives the one message then.
func (s *sidecar) reportDown(severity, format string, args ...any) {
	if current := s.gen.host.Current().find(s.name); current == nil || current == s || current.snapshot().run == nil {
		s.report(severity, format, args...)
	}
}

// down is the error for work that needs s while it is not running.
func (s *sidecar) down(cause error) error {
	kind := "plugin"
	if s.required() {
		kind = "required plugin"
	}
	if cause == nil {
		return fmt.Errorf("%s %s is not running (%s)", kind, s.name, s.snapshot().name)
	}
	return fmt.Errorf("%s %s is down: %w", kind, s.name, cause)
}

// report shows the user a fault. No sidecar can hide it.
func (s *sidecar) report(severity, format string, args ...any) {
	text := redact.Text(fmt.Sprintf(format, args...))
	s.log.Warn("plugin fault", zap.String("detail", text))
	s.gen.host.showNotice(Notice{Title: text, Severity: severity})
}

// warnOnce reports the first fault of each kind, and logs the rest at debug level.
func (s *sidecar) warnOnce(kind, format string, args ...any) {
	text := "Plugin " + s.name + " " + fmt.Sprintf(format, args...)
	_, seen := s.warned.LoadOrStore(kind, true)
	if !seen {
		s.report(extension.SeverityWarn, "%s", text)
	} else if entry := s.log.Check(zap.DebugLevel, "plugin fault"); entry != nil {
		entry.Write(zap.String("detail", redact.Text(text)))
	}
}
