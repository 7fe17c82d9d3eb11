// Package plugin reads plugin packages: their manifests and what they
// contribute. It starts nothing.
//
// It is part of reasonix-ls and not for outside use.
package plugin

import (
	"path/filepath"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Plugin is a package as its manifest describes it.
type Plugin struct {
	Name        string // the plugin's id
	Version     string
	Description string
	Root        string // absolute
	Format      Format
	Runtime     *Runtime // nil when it has no sidecar
	Provides    []extension.Provision
	Requires    []extension.Requirement
	Contributes Contributions
	Warnings    []string // each names the manifest's key

	// InPlace plugins are linked, or given by --plugin: their folder is the author's own.
	InPlace bool
	// Disabled plugins are listed and never run.
	Disabled bool
	// Agreed is set if the user agreed to its hooks and MCP servers, as they are now,
	// by installing it or by naming it on the command line.
	Agreed bool
	// Err says why the plugin can't be used. Such a plugin has a Name and a Root.
	Err error
	// Required plugins refuse model requests while they are down. It holds with
	// Err too, so that a broken guard fails closed.
	Required bool
	// RuntimeIgnored says that the manifest describes a sidecar in a way that was not understood.
	RuntimeIgnored bool
	// Files are those beside the manifest that declare its hooks and MCP servers. They need not exist.
	Files []string
}

// Format is the program that a package was made for.
type Format string

// Values of [Plugin.Format].
const (
	Native Format = ""
	Claude Format = "claude"
	Codex  Format = "codex"
)

// Runtime says how to run a plugin's sidecar.
type Runtime struct {
	// Protocol is the major version of the handshake: 1 or 2.
	Protocol int
	// Open marks the short manifest, whose handshake may declare anything.
	Open bool

	// Address is the absolute path of a Unix socket where the sidecar already
	// listens. When it is set there is nothing to start, and Command is empty.
	Address string

	// Command is an absolute path, or a bare name to be found on PATH. The
	// plugin's root is already expanded here, in Args and in Env.
	Command string
	Args    []string
	Env     map[string]string

	Priority int
	Timeout  time.Duration // of one intercept; 0 keeps each point's default

	Intercepts   []string
	Replaces     []string
	Capabilities []string
	Tools        []extension.ToolSpec
}

// Values of [Runtime.Capabilities].
const (
	CapInterceptors = "interceptors"
	CapStrategies   = "strategies"
	CapProviders    = "providers"
	CapUI           = "ui"
	CapTools        = "tools"
)

// Contributions is what a plugin offers without a sidecar.
type Contributions struct {
	// These paths are absolute, sorted and inside the plugin's folder. They
	// need not exist, and Themes may hold glob patterns.
	Skills, Agents, Commands, Prompts, Themes []string

	// These run only with the user's agreement; see [Plugin.Programs].
	Hooks      []Hook
	MCPServers []MCPServer
	// HooksIgnored says that a hook, or a file of them, was left out for a mistake in it.
	HooksIgnored bool
}

// DataFolder is where the plugin of that name keeps what outlasts its updates, under the server's data folder.
func DataFolder(dataDir, name string) string { return filepath.Join(dataDir, "plugin-data", name) }
