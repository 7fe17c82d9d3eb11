package mcp

import (
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

// Plugins is one generation of plugins.
type Plugins struct {
	Generation uint64
	List       []*plugin.Plugin
	// Agreed reports whether the user has agreed to a plugin's servers.
	Agreed func(name string) bool
}

// PluginsOf returns those of g.
func PluginsOf(g *host.Generation) Plugins {
	plugins := Plugins{Generation: g.Number(), Agreed: g.Agreed}
	for _, status := range g.Plugins() {
		plugins.List = append(plugins.List, status.Plugin)
	}
	return plugins
}
