package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/extension/plugin/installed"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// complete asks for the action and the plugin, where they were left out.
func (c *pluginChanger) complete(ctx context.Context, plugins []ui.InstalledPlugin) error {
	if c.Do == "" && c.Source != "" {
		c.Do = InstallPlugin
	}
	if c.Name == "" && c.Do != InstallPlugin {
		if err := c.pickPlugin(ctx, plugins); err != nil {
			return err
		}
	}
	if c.Do != "" {
		return nil
	}
	i := slices.IndexFunc(plugins, func(p ui.InstalledPlugin) bool { return p.Name == c.Name })
	if i < 0 {
		return fmt.Errorf("no plugin %q is installed", c.Name)
	}
	return c.pickAction(ctx, plugins[i])
}

func (c *pluginChanger) pickPlugin(ctx context.Context, plugins []ui.InstalledPlugin) error {
	plugins = slices.DeleteFunc(slices.Clone(plugins), func(p ui.InstalledPlugin) bool { return c.Do != "" && !slices.Contains(actionsFor(p), c.Do) })
	var labels []string
	for _, p := range plugins {
		state := "enabled"
		if !p.Enabled {
			state = "disabled"
		} else if p.Error != "" {
			state = "does not run"
		}
		labels = append(labels, display.Line(p.Name+" ("+state+")", display.MaxTitle))
	}
	title := "Choose a plugin to " + string(c.Do)
	if c.Do == "" {
		title, labels = "Plugins", append(labels, "Install a plugin")
	}
	if len(labels) == 0 {
		return fmt.Errorf("there is no plugin to %s", c.Do)
	}
	i, err := c.dialog.Pick(ctx, title, "", labels...)
	switch {
	case err != nil:
	case i == len(plugins):
		c.Do = InstallPlugin
	default:
		c.Name = plugins[i].Name
	}
	return err
}

func (c *pluginChanger) pickAction(ctx context.Context, p ui.InstalledPlugin) error {
	actions := actionsFor(p)
	var labels []string
	for _, action := range actions {
		labels = append(labels, strings.ToUpper(string(action[:1]))+string(action[1:]))
	}
	i, err := c.dialog.Pick(ctx, display.Line(p.Name+" "+p.Version, display.MaxTitle),
		display.Line(display.Join(": ", p.Description, p.Error), display.MaxMessage), labels...)
	if err == nil {
		c.Do = actions[i]
	}
	return err
}

// pickListing asks which plugin of a marketplace to install, unless the change names one.
func (c *pluginChanger) pickListing(ctx context.Context, listings []plugin.Listing) (string, error) {
	if c.Name != "" {
		return c.Name, nil
	}
	labels := make([]string, len(listings))
	for i, l := range listings {
		labels[i] = display.Line(display.Join(": ", l.Name, l.Description), display.MaxTitle)
	}
	i, err := c.dialog.Pick(ctx, "Choose a plugin of this marketplace", "", labels...)
	if err != nil {
		return "", err
	}
	return listings[i].Name, nil
}

func actionsFor(p ui.InstalledPlugin) []PluginAction {
	toggle := EnablePlugin
	if p.Enabled {
		toggle = DisablePlugin
	}
	switch p.Origin {
	case installed.Copied:
		return []PluginAction{toggle, UpdatePlugin, RemovePlugin}
	case installed.Linked:
		return []PluginAction{toggle, RemovePlugin}
	}
	return []PluginAction{toggle}
}
