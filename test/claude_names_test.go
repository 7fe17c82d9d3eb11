package test

import (
	"path/filepath"
	"strings"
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
	w.write(filepath.Join(data, "notes"), "NOTED\n")
	has(t, w.carriesOut(chatRead(filepath.Join(data, "notes"))), "NOTED")
}

func TestASkillGetsItsOwnPackagesAgentWithinItsOwnTools(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"one", "two"} {
		w.use(w.writeUnder(name, map[string]string{
			".claude-plugin/plugin.json": `{"name":"` + name + `"}`,
			"agents/worker.md":           "---\ntools: Read, Bash, Write\nskills: [style]\n---\nWorker of " + name,
			"skills/style/SKILL.md":      "Style of " + name,
			"skills/check/SKILL.md":      "---\ncontext: fork\nagent: worker\nallowed-tools: Read, Grep\n---\nCheck",
		}))
	}
	w.start()
	for _, name := range []string{"one", "two"} {
		w.ask("/" + name + ":check")
		has(t, w.sent(), "Worker of "+name, "Style of "+name)
		equal(t, toolsOffered(w.lastRequest()), []string{"read_file"})
	}
}

func TestACommandThatTwoPackagesHaveIsRefusedByItsShortName(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"one", "two"} {
		w.use(w.writeUnder(name, map[string]string{".claude-plugin/plugin.json": `{"name":"` + name + `"}`, "commands/help.md": "Help of " + name}))
	}
	w.start().try("/help").Refused("/one:help or /two:help")
	w.ask("/two:help")
	has(t, w.sent(), "Help of two")
	equal(t, len(w.model.Requests()), 1)
}

func TestASkillNamesItsAgentAndAnAgentItsSkills(t *testing.T) {
	w := newWorld(t)
	forked := func(agent string) string {
		return "---\ncontext: fork\narguments: [file]\nagent: " + agent + "\n---\nCheck $file in ${CLAUDE_SESSION_ID}"
	}
	w.writeUnder(filepath.Base(w.root), map[string]string{
		".claude/agents/critic.md":      "---\ntools: Read\nskills:\n  - style\n  - gone\n---\nYou are the CRITIC.",
		".claude/skills/style/SKILL.md": "Use TABS.",
		".claude/skills/check/SKILL.md": forked("critic"), ".claude/commands/look.md": forked("Explore"), ".claude/commands/plan.md": forked("Plan"),
	})
	id := w.start().ask("/check a.go").ConversationID
	has(t, w.sent(), "You are the CRITIC.", "Use TABS.", "Check a.go in "+id)
	equal(t, toolsOffered(w.lastRequest()), []string{"read_file"})
	w.WaitPopup(`without the skill`, "gone")
	for _, command := range []string{"/look", "/plan"} {
		w.ask(command)
		lacks(t, strings.Join(toolsOffered(w.lastRequest()), " "), "bash", "write_file")
	}
	w.WaitPopup("plan may only read")
}

func TestAMisspeltToolOfAnAgentIsNamed(t *testing.T) {
	w := newWorld(t)
	dir := w.writeUnder("package", map[string]string{
		".claude-plugin/plugin.json": `{"name":"p"}`,
		"agents/scout.md":            "---\ntools: Raed, Grep, LSP, WebFetch, mcp__docs\ndisallowedTools: delete_files\n---\nLook",
	})
	for _, args := range [][]string{{"plugin", "doctor", dir}, {"plugin", "install", "--yes", dir}} {
		out := w.cli(args...)
		said := out.ok(t) + out.stderr
		has(t, said, "scout.md", `"Raed" names no tool (did you mean Read?)`, `"delete_files" names no tool (did you mean delete_file?)`)
		equal(t, strings.Count(said, "names no tool"), 2)
	}
}
