package wire

import (
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// StatusArgs asks for the state of the server.
type StatusArgs struct {
	Show    bool `json:"show,omitzero"`    // also opens a summary as a Markdown file
	Runtime bool `json:"runtime,omitzero"` // collects the garbage, and reports what is left
}

// Status is the state of the server.
type Status struct {
	Version    string      `json:"version"`
	Plugins    []Plugin    `json:"plugins"`
	MCP        []MCPServer `json:"mcp,omitempty"`
	Providers  []Provider  `json:"providers"`
	Models     []Model     `json:"models"`
	Model      string      `json:"model"` // the default
	Usage      Usage       `json:"usage"`
	Completion Completion  `json:"completion"`
	NextEdit   NextEdit    `json:"nextEdit"`
	Surfaces   []Surface   `json:"surfaces"`          // empty in the notification
	Jobs       []Job       `json:"jobs,omitempty"`    // running in the background
	Config     string      `json:"config"`            // the file's path
	Problem    string      `json:"problem,omitzero"`  // with the config
	Unusable   string      `json:"unusable,omitzero"` // why the default model can't be called
	Cause      string      `json:"cause,omitzero"`    // of unusable
	Provider   string      `json:"provider,omitzero"` // of unusable
	Runtime    *Runtime    `json:"runtime,omitzero"`
}

// StatusOf converts a status for the wire.
func StatusOf(s ui.Status) Status {
	return Status{Version: s.Version, Plugins: listOf(s.Plugins, pluginOf), Models: listOf(s.Models, func(ref string) Model { return Model{ref} }),
		Providers: listOf(s.Providers, func(p ui.Provider) Provider { return Provider(p) }),
		Model:     s.Model, Usage: usageOf(s.Usage), Completion: CompletionOf(s.Completion), Surfaces: listOf(s.Surfaces, SurfaceOf),
		NextEdit: NextEdit{Trigger(s.NextEdit.Trigger), s.NextEdit.Repeat},
		MCP:      listOf(s.MCP, mcpServerOf), Jobs: JobsOf(s.Jobs), Config: s.Config, Problem: s.Problem, Unusable: s.Unusable, Cause: s.Cause, Provider: s.Provider}
}

// Runtime is what the server's process holds.
type Runtime struct {
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heapBytes"`
}

// PluginState is how a plugin's process is doing.
type PluginState string

// The values of [PluginState].
const (
	PluginStarting   PluginState = "starting"
	PluginRunning    PluginState = "running"
	PluginRestarting PluginState = "restarting"
	PluginFailed     PluginState = "failed"
	PluginDisabled   PluginState = "disabled"
	PluginStatic     PluginState = "static"
)

// Plugin is the state of one plugin.
type Plugin struct {
	Name        string      `json:"name"`
	State       PluginState `json:"state"`
	Version     string      `json:"version,omitzero"`
	Description string      `json:"description,omitzero"`
	Required    bool        `json:"required,omitzero"`
	Protocol    int         `json:"protocol,omitzero"`
	PID         int         `json:"pid,omitzero"`
	Error       string      `json:"error,omitzero"`
	Warnings    []string    `json:"warnings,omitempty"`
	Actions     []Button    `json:"actions,omitempty"`
	Hooks       []Hook      `json:"hooks,omitempty"`
}

func pluginOf(p ui.Plugin) Plugin {
	return Plugin{Name: p.Name, State: PluginState(p.State), Version: p.Version, Description: p.Description, Required: p.Required,
		Protocol: p.Protocol, PID: p.PID, Error: p.Error, Warnings: p.Warnings, Actions: listOf(p.Actions, buttonOf), Hooks: listOf(p.Hooks, hookOf)}
}
