package ui

import (
	"cmp"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Status is the state of the server.
type Status struct {
	Version    string
	Plugins    []Plugin
	MCP        []MCPServer
	Providers  []Provider
	Models     []string
	Model      string // the default
	Usage      Usage
	Completion Completion
	NextEdit   NextEdit
	Surfaces   []Surface
	Jobs       []Job
	Config     string // the file's path
	Problem    string // with the config

	Unusable        string // why the default model can't be called
	Cause, Provider string // of Unusable; see inference.Failure
}

// Provider is a model server in the config.
type Provider struct{ Name, Address string }

// Plugin is the state of one plugin.
type Plugin struct {
	Name, State          string
	Version, Description string
	Required             bool
	Protocol, PID        int
	Error                string
	Warnings             []string
	Actions              []extension.UIActionDecl
	Hooks                []Hook
}

// Hook is the state of one command hook.
type Hook struct {
	Event, Match, Command string
	State, Error          string
	Log                   []string
}

// MCPServer is the state of one MCP server.
type MCPServer struct {
	Name, State, Origin string
	Tools               int
	Error               string
	Warnings, Log       []string
}

// InstalledPlugin is an entry in the list of installed plugins.
type InstalledPlugin struct {
	Name                                        string
	Enabled                                     bool
	Origin, Version, Description, Source, Error string
}

// Completion is the state of completion.
type Completion struct {
	Trigger         string
	Paused          bool
	Problem         string // why the last request got no suggestion
	Cause, Provider string // of Problem; see inference.Failure
}

// NextEdit is the settings of next-edit prediction that are in force.
type NextEdit struct {
	Trigger string
	Repeat  bool
}

// Surface is a sidecar's status line, card or form. Exactly one of those is
// set, unless the surface was removed.
type Surface struct {
	Plugin, ID string
	Status     *extension.Status
	Card       *extension.Card
	Form       *extension.Form
	Quiet      bool // it is not to be announced
}

// Removed reports whether the surface is to be taken down.
func (s Surface) Removed() bool { return s.Status == nil && s.Card == nil && s.Form == nil }

// CardTitle is what a surface with a card is called.
func (s Surface) CardTitle() string { return cmp.Or(s.Card.Title, s.ID) }
