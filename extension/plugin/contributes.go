package plugin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// readContributions merges contributes with the keys that may also stand at
// the top level.
func readContributions(top object, root string) Contributions {
	o := top.get("contributes").object()
	c := Contributions{
		Skills:   readPaths(root, checkPath, top.get("skills"), o.get("skills")),
		Commands: readPaths(root, checkPath, top.get("commands"), o.get("commands")),
		Agents:   readPaths(root, checkPath, o.get("agents")),
		Prompts:  readPaths(root, checkPath, o.get("prompts")),
		Themes:   readPaths(root, checkPattern, o.get("themes")),
	}
	c.addHooks(top.report, func() []Hook { return readHooks(top.get("hooks"), o.get("hooks")) })
	c.MCPServers = readServers(top.get("mcpServers"), o.get("mcpServers"))
	if len(c.Themes) > 0 {
		o.get("themes").warn("reasonix-ls does not apply these")
	}
	for _, name := range []string{"agents", "prompts", "themes"} {
		top.get(name).ignore("it belongs under contributes")
	}
	o.warnUnknown()
	return c
}

// readPaths joins path lists. A list may be a single path, and a path is a
// string or {"path": string}.
func readPaths(root string, check func(n node, root, rel string), lists ...node) []string {
	var paths []string
	for _, list := range lists {
		for _, item := range oneOrMany(list) {
			if item.raw.Kind() == '{' {
				o := item.object()
				item = o.get("path")
				o.warnUnknown()
			}
			if !item.present() {
				item.fail("must be a path")
			}
			rel := filepath.Clean(strings.TrimSpace(item.text()))
			if !filepath.IsLocal(rel) {
				item.fail("%q must be a relative path inside the plugin's folder", rel)
				continue
			}
			check(item, root, rel)
			paths = append(paths, filepath.Join(root, rel))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// checkPath warns of a missing path, and refuses one that links out of root.
func checkPath(n node, root, rel string) {
	realRoot, err := realpath.Existing(root)
	var target string
	if err == nil {
		target, err = realpath.Existing(filepath.Join(realRoot, rel))
	}
	if err != nil {
		n.warn("%q: %v", rel, withoutPath(err))
		return
	}
	if !realpath.Inside(realRoot, target) {
		n.fail("%q is a link to outside the plugin's folder", rel)
	}
}

func checkPattern(n node, _, rel string) {
	if _, err := filepath.Match(rel, ""); err != nil {
		n.fail("%q is not a valid pattern", rel)
	}
}
