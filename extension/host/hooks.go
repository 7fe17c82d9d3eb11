package host

import (
	"context"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// Halted is the error for a hook that ends the whole turn.
type Halted struct{ *Blocked }

func (h Halted) Unwrap() error { return h.Blocked }

// ByHook reports whether a command hook blocked, and no sidecar.
func (b *Blocked) ByHook() bool { return plugin.IsHookEvent(b.Point) }

// hookLink is one plugin's command hooks, as a link in the chains of their events.
type hookLink struct {
	owner *sidecar
	set   *hook.Set
}

var _ interceptor = (*hookLink)(nil)

// linkHooks gives each plugin with hooks its link.
func (g *Generation) linkHooks() {
	for _, s := range g.sidecars {
		if p := s.plugin; len(p.Contributes.Hooks) > 0 && !p.Disabled && g.host.opts.Hooks != nil {
			s.hooks = &hookLink{owner: s}
			s.hooks.set = g.host.opts.Hooks.NewSet(p, s.log, s.hooks)
		}
	}
}

// join adds l to the chain of each event at which it has a hook.
func (l *hookLink) join(chains map[string][]interceptor) {
	for _, h := range l.owner.plugin.Contributes.Hooks {
		if !slices.Contains(chains[h.Event], interceptor(l)) {
			chains[h.Event] = append(chains[h.Event], l)
		}
	}
}

func (l *hookLink) pluginName() string       { return l.owner.name }
func (l *hookLink) available() (bool, error) { return true, nil }
func (l *hookLink) event(string, *payload)   {}

// failed gets only faults of the host: the set deals with those of a hook.
func (l *hookLink) failed(_ string, err error) error { return err }

// intercept ignores the point's time limit, since each hook has its own.
func (l *hookLink) intercept(ctx context.Context, point string, p *payload, _ time.Duration) (ruling, error) {
	var e hook.Event
	if err := jsonx.Unmarshal(p.data, &e); err != nil {
		return ruling{}, err
	}
	switch refusal := l.set.Run(ctx, &e); {
	case ctx.Err() != nil:
		return ruling{}, ctx.Err()
	case refusal != nil && refusal.EndsTurn:
		return ruling{}, Halted{&Blocked{Plugin: l.owner.name, Point: point, Reason: refusal.Reason}}
	case refusal != nil:
		return ruling{decision: extension.InterceptDecisionConsume, reason: refusal.Reason}, nil
	}
	replacement, err := jsonx.Marshal(e)
	return ruling{decision: extension.InterceptDecisionModify, replacement: replacement, decode: jsonx.Unmarshal}, err
}

// Failed implements [hook.Listener].
func (l *hookLink) Failed(text string) {
	l.owner.gen.host.showNotice(Notice{Title: "Plugin " + l.owner.name + ": " + text, Severity: extension.SeverityWarn})
}

// Said implements [hook.Listener].
func (l *hookLink) Said(message string) {
	l.owner.gen.host.showNotice(Notice{Plugin: l.owner.name, Title: message, Severity: extension.SeverityWarn})
}

// Changed implements [hook.Listener].
func (l *hookLink) Changed() { l.owner.gen.host.ui.changed() }

// Agreed reports whether the user has agreed to a plugin's hooks and MCP servers.
func (g *Generation) Agreed(name string) bool {
	s := g.find(name)
	return s != nil && (s.plugin.Agreed || g.host.opts.Agreed != nil && g.host.opts.Agreed(s.plugin))
}

// Hooked names the plugins whose hooks may run.
func (g *Generation) Hooked() (names []string) {
	for _, s := range g.sidecars {
		if s.hooks != nil && g.Agreed(s.name) {
			names = append(names, s.name)
		}
	}
	return names
}

// HasHooks reports whether any hook would run at e.
func (g *Generation) HasHooks(e *hook.Event) bool {
	return slices.ContainsFunc(g.sidecars, func(s *sidecar) bool { return s.hooks != nil && s.hooks.set.Wants(e) })
}

// RunHooks passes e down the chain of its event, and leaves the hooks' answers in
// it. It fails with a [*Blocked] if one refuses, which may be a [Halted].
func (g *Generation) RunHooks(ctx context.Context, e *hook.Event) error {
	point := Point[hook.Event]{name: e.Name, flags: byChain}
	_, err := point.Fire(ctx, g, e)
	return err
}

// StartHooks runs the hooks of e in the background, and ignores their answers.
func (g *Generation) StartHooks(e hook.Event) {
	if !g.HasHooks(&e) {
		return
	}
	e.Unawaited = true
	if err := g.host.opts.Hooks.Go(func(ctx context.Context) { _ = g.RunHooks(ctx, &e) }); err != nil {
		g.host.opts.Log.Warn("a hook at " + e.Name + " " + err.Error())
	}
}
