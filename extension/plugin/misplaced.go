package plugin

import (
	"io/fs"
	"os"
	"path"
)

// warnMisplaced names each part that the plugin lacks and does not declare,
// though it has the files in a place where they are not read.
func (p *Plugin) warnMisplaced(manifest, entry object) {
	c, beside := p.Contributes, path.Dir(manifestNames[p.Format])
	for _, part := range []struct {
		key, place, nearMiss string
		count                int
	}{
		{"commands", "commands", "", len(c.Commands)}, {"agents", "agents", "", len(c.Agents)}, {"skills", "skills", "", len(c.Skills)},
		{"hooks", claudeHooksFile, "hooks.json", len(c.Hooks)}, {"mcpServers", serversFile, "mcp.json", len(c.MCPServers)},
	} {
		if part.count > 0 || manifest.members[part.key] != nil || entry.members[part.key] != nil {
			continue
		}
		warn := func(name, why string) {
			if name != "" && p.existing(name) != nil {
				node{report: manifest.report, key: name}.warn("not read: %s", why)
			}
		}
		switch {
		case p.Format != Native:
			why := "it belongs at " + part.place + ", from the top of the package"
			warn(path.Join(beside, part.place), why)
			warn(part.nearMiss, why)
		case part.nearMiss == "" && len(c.Commands)+len(c.Prompts)+len(c.Agents)+len(c.Skills) == 0 && p.hasTemplateIn(part.place):
			warn(part.place, "list it under contributes")
		}
	}
}

// hasTemplateIn tells a folder of skills or commands from one of that name in a sidecar's source.
func (p *Plugin) hasTemplateIn(folder string) bool {
	files, _ := fs.Glob(os.DirFS(p.Root), folder+"/*.md")
	skills, _ := fs.Glob(os.DirFS(p.Root), folder+"/*/"+skillFile)
	return len(files)+len(skills) > 0
}
