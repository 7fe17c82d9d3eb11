package wire

import "github.com/reasonix-ls/reasonix-ls/internal/ui"

// ConnectArgs starts the questions that set a model up.
type ConnectArgs struct {
	Provider string `json:"provider,omitzero"` // one of the config's, to be given a new key
	KeepsKey bool   `json:"keepsKey,omitzero"` // the client stores the key itself; needs wait
	Wait     bool   `json:"wait,omitzero"`
}

// ConnectResult is the model that was set up.
type ConnectResult struct {
	Ref      string `json:"ref"`
	Provider string `json:"provider"`
	Address  string `json:"address"`
	Key      string `json:"key,omitzero"` // with keepsKey, if the user typed one
}

// PluginAction is what the plugin command does.
type PluginAction string

// The values of [PluginAction].
const (
	PluginList    PluginAction = "list"
	PluginInstall PluginAction = "install"
	PluginEnable  PluginAction = "enable"
	PluginDisable PluginAction = "disable"
	PluginUpdate  PluginAction = "update"
	PluginRemove  PluginAction = "remove"
)

// PluginArgs lists or changes the installed plugins. The user is asked for what is left out.
type PluginArgs struct {
	Do     PluginAction `json:"do,omitzero"`
	Name   string       `json:"name,omitzero"`
	Source string       `json:"source,omitzero"` // to install or update from: a folder's path or a git URL
	Wait   bool         `json:"wait,omitzero"`
}

// PluginResult is the installed plugins after the command.
type PluginResult struct {
	Plugins   []InstalledPlugin `json:"plugins"`
	Cancelled bool              `json:"cancelled,omitzero"` // the user dismissed a question, or did not agree
}

// InstalledPlugin is an entry in the list of installed plugins.
type InstalledPlugin struct {
	Name        string `json:"name"`
	Enabled     bool   `json:"enabled"`
	Origin      string `json:"origin"` // installed, linked or reasonix
	Version     string `json:"version,omitzero"`
	Description string `json:"description,omitzero"`
	Source      string `json:"source,omitzero"` // where update takes it from
	Error       string `json:"error,omitzero"`  // why it can't be loaded or started
}

// InstalledPluginsOf converts the list for the wire.
func InstalledPluginsOf(plugins []ui.InstalledPlugin) []InstalledPlugin {
	return listOf(plugins, func(p ui.InstalledPlugin) InstalledPlugin { return InstalledPlugin(p) })
}
