package config

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// Servers lists the MCP servers of the [mcp] table by name.
func (c *Config) Servers() (servers []plugin.MCPServer) {
	for _, name := range slices.Sorted(maps.Keys(c.MCP)) {
		servers = append(servers, parseServer(name, c.MCP[name]))
	}
	return servers
}

// serverWarnings are no errors, since a faulty entry stops only its own server.
func (c *Config) serverWarnings() (found []finding) {
	for _, server := range c.Servers() {
		key := join("mcp", server.Name)
		for _, warning := range server.Ignored {
			member, text, _ := strings.Cut(warning, ": ")
			found = append(found, finding{join(key, member), text})
		}
		if server.Problem != "" {
			found = append(found, finding{key, "not started: " + server.Problem})
		}
	}
	return found
}

func parseServer(name string, table any) plugin.MCPServer {
	entry, err := json.Marshal(table)
	if err != nil {
		return plugin.MCPServer{Name: name, Problem: "a number in it is not finite"}
	}
	return plugin.ParseServer(name, entry)
}

// reasonixServers reads Reasonix's [[plugins]] tables, and keeps the first of each name.
func reasonixServers(plugins any) (servers []plugin.MCPServer) {
	if plugins == nil {
		return nil
	}
	var tables []map[string]any
	list, _ := json.Marshal(plugins)
	_ = json.Unmarshal(list, &tables) // Anything but tables names no server.
	for _, table := range tables {
		name, _ := table["name"].(string)
		if !slices.ContainsFunc(servers, func(s plugin.MCPServer) bool { return s.Name == name }) {
			servers = append(servers, parseServer(name, table))
		}
	}
	return servers
}

// ReasonixServers lists the MCP servers of the user's Reasonix, as "reasonix mcp disable" has left them.
func (s *Store) ReasonixServers() []plugin.MCPServer {
	servers := slices.Clone(s.state.Load().reasonixServers)
	if len(servers) == 0 {
		return nil
	}
	var activation struct {
		Overrides []struct {
			Scope, Server string
			Enabled       bool
		}
	}
	file := read(within(s.paths.ReasonixHome, "mcp-activation.json"), nil)
	_ = json.Unmarshal([]byte(bom.Trim(file.text)), &activation) // Each server asks before it starts, with or without this file.
	for _, override := range activation.Overrides {
		for i := range servers {
			if override.Scope == "global" && override.Server == servers[i].Name {
				servers[i].Off = !override.Enabled
			}
		}
	}
	return servers
}

// SavedVariables returns those of Reasonix's .env, if it can be read.
func (p Paths) SavedVariables() map[string]string {
	saved, _ := savedKeys(read(p.reasonixKeys(), nil))
	return saved
}

// ProjectServers reads a folder's .mcp.json, which may be missing.
func ProjectServers(root string) ([]plugin.MCPServer, error) {
	r := read(within(root, ".mcp.json"), nil)
	switch {
	case r.failure != "":
		return nil, errors.New(r.failure)
	case strings.TrimSpace(bom.Trim(r.text)) == "":
		return nil, nil
	}
	servers, _, err := plugin.ParseServers([]byte(r.text))
	return servers, err
}
