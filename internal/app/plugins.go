package app

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// findPlugins reads the plugins given on the command line.
func (a *App) findPlugins() []*plugin.Plugin {
	var plugins []*plugin.Plugin
	for _, dir := range a.PluginDirs {
		p := plugin.Load(dir)
		p.Required = p.Required || p.Err != nil
		if !slices.ContainsFunc(plugins, func(other *plugin.Plugin) bool { return other.Root == p.Root }) {
			plugins = append(plugins, p)
		}
	}
	return plugins
}
