package test

import (
	"os"
	"testing"
)

func TestAProjectsLinkPassesNoReadRule(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\ndeny = ['Read(vault)']")
	w.writeUnder("project", map[string]string{"vault/a.md": "KEPT-A", "vault/b.md": describedSkill("KEPT-B", "KEPT-B"), "docs/c.md": "OPEN",
		".claude/commands/.keep": "", ".claude/agents/.keep": ""})
	for link, target := range map[string]string{"CLAUDE.md": "vault/a.md", "CLAUDE.local.md": "docs/c.md", ".claude/agents/b.md": "vault/b.md",
		".claude/commands/go.md": "vault/a.md"} {
		must(t, os.Symlink(w.path(target), w.path(link)))
	}
	w.start().ask("hi")
	has(t, w.sent(), "OPEN")
	lacks(t, string(w.lastRequest().Body), "KEPT")
	w.try("/go").Refused("your permissions")
}
