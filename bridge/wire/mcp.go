package wire

import "github.com/reasonix-ls/reasonix-ls/internal/ui"

// MCPState is how an MCP server is doing.
type MCPState string

// The values of [MCPState].
const (
	MCPIdle       MCPState = "idle"
	MCPStarting   MCPState = "starting"
	MCPRunning    MCPState = "running"
	MCPFailed     MCPState = "failed"
	MCPDisabled   MCPState = "disabled"
	MCPUnapproved MCPState = "unapproved"
)

// MCPServer is the state of one MCP server.
type MCPServer struct {
	Name     string   `json:"name"`
	State    MCPState `json:"state"`
	Tools    int      `json:"tools"`  // how many it offers
	Origin   string   `json:"origin"` // config, reasonix, project, or plugin and its name
	Error    string   `json:"error,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
	Log      []string `json:"log,omitempty"` // the last lines that it printed
}

func mcpServerOf(s ui.MCPServer) MCPServer {
	return MCPServer{Name: s.Name, State: MCPState(s.State), Tools: s.Tools, Origin: s.Origin, Error: s.Error, Warnings: s.Warnings, Log: s.Log}
}
