package host

import (
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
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

// Missing reports the first plugin that the settings require, and that is not installed or is disabled.
func (g *Generation) Missing() error {
	for _, name := range g.host.requiredNames() {
		if s := g.find(name); s == nil || s.plugin.Disabled {
			return NotEnabled(name, s != nil)
		}
	}
	return nil
}

// RequiredHooksRun fails if the settings require a plugin whose hooks the user has yet to
// agree to. It is no part of [Generation.Ready], since a turn must get as far as asking.
func (g *Generation) RequiredHooksRun() error {
	for _, name := range g.host.requiredNames() {
		if s := g.find(name); s != nil && s.hooks != nil && !g.Agreed(name) {
			return fmt.Errorf("the hooks of required plugin %s don't run, so no model is called; agree to them with: reasonix-ls plugin allow %[1]s", name)
		}
	}
	return nil
}

// NotEnabled is the error for a plugin that the settings require, and that can't start.
func NotEnabled(name string, installed bool) error {
	state := "is not installed"
	if installed {
		state = "is disabled"
	}
	return fmt.Errorf("required plugin %s %s, so no model is called; plugins.require names it, in .reasonix-ls.toml, the editor's settings or config.toml", display.Line(name, 80), state)
}
