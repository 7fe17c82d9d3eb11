package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const claudeManifest = ".claude-plugin/plugin.json"

func writePackage(t *testing.T, content files) string {
	dir := t.TempDir()
	for name, text := range content {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func TestClaudeLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		files       files
		entry, want string
	}{
		"listed commands replace, and skills add": {files{claudeManifest: `{"name":"p","commands":"./c/x.md","skills":["./more"]}`,
			"c/x.md": "", "commands/y.md": "", "more/m/SKILL.md": "", "skills/s/SKILL.md": "", "skills/notes.md": described}, "", "skill m, skill s, command x"},
		"one skill at the top": {files{claudeManifest: `{"name":"p"}`, "SKILL.md": described}, "", "skill p"},
		"Codex":                {files{".codex-plugin/plugin.json": `{"name":"p","skills":"./skills/","interface":{}}`, "skills/s/SKILL.md": ""}, "", "skill s"},
		"an entry adds":        {files{claudeManifest: `{"name":"p","agents":"a"}`, "a/x.md": "", "b/y.md": ""}, `{"name":"e","agents":"b"}`, "agent x, agent y"},
		"an entry stands in":   {files{claudeManifest: `{`, "b/y.md": ""}, `{"name":"e","strict":false,"agents":"b"}`, "agent y"},
	} {
		t.Run(name, func(t *testing.T) {
			p := LoadListed(writePackage(t, c.files), []byte(c.entry))
			if p.Err != nil || p.Warnings != nil {
				t.Fatal(p.Err, p.Warnings)
			}
			expect(t, p, c.want)
		})
	}
}

func TestAClaudeSkillWinsOverACommand(t *testing.T) {
	dir := writePackage(t, files{claudeManifest: `{"name":"p"}`, "commands/a.md": "", "skills/a/SKILL.md": ""})
	expect(t, Load(dir), "skill a", `"commands/a.md": skipped`)
}

func TestClaudeHooksAndServersAddUp(t *testing.T) {
	p := LoadListed(writePackage(t, files{
		claudeManifest:     `{"name":"p","mcpServers":["./more.json",{"inline":{"command":"c"}},"./a.mcpb"]}`,
		"more.json":        `{"mcpServers":{"more":{"command":"c"}}}`,
		".mcp.json":        "\uFEFF" + `{"usual":{"url":"http://127.0.0.1/mcp"},"more":{"command":"other"}}`,
		"hooks/hooks.json": `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"bye"}]}]}}`,
	}), []byte(`{"name":"p","mcpServers":{"listed":{"command":"c"}}}`))
	var names []string
	for _, server := range p.Contributes.MCPServers {
		names = append(names, server.Name)
	}
	if strings.Join(names, " ") != "more inline listed usual" || len(p.Contributes.Hooks) != 1 || len(p.Warnings) != 1 {
		t.Errorf("got %q, %+v", names, p)
	}
}

func TestClaudeManifestFaultsNameTheFile(t *testing.T) {
	for manifest, want := range map[string]string{
		`{"name":"p",}`: "line 1", `{}`: "name: is missing", `[]`: "an object", `{"name":"p","skills":"../x"}`: "inside the plugin",
		`{"name":"p","userConfig":{"k":{"required":true}},}`: "line 1",
	} {
		p := Load(writePackage(t, files{claudeManifest: manifest}))
		if p.Err == nil || p.Required || !strings.Contains(p.Err.Error(), want) || !strings.Contains(p.Err.Error(), filepath.FromSlash(claudeManifest)) {
			t.Errorf("%s: got %+v", manifest, p)
		}
	}
}

func TestClaudeArguments(t *testing.T) {
	for _, c := range [][3]string{
		{"$1|$0|$ARGUMENTS[1]|$ARGUMENTS", `"a b" it's`, `it's|a b|it's|"a b" it's`},
		{"costs $5, $$ and $1st", "a b", "costs $5, $$ and $1st\n\nArguments: a b"},
		{"$0 $1", "$1 ${CLAUDE_PLUGIN_ROOT}", "$1 ${CLAUDE_PLUGIN_ROOT}"},
		{"${CLAUDE_PLUGIN_ROOT} ${CLAUDE_SKILL_DIR} [$ARGUMENTS]", "", "/p ${CLAUDE_SKILL_DIR} []"},
		{"$issue [$branch] $issues $HOME", "7", "7 [] $issues $HOME"},
		{`\$0.50 \\$0 \$issue \$HOME \${CLAUDE_SESSION_ID}`, "a", `$0.50 \\a $issue \$HOME \s1`},
	} {
		if got := (Template{Kind: KindCommand, Claude: true, PackageDir: "/p", SessionID: "s1", Arguments: []string{"issue", "branch"}, Body: c[0]}).Expand(c[1]); got != c[2] {
			t.Errorf("%q with %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestClaudeFrontMatterNeedsNoQuotes(t *testing.T) {
	skill := Template{Kind: KindSkill, Claude: true}
	_, err := skill.read("---\ndescription: Use when: \"x\"\nContext: more\nargument-hint: [a] [b]\ntools:\n  - Read\nmetadata:\n  context: fork\n---\nbody")
	if err != nil || skill.Description != `Use when: "x" Context: more` || skill.ArgumentHint != "[a] [b]" || skill.MayUse("bash") || skill.Subagent {
		t.Errorf("got %+v, %v", skill, err)
	}
}

func TestAMisplacedPartIsNamed(t *testing.T) {
	for want, content := range map[string]files{
		".claude-plugin/skills: not read: it belongs at skills": {claudeManifest: `{"name":"p"}`, ".claude-plugin/skills/a/SKILL.md": "", "commands/a.md": ""},
		"hooks.json: not read: it belongs at hooks/hooks.json":  {claudeManifest: `{"name":"p"}`, "hooks.json": "{}", "commands/a.md": ""},
		"skills: not read: list it under contributes":           {ManifestName: `{"name":"p"}`, "skills/a/SKILL.md": ""},
	} {
		if p := Load(writePackage(t, content)); len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], want) {
			t.Errorf("got %q, want %q", p.Warnings, want)
		}
	}
	if err := Load(writePackage(t, files{"plugin.json": "{}"})).Err; err == nil || !strings.Contains(err.Error(), claudeManifest) {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatTheManifestNamesIsNotMisplaced(t *testing.T) {
	p := Load(writePackage(t, files{
		claudeManifest: `{"name":"p", "hooks":"./hooks.json", "mcpServers":"./mcp.json"}`, "commands/a.md": "",
		"hooks.json": `{"hooks": {"Stop": [{"hooks": [{"type": "prompt", "prompt": "a"}]}]}}`, "mcp.json": `{"mcpServers": {}}`,
	}))
	if got := strings.Join(p.Warnings, "\n"); len(p.Warnings) != 1 || strings.Contains(got, "belongs") {
		t.Errorf("got %q", got)
	}
}
