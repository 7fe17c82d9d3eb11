package app

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Status returns the state of the server now.
func (a *App) Status() ui.Status {
	g := a.Host.Current()
	cfg, _ := a.Config.Current()
	status := ui.Status{Version: a.Version, Models: a.Models.Refs(g), Model: cfg.DefaultModel, Usage: usageView(a.Models.Usage()),
		Completion: a.Completions.Status(), Surfaces: a.Surfaces.List(), Jobs: a.Agent.Jobs.Running(), Config: a.Paths.File, Problem: a.Config.Problem()}
	status.NextEdit = ui.NextEdit{Trigger: cfg.NextEdit.Trigger, Repeat: cfg.NextEdit.Repeat}
	for _, spec := range cfg.Providers {
		status.Providers = append(status.Providers, ui.Provider{Name: spec.Name, Address: spec.Address()})
	}
	if err := a.Models.Unusable(); err != nil {
		failure := inference.Classify(err)
		status.Unusable, status.Cause, status.Provider = err.Error(), string(failure.Cause), failure.Provider
	}
	if err := g.Missing(); err != nil {
		status.Problem = strings.TrimPrefix(status.Problem+"; "+err.Error(), "; ")
	}
	for _, p := range g.Plugins() {
		view := pluginView(p)
		view.Hooks = hookViews(g, p)
		status.Plugins = append(status.Plugins, view)
	}
	status.MCP = a.Servers.Status(a.Workspace.Roots(), mcp.PluginsOf(g))
	return status
}

func pluginView(p host.PluginStatus) ui.Plugin {
	view := ui.Plugin{Name: p.Plugin.Name, State: p.State, Version: p.Plugin.Version, Description: p.Plugin.Description,
		Required: p.Required, PID: p.PID, Warnings: p.Plugin.Warnings, Actions: p.Actions}
	if p.Plugin.Runtime != nil {
		view.Protocol = p.Plugin.Runtime.Protocol
	}
	if p.Err != nil {
		view.Error = redact.Text(p.Err.Error())
	}
	return view
}

func hookViews(g *host.Generation, p host.PluginStatus) (views []ui.Hook) {
	agreed := len(p.Hooks) > 0 && g.Agreed(p.Plugin.Name)
	for _, h := range p.Hooks {
		view := ui.Hook{Event: h.Event, Match: h.Match, Command: display.Clip(redact.Text(h.Line()), display.MaxMessage), State: "ready", Error: h.Error, Log: h.Log}
		switch {
		case h.Off:
			view.State, view.Error = "disabled", "it would run in a workspace that you have not trusted"
		case !agreed:
			view.State = "unapproved"
		case h.Error != "":
			view.State = "failed"
		}
		views = append(views, view)
	}
	return views
}

func usageView(u inference.Usage) ui.Usage {
	view := ui.Usage{Totals: ui.Totals(u.Totals), ByPurpose: map[string]ui.Totals{}, Today: ui.Totals(u.Today),
		TodayError: u.TodayError, Budget: ui.Budget(u.Budget)}
	for purpose, totals := range u.ByPurpose {
		view.ByPurpose[purpose] = ui.Totals(totals)
	}
	return view
}
