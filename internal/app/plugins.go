package app

import (
	"fmt"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
)

func (s Setup) installed() installed.Store {
	return installed.Store{DataDir: s.Paths.DataDir, ReasonixHome: s.Paths.ReasonixHome}
}

// findPlugins reads the plugins given on the command line, and the installed
// ones of other names.
func (s Setup) findPlugins() (plugins []*plugin.Plugin, warnings []string) {
	index := func(name string) int {
		return slices.IndexFunc(plugins, func(p *plugin.Plugin) bool { return p.Name == name })
	}
	for _, dir := range s.PluginDirs {
		p := plugin.Load(dir)
		p.Required, p.Agreed, p.InPlace = p.Required || p.Err != nil, true, true
		switch i := index(p.Name); {
		case i < 0:
			plugins = append(plugins, p)
		case plugins[i].Root != p.Root:
			plugins[i] = &plugin.Plugin{Name: p.Name, Root: p.Root, Required: p.Required || plugins[i].Required,
				Err: fmt.Errorf("%s and %s have the same name; give --plugin only one of them", plugins[i].Root, p.Root)}
		}
	}
	others, warnings := s.installed().Plugins()
	for _, p := range others {
		if index(p.Name) < 0 {
			plugins = append(plugins, p)
		}
	}
	return plugins, append(warnings, checkRequirements(plugins)...)
}

// required lists the plugins that the settings require.
func (all *Plugins) required() []string {
	cfg, _ := all.app.Config.Current()
	return cfg.Plugins.Require
}

// checkRequirements notes on each plugin what it needs and nobody provides.
func checkRequirements(plugins []*plugin.Plugin) (warnings []string) {
	var offers []extension.Provision
	for _, p := range plugins {
		if !p.Disabled {
			offers = append(offers, p.Provides...)
		}
	}
	for _, p := range plugins {
		for _, need := range p.Requires {
			meets := func(offer extension.Provision) bool { return plugin.Satisfies(offer, need) }
			if !p.Disabled && !need.Optional && !plugin.IsService(need) && !slices.ContainsFunc(offers, meets) {
				warning := fmt.Sprintf("requires the %s %s/%s, which no enabled plugin provides in a version that fits",
					need.Kind, need.Namespace, need.ID)
				p.Warnings, warnings = append(p.Warnings, warning), append(warnings, "Plugin "+p.Name+" "+warning)
			}
		}
	}
	return warnings
}
