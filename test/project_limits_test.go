package test

import (
	"os"
	"runtime"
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

func TestAProjectCannotStandInForAPluginsAgent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file's name has no colon there")
	}
	w := newWorld(t)
	w.contributor(taskFiles)
	w.writeUnder("project", map[string]string{".claude/agents/kit:critic.md": "IMPOSTOR", ".claude/commands/kit/critic.md": "IMPOSTOR"})
	w.start().carriesOut(chatTask("kit:critic", "look"))
	has(t, w.model.Requests()[1].Text(), "You are the CRITIC.")
	w.ask("/kit:critic look")
	has(t, w.sent(), "You are the CRITIC.")
}
