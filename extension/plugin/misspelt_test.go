package plugin

import (
	"strings"
	"testing"
)

func TestOnlyANearMissOfAToolsNameIsReported(t *testing.T) {
	agent := func(tools string) *Plugin {
		return pack(t, files{"agents/a.md": "---\ntools: " + tools + "\n---\nBody", "skills/inline.md": "---\nallowed-tools: Raed\n---\nBody"})
	}
	for written, meant := range map[string]string{
		"Raed": "Read", "Wrte": "Write", "Grepp": "Grep", "Bosh(git:*)": "Bash", "ReadFile": "read_file", "Move_File": "move_file", "diagnostic": "diagnostics",
	} {
		expect(t, agent(written), "agent a, skill inline", "did you mean "+meant+"?")
	}
	const (
		claude = `Read read LS Bash(git:*) MultiEdit Skill Task Agent TodoWrite TodoRead LSP WebFetch WebSearch NotebookEdit NotebookRead
			BashOutput KillShell AskUserQuestion TaskGet TaskList TaskStop SendMessage Monitor PowerShell`
		reasonix = `ask wait multi_edit delete_range delete_symbol bash_output view_image code_index web_fetch`
		others   = `mcp__docs mcp__docs__read ext__p__grep grep* job_* git`
	)
	expect(t, agent(strings.Join(append(OwnTools(), strings.Fields(claude+" "+reasonix+" "+others)...), ", ")), "agent a, skill inline")
}
