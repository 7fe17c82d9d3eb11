package plugin

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const serversFile = ".mcp.json"

// Parts of a package that reasonix-ls has no use for, by the manifest's key and by their usual place.
var (
	unusedKeys = map[string]string{
		"lspServers": "not run: language servers are your editor's job", "outputStyles": "not applied", "themes": "not applied",
		"monitors": "not run", "workflows": "not run", "channels": "not run", "apps": "not run", "experimental": "not run",
		"settings": "not applied", "userConfig": "not asked for, so what reads these options gets none",
		"dependencies": "not installed with it; install them yourself",
	}
	unusedFiles = [][2]string{
		{".lsp.json", unusedKeys["lspServers"]}, {"output-styles", "not applied"}, {"themes", "not applied"}, {"monitors", "not run"},
		{"workflows", "not run"}, {".app.json", "not run"}, {"settings.json", "not applied"}, {"bin", "not added to PATH"},
	}
	// descriptiveKeys change nothing that a package does.
	descriptiveKeys = []string{"$schema", "name", "displayName", "version", "description", "author", "homepage", "repository", "license",
		"keywords", "category", "tags", "interface", "metadata", "source", "strict", "policy"}
)

// readClaude fills p from the manifest of a Claude Code or Codex package and from its
// entry in a marketplace. Either may be absent, and what both declare adds up.
func (p *Plugin) readClaude(manifest, entry object) {
	if entry.present() {
		p.readName(entry.get("name"))
	} else {
		p.readName(manifest.get("name"))
	}
	text := func(key string) string {
		return strings.TrimSpace(cmp.Or(scalar(manifest.get(key)), scalar(entry.get(key))))
	}
	p.Version, p.Description = text("version"), text("description")

	declared := func(key string) []string {
		return readPaths(p.Root, checkPath, pathsOnly(manifest.get(key)), pathsOnly(entry.get(key)))
	}
	c := &p.Contributes
	c.Commands, c.Agents, c.Skills = declared("commands"), declared("agents"), declared("skills")
	if c.Commands == nil {
		c.Commands = p.existing("commands")
	}
	if c.Agents == nil {
		c.Agents = p.existing("agents")
	}
	// Listed skills add to the usual folder, unless several entries share that and each picks its own.
	if picks := entry.get("skills").present() && isTop(entry.get("source")); !picks {
		c.Skills = append(c.Skills, p.existing("skills")...)
	}
	if c.Skills == nil {
		c.Skills = p.existing(skillFile)
	}
	c.addHooks(manifest.report, func() []Hook { return readClaudeHooks(joined("hooks", manifest, entry), p.Root) })
	c.MCPServers = readClaudeServers(joined("mcpServers", manifest, entry), p.Root)

	p.warnUnused(manifest, entry)
	p.warnMisplaced(manifest, entry)
	if len(c.Commands)+len(c.Agents)+len(c.Skills)+len(c.Hooks)+len(c.MCPServers) == 0 {
		manifest.warnings = append(manifest.warnings, "it has no command, skill, agent, hook or MCP server, so it does nothing here")
	}
}

// pathsOnly passes over the form in which a manifest spells out each command.
func pathsOnly(n node) node {
	if n.raw.Kind() == '{' && n.object().members["path"] == nil {
		n.warn("ignored: only paths are supported here")
		n.raw = nil
	}
	return n
}

// joined returns a key's values in several objects as one list.
func joined(key string, objects ...object) node {
	var values []node
	for _, o := range objects {
		if n := o.get(key); n.present() {
			values = append(values, n)
		}
	}
	if len(values) < 2 {
		return append(values, objects[0].get(key))[0]
	}
	var items []string
	for _, value := range values {
		for _, item := range oneOrMany(value) {
			items = append(items, string(item.raw))
		}
	}
	return node{values[0].report, key, []byte("[" + strings.Join(items, ",") + "]")}
}

// existing returns the path of a file or folder of the package, if it is there.
func (p *Plugin) existing(name string) []string {
	path := filepath.Join(p.Root, name)
	if _, err := os.Lstat(path); err != nil {
		return nil
	}
	return []string{path}
}

// readClaudeServers reads the servers that a manifest declares, as tables or in
// files, and then those of .mcp.json that have other names. Every mistake is a warning.
func readClaudeServers(declared node, root string) (servers []MCPServer) {
	add := func(table node) {
		found, warnings, err := ParseServers(table.raw)
		for _, warning := range warnings {
			table.warn("%s", warning)
		}
		if err != nil {
			table.fail("%v", err)
		}
		for _, server := range found {
			if !slices.ContainsFunc(servers, func(other MCPServer) bool { return other.Name == server.Name }) {
				servers = append(servers, server)
			}
		}
	}
	usualIsRead := false
	for _, item := range oneOrMany(declared) {
		if item.raw.Kind() != '"' {
			leniently(item, add)
			continue
		}
		rel := filepath.Clean(strings.TrimPrefix(strings.TrimSpace(item.text()), claudeRoot+"/"))
		if !strings.EqualFold(filepath.Ext(rel), ".json") {
			item.warn("not run: only a JSON file of servers is supported, and no bundle")
			continue
		}
		usualIsRead = usualIsRead || rel == serversFile
		readHooksFile(item, root, rel, true, add)
	}
	if !usualIsRead {
		readHooksFile(declared, root, serversFile, false, add)
	}
	return servers
}

// warnUnused names all else that the package has.
func (p *Plugin) warnUnused(objects ...object) {
	for _, o := range objects {
		for _, key := range o.names() {
			if why, unused := unusedKeys[key]; unused {
				o.get(key).warn("%s", why)
			} else if slices.Contains(descriptiveKeys, key) {
				o.get(key)
			}
		}
		o.warnUnknown()
	}
	for _, file := range unusedFiles {
		if p.existing(file[0]) != nil {
			node{report: objects[0].report, key: file[0]}.warn("%s", file[1])
		}
	}
}
