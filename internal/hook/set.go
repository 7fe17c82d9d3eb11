package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Limits on running hooks, and on what they say.
const (
	maxAtOnce  = 16       // of one plugin's hooks at one event
	maxContext = 32 << 10 // of one hook's text for the model
	maxReason  = 3 << 10
	maxQuoted  = 300 // of stderr, in an error or a line of the log
	logLines   = 5
)

// Listener is told what the user should know of a plugin's hooks.
type Listener interface {
	// Failed is called when a hook fails, unless it failed in the same way last time.
	Failed(text string)
	Said(message string)
	// Changed is called when a [Status] has changed.
	Changed()
}

// Status is a hook, with how its latest run went.
type Status struct {
	plugin.Hook
	Off   bool // it does not run in this workspace
	Error string
	Log   []string // the last lines of its stderr
}

// Set is the hooks of one plugin.
type Set struct {
	machine  *Machine
	plugin   *plugin.Plugin
	log      *zap.Logger
	listener Listener

	mu       sync.Mutex
	statuses []Status // in the order of the plugin's hooks
}

// NewSet starts nothing.
func (m *Machine) NewSet(p *plugin.Plugin, log *zap.Logger, listener Listener) *Set {
	s := &Set{machine: m, plugin: p, log: log, listener: listener}
	for _, h := range p.Contributes.Hooks {
		s.statuses = append(s.statuses, Status{Hook: h, Off: s.isOff(h)})
	}
	return s
}

// isOff reports whether h might run the code of an untrusted workspace: by starting there, or by naming it.
func (s *Set) isOff(h plugin.Hook) bool {
	if !s.machine.Untrusted {
		return false
	}
	entry := strings.Join(slices.AppendSeq([]string{h.Dir, h.Line()}, maps.Values(h.Env)), " ")
	return h.Dir == "" || strings.Contains(entry, "CLAUDE_PROJECT_DIR") || strings.Contains(entry, "REASONIX_WORKSPACE_ROOT")
}

// Statuses lists the hooks.
func (s *Set) Statuses() []Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.statuses)
}

// Wants reports whether any of the hooks would run at e.
func (s *Set) Wants(e *Event) bool { return len(s.wanted(e)) > 0 }

// wanted returns the indexes of the hooks that run at e.
func (s *Set) wanted(e *Event) (indexes []int) {
	if !slices.Contains(e.Plugins, s.plugin.Name) {
		return nil
	}
	for i, h := range s.plugin.Contributes.Hooks {
		if e.wants(s.plugin, h) && !s.isOff(h) && s.machine.meetsCondition(h, e) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Run runs the hooks of e, and adds their answers to it. Reasonix's run one by
// one until one refuses, and Claude Code's then run side by side.
func (s *Set) Run(ctx context.Context, e *Event) *Refusal {
	var together []int
	for _, i := range s.wanted(e) {
		switch h := s.plugin.Contributes.Hooks[i]; {
		case h.Async && !e.Unawaited:
			s.startUnawaited(i, *e)
		case h.Format == plugin.HookClaude:
			together = append(together, i)
		default:
			refusal := s.take(e, s.runOne(ctx, i, e))
			if refusal != nil {
				return refusal
			}
		}
	}
	answers := make([]answer, len(together))
	var all sync.WaitGroup
	places := make(chan struct{}, maxAtOnce)
	for at, i := range together {
		places <- struct{}{}
		all.Go(func() {
			answers[at] = s.runOne(ctx, i, e)
			<-places
		})
	}
	all.Wait()
	var first *Refusal
	for _, a := range answers {
		refusal := s.take(e, a)
		if refusal != nil && (first == nil || refusal.EndsTurn && !first.EndsTurn) {
			first = refusal
		}
	}
	return first
}

func (s *Set) startUnawaited(i int, e Event) {
	if err := s.machine.Go(func(ctx context.Context) { s.runOne(ctx, i, &e) }); err != nil {
		s.record(i, answer{err: err}, "")
	}
}

func (s *Set) runOne(ctx context.Context, i int, e *Event) answer {
	if ctx.Err() != nil {
		return answer{}
	}
	h, began := s.plugin.Contributes.Hooks[i], time.Now()
	end := s.machine.launch(s.plugin, h, e.Root).run(ctx, e)
	if ctx.Err() != nil {
		return answer{}
	}
	s.log.Debug("hook", zap.String("event", h.Event), zap.Duration("time", time.Since(began)), zap.Error(end.err))
	a := e.read(h, end)
	if a.permission == Allow && !s.machine.mayAllow(h, e) {
		a.permission = ""
	}
	if len(a.context) > maxContext {
		a.context = redact.Head(a.context, maxContext) + "\n[the rest was cut]"
		a.err = errors.Join(a.err, fmt.Errorf("printed more for the model than the limit of %d KiB, so the rest was cut", maxContext>>10))
	}
	s.record(i, a, end.stderr)
	return a
}

// take adds an answer to e, and returns its refusal.
func (s *Set) take(e *Event, a answer) *Refusal {
	if a.message != "" {
		s.listener.Said(display.Clip(redact.Text(a.message), maxReason))
	}
	if a.context != "" {
		e.Context = append(e.Context, a.context)
	}
	if a.goOn {
		e.GoOn = s.plugin.Name
	}
	if e.Permission != Ask {
		e.Permission = cmp.Or(a.permission, e.Permission)
	}
	e.Reasoning = cmp.Or(a.reasoning, e.Reasoning)
	if a.updated != nil {
		updated, err := ourArguments(e.Call, e.Root, a.updated)
		if err != nil {
			return &Refusal{Reason: "its hook's updatedInput can't be used: " + err.Error()}
		}
		e.Call.Arguments = updated
	}
	if a.refusal != nil {
		a.refusal.Reason = redact.Head(a.refusal.Reason, maxReason)
	}
	return a.refusal
}

// record keeps how a run went, logs it, and tells the user of a new failure.
func (s *Set) record(i int, a answer, stderr string) {
	next := Status{Hook: s.plugin.Contributes.Hooks[i], Log: lastLines(stderr)}
	for _, line := range next.Log {
		s.log.Info("hook stderr", zap.String("event", next.Event), zap.String("line", line))
	}
	if a.err != nil {
		next.Error = display.Clip(redact.Text(a.err.Error()), display.MaxMessage/2)
		s.log.Warn("hook failed", zap.String("event", next.Event), zap.String("detail", next.Error))
	}
	s.mu.Lock()
	last := s.statuses[i]
	s.statuses[i] = next
	s.mu.Unlock()
	if next.Error != last.Error && next.Error != "" && a.refusal == nil { // A refusal is shown where it acts.
		s.listener.Failed(fmt.Sprintf("its %s hook %q %s", next.Event, display.Clip(next.Line(), 80), next.Error))
	}
	if next.Error != last.Error || !slices.Equal(next.Log, last.Log) {
		s.listener.Changed()
	}
}

func lastLines(stderr string) (lines []string) {
	for line := range strings.Lines(redact.Text(redact.Tail(stderr, redact.MaxSecretBytes))) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, display.Clip(line, maxQuoted))
		}
	}
	return lines[max(0, len(lines)-logLines):]
}
