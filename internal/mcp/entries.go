package mcp

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// Limits on one folder.
const (
	maxServers = 64 // that are on
	maxEntries = 256
)

// The places that an entry comes from. Of two entries with one name, the earlier place wins.
const (
	originConfig   = "config"
	originReasonix = "reasonix"
	originPlugin   = "plugin"
	originProject  = "project"
)

// projectFile is the name of the entry that stands for a project's file when that can't be read.
const projectFile = ".mcp.json"

// entry is a server as one workspace folder has it.
type entry struct {
	plugin.MCPServer
	origin     string
	plugin     *plugin.Plugin // of originPlugin
	generation uint64         // of that plugin
	root       string

	held     string // the state in which it stays, or "" if it may run
	why      string
	warnings []string
}

func (e entry) originName() string {
	if e.plugin != nil {
		return e.origin + " " + e.plugin.Name
	}
	return e.origin
}

// usersOwn reports whether the user wrote the entry.
func (e entry) usersOwn() bool { return e.origin == originConfig || e.origin == originReasonix }

func (e entry) sameAs(other entry) bool {
	return e.root == other.root && e.originName() == other.originName() && e.generation == other.generation && reflect.DeepEqual(e.MCPServer, other.MCPServer)
}

// entries lists the servers of a folder, and says of each whether it may run.
func (s *Service) entries(root string, plugins Plugins) (entries []entry) {
	on, byPrefix := 0, map[string]int{}
	for i, e := range s.declared(root, plugins) {
		if i == maxEntries {
			e.held, e.why = StateFailed, fmt.Sprintf("it is beyond the limit of %d entries", maxEntries)
			return append(entries, e)
		}
		// Rules ignore case, so a name that differs only by case would get another server's rules.
		prefix := strings.ToLower(prefixOf(e.Name))
		if taken, ok := byPrefix[prefix]; ok {
			entries[taken].warnings = append(entries[taken].warnings, fmt.Sprintf("the server %.80q from %s is not started, since this one has its name", e.Name, e.place()))
			continue
		}
		byPrefix[prefix] = len(entries)
		e.held, e.why = s.hold(e, plugins)
		if e.held == "" || e.held == StateUnapproved {
			on++
		}
		if on > maxServers {
			e.held, e.why = StateFailed, fmt.Sprintf("it is beyond the limit of %d servers", maxServers)
			return append(entries, e)
		}
		entries = append(entries, e)
	}
	return entries
}

func (e entry) place() string {
	return cmp.Or(map[string]string{originConfig: "config.toml", originReasonix: "Reasonix's config", originProject: "this project's .mcp.json"}[e.origin],
		"the "+e.originName())
}

// declared lists every entry that a folder sees, in the order in which they win a name.
func (s *Service) declared(root string, plugins Plugins) (all []entry) {
	add := func(from entry, servers []plugin.MCPServer) {
		for _, server := range servers {
			from.MCPServer, from.root = server, root
			all = append(all, from)
		}
	}
	cfg, _ := s.Config.Current()
	add(entry{origin: originConfig}, cfg.Servers())
	add(entry{origin: originReasonix}, s.Config.ReasonixServers())
	for _, disabled := range []bool{false, true} {
		for _, p := range slices.SortedFunc(slices.Values(plugins.List), func(a, b *plugin.Plugin) int { return cmp.Compare(a.Name, b.Name) }) {
			if p.Disabled == disabled {
				add(entry{origin: originPlugin, plugin: p, generation: plugins.Generation}, p.Contributes.MCPServers)
			}
		}
	}
	if !s.Untrusted {
		servers, err := config.ProjectServers(root)
		if err != nil {
			servers = []plugin.MCPServer{{Name: projectFile, Problem: err.Error()}}
		}
		add(entry{origin: originProject}, servers)
	}
	return all
}

// hold returns the state that keeps an entry from running, and why, or "".
func (s *Service) hold(e entry, plugins Plugins) (state, why string) {
	_, broken := s.Config.Current()
	switch {
	case e.Off || e.plugin != nil && e.plugin.Disabled:
		return StateDisabled, ""
	case s.Untrusted:
		return StateDisabled, "no server starts in an untrusted workspace"
	case broken != nil: // Which variables hold keys, and which names are taken, may not be known.
		return StateDisabled, "no server starts while the configuration is broken"
	case e.Problem != "":
		return StateFailed, redact.Known(e.Problem)
	case e.plugin != nil && !plugins.Agreed(e.plugin.Name):
		return StateUnapproved, ""
	case e.asks() && len(e.shown()) > maxShownEntry:
		return StateFailed, fmt.Sprintf("its entry is longer than the %d bytes that a question shows; copy it to config.toml", maxShownEntry)
	case e.asks() && !s.Consents.Given(s.request(e)):
		return StateUnapproved, ""
	}
	return "", ""
}
