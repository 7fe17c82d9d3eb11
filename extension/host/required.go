package host

import (
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/hook"
)

// requiredNames lists the plugins that the settings require now.
func (h *Host) requiredNames() []string {
	if h.opts.Required == nil {
		return nil
	}
	return h.opts.Required()
}

// required reports whether model requests are refused while s is down.
func (s *sidecar) required() bool {
	now := s.snapshot()
	return now.required || now.name != StateStatic && slices.Contains(s.gen.host.requiredNames(), s.name)
}

// requiredNotRunning reports the first required plugin that is not running.
func (g *Generation) requiredNotRunning() error {
	return g.firstRequired(func(now *state) bool { return now.run == nil })
}

// requiredDown reports the first required plugin that is missing or down, and not starting.
func (g *Generation) requiredDown() error {
	return g.firstRequired(func(now *state) bool { return now.run == nil && !now.launching })
}

func (g *Generation) firstRequired(down func(*state) bool) error {
	if err := g.Missing(); err != nil {
		return err
	}
	for _, s := range g.sidecars {
		if now := s.snapshot(); down(now) && s.required() {
			return s.down(now.err)
		}
	}
	return nil
}

// Missing reports the first plugin that the settings require, and that can't start.
func (g *Generation) Missing() error {
	for _, name := range g.host.requiredNames() {
		var found *plugin.Plugin
		if s := g.find(name); s != nil {
			found = s.plugin
		}
		if err := CheckRequired(name, found); err != nil {
			return err
		}
	}
	return nil
}

// RequiredHooksRun fails if the settings require a plugin whose hooks the user has yet to
// agree to. A chat also fails if such a plugin's hook for prompts is off. Its other
// hooks don't count, since an untrusted workspace has no tools.
// It is no part of [Generation.Ready], since a turn must get as far as asking.
func (g *Generation) RequiredHooksRun(purpose string) error {
	leavesPromptsUnchecked := func(h hook.Status) bool { return h.Off && h.Event == plugin.EventUserPromptSubmit && !h.Async }
	for _, name := range g.host.requiredNames() {
		switch s := g.find(name); {
		case s == nil || s.hooks == nil:
		case purpose == extension.PurposeChat && slices.ContainsFunc(s.hooks.set.Statuses(), leavesPromptsUnchecked):
			return fmt.Errorf("required plugin %s can't check prompts in an untrusted workspace, so the chat is off; trust the workspace first", name)
		case !g.Agreed(name):
			return fmt.Errorf("the hooks of required plugin %s don't run, so no model is called; agree to them with: reasonix-ls plugin allow %[1]s", name)
		}
	}
	return nil
}

// CheckRequired fails if a plugin that the settings require can't start. p is nil if none has that name.
func CheckRequired(name string, p *plugin.Plugin) error {
	var state string
	switch {
	case p == nil:
		state = "is not installed"
	case p.Disabled:
		state = "is disabled"
	case p.RuntimeIgnored:
		state = "has a runtime that is ignored (reasonix-ls plugin show says why)"
	case p.Contributes.HooksIgnored:
		state = "has a hook that is ignored (reasonix-ls plugin show says why)"
	default:
		return nil
	}
	return fmt.Errorf("required plugin %s %s, so no model is called; plugins.require names it, in .reasonix-ls.toml, the editor's settings or config.toml", display.Line(name, 80), state)
}
