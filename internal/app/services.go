package app

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/services"
)

func (a *App) newServices() *services.Services {
	return services.New(services.Options{Workspace: a.Workspace, Models: a.Models, Reviews: a.Reviews, Consents: a.Consents,
		Presenter: a.presenter, WhenReady: a.whenReady, Background: a.inBackground, Protected: a.Agent.Protected,
		HasEditor: a.session.Editor != nil, Untrusted: a.session.Untrusted})
}

// servicesAfter holds a sidecar's first call until started is closed: the sidecars are launched before the rest exists.
func servicesAfter(a *App, started <-chan struct{}) func(context.Context, *plugin.Plugin) host.Service {
	return func(alive context.Context, p *plugin.Plugin) host.Service {
		<-started
		return a.Services.For(alive, p)
	}
}
