package app

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/consent"
)

// PluginConsent is the question for a plugin whose hooks and MCP servers were not agreed to at its install.
func PluginConsent(p *plugin.Plugin) consent.Request {
	return consent.Request{Subject: "plugin:" + p.Name, Terms: p.Terms(), Title: "Let the plugin " + p.Name + " run its " + p.ProgramKinds() + "?",
		Message: installed.ProgramFields(p.Programs()) + "\n" + installed.ProgramsTrust(p)}
}

func (all *Plugins) agreed(p *plugin.Plugin) bool {
	return p.Terms() == "" || all.app.Consents.Given(PluginConsent(p))
}

// askAgreement puts that question for each such plugin, at the start of a chat turn.
func (all *Plugins) askAgreement(ctx context.Context, g *host.Generation) {
	var requests []consent.Request
	for _, status := range g.Plugins() {
		if p := status.Plugin; !p.Disabled && !g.Agreed(p.Name) {
			requests = append(requests, PluginConsent(p))
		}
	}
	if len(requests) > 0 {
		all.app.Consents.AtTurn(ctx, requests...)
		all.app.presenter.StatusChanged()
	}
}
