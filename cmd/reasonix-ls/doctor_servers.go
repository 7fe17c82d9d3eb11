package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
)

// checkServers reports on the MCP servers of the current folder.
func (c *checkup) checkServers(ctx context.Context) {
	root, _ := os.Getwd()
	for _, server := range c.setup.CheckServers(ctx, root, c.online) {
		fmt.Println("\nMCP server", terminalLine(server.Name))
		printField("from", server.Origin)
		printField("entry", server.Target)
		printField("tools", server.Offers...)
		printField("prompts", server.Commands...)
		for _, warning := range server.Warnings {
			printField("warning", warning)
		}
		for _, line := range server.Log {
			printField("log", line)
		}
		switch server.State {
		case mcp.StateRunning:
			printField("result", "ok")
		case mcp.StateFailed:
			c.fail("MCP server "+terminalLine(server.Name), errors.New(server.Error))
		case mcp.StateUnapproved:
			printField("result", "not started without your consent; see `reasonix-ls permissions --help`")
		case mcp.StateIdle:
			printField("result", "not contacted; add --online to ask it")
		default:
			printField("result", display.Join(": ", server.State, server.Error))
		}
	}
}
