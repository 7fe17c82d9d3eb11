package test

import (
	"path/filepath"
	"testing"
)

func TestAPackageNamesItsDataAndItsAgentsAsInClaudeCode(t *testing.T) {
	w := newWorld(t)
	w.use(w.writeUnder("package", map[string]string{
		".claude-plugin/plugin.json": `{"name":"p"}`,
		"agents/scout.md":            "---\nmodel: fable\n---\nKeep notes in ${CLAUDE_PLUGIN_DATA}/notes",
		"hooks/hooks.json":           `{"SubagentStop": [{"matcher": "^p:scout$", "hooks": [{"command": "exit 3"}]}]}`,
	}))
	w.start().ask("/p:scout look")
	data := filepath.Join(w.home, "plugin-data", "p")
	has(t, w.sent(), data+"/notes")
	equal(t, w.onDisk(data), true)
	w.WaitPopup("its SubagentStop hook")
}
