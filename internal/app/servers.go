package app

import (
	"context"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

func (a *App) newServers() *mcp.Service {
	return &mcp.Service{Version: a.Version, Log: a.Log, Paths: a.Paths, Config: a.Config, Consents: a.Consents, Untrusted: a.session.Untrusted,
		Changed: a.presenter.StatusChanged, Warn: func(text string) { a.presenter.Notify(ui.Warning(text)) }}
}

// pruneServers stops the MCP servers whose entry, consent or folder has gone.
func (a *App) pruneServers() {
	if a.Servers.Any() {
		a.Servers.Prune(a.Workspace.Roots(), mcp.PluginsOf(a.Host.Current()))
	}
}

// serversAlone is for a terminal command that starts no sidecar and has no turn.
func (s Setup) serversAlone() (*mcp.Service, mcp.Plugins) {
	consents := &consent.Service{Paths: s.Paths}
	found, _ := s.findPlugins() // The plugins' own check has the warnings.
	agreed := func(name string) bool {
		return slices.ContainsFunc(found, func(p *plugin.Plugin) bool { return p.Name == name && (p.Agreed || consents.Given(PluginConsent(p))) })
	}
	return &mcp.Service{Version: s.Version, Log: s.Log, Paths: s.Paths, Config: config.Open(s.Paths), Consents: consents,
		Changed: func() {}, Warn: func(string) {}}, mcp.Plugins{List: found, Agreed: agreed}
}

// CheckServers starts the MCP servers of a folder that may run, and stops them again.
func (s Setup) CheckServers(ctx context.Context, root string, online bool) []mcp.Checked {
	servers, plugins := s.serversAlone()
	defer servers.Close()
	return servers.Check(ctx, root, plugins, online)
}

// OpenConsents lists the consent questions that a chat turn in a folder would ask.
func (s Setup) OpenConsents(root string) (requests []consent.Request) {
	servers, plugins := s.serversAlone()
	for _, p := range plugins.List {
		if !p.Disabled && p.Terms() != "" && !plugins.Agreed(p.Name) {
			requests = append(requests, PluginConsent(p))
		}
	}
	return slices.DeleteFunc(append(requests, servers.Questions(root, plugins)...), func(r consent.Request) bool {
		_, answered := r.Stored(s.Paths)
		return answered
	})
}
