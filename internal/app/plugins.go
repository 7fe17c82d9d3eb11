package app

import (
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// findPlugins reads the plugins given on the command line.
func (a *App) findPlugins() []*plugin.Plugin {
	var plugins []*plugin.Plugin
	for _, dir := range a.PluginDirs {
		p := plugin.Load(dir)
		p.Required = p.Required || p.Err != nil
		switch i := slices.IndexFunc(plugins, func(other *plugin.Plugin) bool { return other.Name == p.Name }); {
		case i < 0:
			plugins = append(plugins, p)
		case plugins[i].Root != p.Root:
			plugins[i] = &plugin.Plugin{Name: p.Name, Root: p.Root, Required: p.Required || plugins[i].Required,
				Err: fmt.Errorf("%s and %s have the same name; give --plugin only one of them", plugins[i].Root, p.Root)}
		}
	}
	return plugins
}
