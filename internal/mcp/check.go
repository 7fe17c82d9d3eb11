package mcp

import (
	"context"
	"net/netip"
	"net/url"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Checked is a server's state after [Service.Check], with the names of what it offers.
type Checked struct {
	ui.MCPServer
	Target           string // with its secrets masked
	Offers, Commands []string
}

// Check starts the servers of a folder that may run, and asks nothing. Unless online
// is set, one that is reached over the network stays idle.
func (s *Service) Check(ctx context.Context, root string, plugins Plugins, online bool) (report []Checked) {
	entries := s.entries(root, plugins)
	var chosen []entry
	for _, e := range entries {
		if online || !e.overHTTP() || isLocal(s.scopeOf(e).expand(e.URL)) {
			chosen = append(chosen, e)
		}
	}
	set := s.ready(ctx, root, chosen)
	defer set.End()
	for _, e := range entries {
		checked := Checked{MCPServer: s.view(e), Target: newMasker(secretsIn(e.URL, e.Args)).masked(e.Target(), maxLogLine)}
		for i, server := range set.servers {
			if server.Name == e.Name {
				checked.Offers, checked.Commands = set.catalogs[i].names()
			}
		}
		report = append(report, checked)
	}
	return report
}

func (c *catalog) names() (tools, commands []string) {
	for _, t := range c.tools {
		tools = append(tools, t.spec.Schema.Name)
	}
	for _, p := range c.prompts {
		commands = append(commands, p.Command)
	}
	return tools, commands
}

// isLocal also holds for an address that is malformed, whose check needs no network.
func isLocal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return ip.IsLoopback() || u.Hostname() == "localhost" || u.Hostname() == ""
}
