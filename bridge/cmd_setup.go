package bridge

import (
	"context"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/app"
)

func (c *commands) connect(args wire.ConnectArgs) (job[*wire.ConnectResult], error) {
	if args.KeepsKey && !args.Wait {
		return nil, client.InvalidParams("keepsKey needs wait, since the key comes back in the answer")
	}
	op, err := c.app.Connect(args.Provider, args.KeepsKey)
	if err != nil {
		return nil, err
	}
	if !args.Wait {
		return started(op, (*wire.ConnectResult)(nil)), nil
	}
	return func(ctx context.Context) (*wire.ConnectResult, error) {
		result, err := op.Wait(ctx)
		if result == nil || result.Forgotten != "" {
			return nil, err
		}
		return &wire.ConnectResult{Ref: result.Ref, Provider: result.Provider, Address: result.Address, Key: result.Key}, err
	}, nil
}

func (c *commands) plugin(args wire.PluginArgs) (job[*wire.PluginResult], error) {
	if args.Do == wire.PluginList {
		return func(context.Context) (*wire.PluginResult, error) { return c.installedPlugins(false) }, nil
	}
	if !slices.Contains([]wire.PluginAction{"", wire.PluginInstall, wire.PluginEnable, wire.PluginDisable, wire.PluginUpdate, wire.PluginRemove}, args.Do) {
		return nil, client.InvalidParams("do is list, install, enable, disable, update or remove")
	}
	op, err := c.app.Plugins.Change(app.PluginChange{Do: app.PluginAction(args.Do), Name: args.Name, Source: args.Source})
	if err != nil {
		return nil, err
	}
	if !args.Wait {
		return started(op, (*wire.PluginResult)(nil)), nil
	}
	return func(ctx context.Context) (*wire.PluginResult, error) {
		changed, err := op.Wait(ctx)
		if err != nil {
			return nil, err
		}
		return c.installedPlugins(!changed)
	}, nil
}

func (c *commands) installedPlugins(cancelled bool) (*wire.PluginResult, error) {
	plugins, err := c.app.Plugins.Installed()
	return &wire.PluginResult{Plugins: wire.InstalledPluginsOf(plugins), Cancelled: cancelled}, err
}
