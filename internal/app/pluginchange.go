package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// PluginAction is what a [PluginChange] does.
type PluginAction string

// The values of [PluginAction].
const (
	InstallPlugin PluginAction = "install"
	EnablePlugin  PluginAction = "enable"
	DisablePlugin PluginAction = "disable"
	UpdatePlugin  PluginAction = "update"
	RemovePlugin  PluginAction = "remove"
)

// PluginChange is a change to the installed plugins. The user is asked for what is empty.
type PluginChange struct {
	Do           PluginAction
	Name, Source string
}

// Installed lists the installed plugins, with why any of them is down.
func (all *Plugins) Installed() (plugins []ui.InstalledPlugin, err error) {
	entries, _, err := all.app.installed().Entries()
	running := all.app.Host.Current().Plugins()
	for _, e := range entries {
		view := ui.InstalledPlugin{Name: e.Name, Enabled: !e.Disabled, Origin: e.Origin, Version: e.Version, Description: e.Description, Source: e.Source}
		if e.Err != nil {
			view.Error = e.Err.Error()
		}
		for _, p := range running {
			if p.Plugin.Root == e.Root && p.Err != nil {
				view.Error = pluginView(p).Error
			}
		}
		plugins = append(plugins, view)
	}
	return plugins, err
}

// Change returns an operation that makes a change and puts it in force.
// Its result is false if the user gives up.
func (all *Plugins) Change(change PluginChange) (*Operation[bool], error) {
	op, err := all.app.newOperation("")
	if err != nil {
		return nil, err
	}
	return &Operation[bool]{op, func(ctx context.Context) (bool, error) {
		c := &pluginChanger{PluginChange: change, app: all.app, dialog: op.dialog()}
		err := c.run(ctx)
		if errors.Is(err, ui.ErrDismissed) {
			return false, nil
		}
		return err == nil, err
	}}, nil
}

// pluginChanger carries one change out.
type pluginChanger struct {
	PluginChange
	app    *App
	dialog ui.Dialog
}

func (c *pluginChanger) run(ctx context.Context) error {
	plugins, err := c.app.Plugins.Installed()
	if err != nil {
		return err
	}
	if err := c.complete(ctx, plugins); err != nil {
		return err
	}
	store := c.app.installed()
	switch c.Do {
	case InstallPlugin:
		err = c.install(ctx)
	case UpdatePlugin:
		err = c.add(ctx, func(o installed.Options) (installed.Entry, error) {
			o.Source = c.locate(c.Source)
			return store.Update(ctx, c.Name, o)
		})
	case RemovePlugin:
		err = store.Remove(ctx, c.Name)
	default:
		err = store.SetEnabled(ctx, c.Name, c.Do == EnablePlugin)
	}
	if err != nil {
		return err
	}
	return c.putInForce(ctx)
}

// install asks again for a source that it asked for and that fails.
func (c *pluginChanger) install(ctx context.Context) error {
	install := func(source string) error {
		return c.add(ctx, func(o installed.Options) (installed.Entry, error) {
			return c.app.installed().Install(ctx, c.locate(source), o)
		})
	}
	if c.Source != "" {
		return install(c.Source)
	}
	var outcome error
	_, err := c.dialog.Input(ctx, ui.Input{Title: "Install a plugin", Message: "Give the folder or the git URL of a plugin or a marketplace.", Check: func(source string) error {
		outcome = install(source)
		if errors.Is(outcome, ui.ErrDismissed) || ctx.Err() != nil {
			return nil
		}
		return outcome
	}})
	if err != nil {
		return err
	}
	return outcome
}

// add runs an install or an update, with the user's agreement.
func (c *pluginChanger) add(ctx context.Context, add func(installed.Options) (installed.Entry, error)) error {
	defer c.dialog.Progress("Installing a plugin", "")()
	e, err := add(installed.Options{Replace: true, NoTerminal: true, AdmitFolder: c.admitFolder,
		Choose: func(listings []plugin.Listing) (string, error) { return c.pickListing(ctx, listings) },
		Confirm: func(e installed.Entry) error {
			return c.dialog.Confirm(ctx, "Trust the plugin "+e.Name+"?", strings.TrimSpace(e.Consent()))
		}})
	if err == nil {
		c.Name = e.Name
	}
	return err
}

// locate reads a folder's path as a shell in the workspace folder would.
func (c *pluginChanger) locate(source string) string {
	source = strings.Trim(strings.TrimSpace(source), `"'`)
	if installed.IsRepository(source) {
		return source
	}
	source = config.ExpandHome(source)
	for _, root := range c.app.Workspace.Roots() {
		if _, err := os.Stat(filepath.Join(root, source)); err == nil && source != "" && !filepath.IsAbs(source) {
			return filepath.Join(root, source)
		}
	}
	return source
}

// admitFolder refuses a source that an untrusted workspace holds, or links to.
func (c *pluginChanger) admitFolder(dir string) error {
	if !c.app.session.Untrusted {
		return nil
	}
	for _, root := range c.app.Workspace.Roots() {
		for _, start := range []string{dir, realpath.Of(dir)} {
			for at := start; at != filepath.Dir(at); at = filepath.Dir(at) {
				if sameFile(at, root) {
					return fmt.Errorf("%s is in a workspace that you have not trusted; trust it first", dir)
				}
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	one, errA := os.Stat(a)
	other, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(one, other)
}

// putInForce reloads the plugins, and tells the user what came of the change.
func (c *pluginChanger) putInForce(ctx context.Context) error {
	done := c.Name + " was " + strings.TrimSuffix(string(c.Do), "e") + "ed"
	if err := c.app.Plugins.Reload(ctx); err != nil {
		return fmt.Errorf("%s, but %w", done, err)
	}
	c.app.Completions.Resume()
	plugins, err := c.app.Plugins.Installed()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(plugins, func(p ui.InstalledPlugin) bool { return p.Name == c.Name && p.Enabled && p.Error != "" }); i >= 0 {
		return fmt.Errorf("%s, but it does not run: %s; install it again to repair it, or disable it", done, plugins[i].Error)
	}
	c.app.presenter.Notify(ui.Info(done))
	return nil
}
