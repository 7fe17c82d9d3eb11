package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func describedSkill(description, body string) string {
	return "---\ndescription: " + description + "\n---\n" + body
}

func TestOwnSkillsAndCommandsComeFromTheStandardPlaces(t *testing.T) {
	w := newWorld(t)
	w.contributor(map[string]string{"commands/greet.md": "PLUGIN"})
	w.writeUnder("project", map[string]string{
		".reasonix/skills/both/SKILL.md": describedSkill("From reasonix", "FIRST"),
		".claude/skills/both/SKILL.md":   describedSkill("From claude", "SECOND"),
		".claude/commands/git/fix.md":    "\ufeffFix $0\r\n",
		".claude/commands/kit/greet.md":  "IMPOSTOR",
		".reasonix/commands/say.md":      "Say $1",
	})
	home := w.writeUnder("home", map[string]string{
		".claude/commands/say.md": "USER",
		"dotfiles/mine/SKILL.md":  describedSkill("The user's", "MINE"),
		"dotfiles/mine/more.md":   "MORE",
		".agents/skills/.keep":    "",
	})
	must(t, os.Symlink(filepath.Join(home, "dotfiles", "mine"), filepath.Join(home, ".agents", "skills", "mine")))
	w.writeUnder("reasonix-home", map[string]string{"commands/home.md": "HOME"})
	w.start()
	for typed, want := range map[string]string{"/git:fix a b": "Fix a", "/say a b": "Say a", "/home": "HOME", "/kit:greet": "PLUGIN"} {
		w.ask(typed)
		equal(t, w.lastPrompt(), want)
	}
	has(t, string(w.lastRequest().Body), "both: From reasonix", "mine: The user")
	lacks(t, string(w.lastRequest().Body), "From claude")
	has(t, w.carriesOut(chatCall("run_skill", obj{"name": "both"})), "FIRST")
	has(t, w.carriesOut(chatRead(filepath.Join(home, ".agents", "skills", "mine", "more.md"))), "MORE")

	w.write(".claude/commands/later.md", "LATER")
	has(t, string(w.Call("reasonix/suggest", obj{"text": "/lat"}).OK().Result), "/later")
	w.ask("/later")
	equal(t, w.lastPrompt(), "LATER")
}

func TestAProjectsSkillsHaveLimits(t *testing.T) {
	w := newWorld(t)
	w.config("[privacy]\nexclude = ['hidden*']")
	outside := w.writeUnder("outside", map[string]string{"SKILL.md": describedSkill("OUTSIDE", "OUTSIDE")})
	w.writeUnder("project", map[string]string{
		".claude/skills/fork/SKILL.md":   "---\ndescription: Has hunter2\ncontext: fork\nmodel: mock/small\nallowed-tools: Bash\n---\nSteps hunter2 !`touch ran`",
		".claude/skills/hidden/SKILL.md": describedSkill("EXCLUDED", "EXCLUDED"),
		".claude/commands/hidden2.md":    "EXCLUDED",
	})
	must(t, os.Symlink(outside, w.path(".claude/skills/out")))
	guard := w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "***")).Watch(extension.PointInferenceRequest)
	w.start().ask("hi")
	has(t, string(w.lastRequest().Body), "fork: Has ***")
	has(t, string(guard.Wait(extension.PointInferenceRequest).Payload), w.uri(".claude/skills/fork/SKILL.md"))
	w.WaitPopup("a link to outside")
	w.try("/hidden2").Refused("withheld")
	w.ask("/out")

	w.Choose("Deny")
	w.plans(chatBash("touch ran"))
	equal(t, w.ask("/fork").Model, "mock/big")
	has(t, w.sent(), "Steps ***", "the user refused")
	equal(t, toolsOffered(w.lastRequest()), []string{"bash", "job_output", "job_kill"})
	equal(t, w.onDisk("ran"), false)
	for _, request := range w.model.Requests() {
		lacks(t, string(request.Body), "hunter2", "EXCLUDED", "OUTSIDE")
	}
}

func TestRulesComeFromTheStandardPlaces(t *testing.T) {
	w := newWorld(t)
	w.writeUnder("home", map[string]string{".claude/CLAUDE.md": "USER-CLAUDE @~/style.md", "style.md": "USER-STYLE", "private.md": "PRIVATE"})
	w.writeUnder("project", map[string]string{
		"CLAUDE.md":           "PROJECT-CLAUDE, see @docs/a.md. Not `@docs/b.md`, @nobody, @.env, @~/private.md or @../home/private.md",
		"CLAUDE.local.md":     "LOCAL",
		"docs/a.md":           "IMPORTED @../CLAUDE.md",
		"docs/b.md":           "PRIVATE",
		".env":                "PRIVATE",
		".claude/rules/a.md":  "ALWAYS",
		".claude/rules/go.md": "---\npaths:\n  - \"src/**/*.{go,mod}\"\n---\nSCOPED",
		"src/CLAUDE.md":       "SUBFOLDER",
		"src/a.go":            "package a\n",
	})
	w.start().ask("hi")
	has(t, w.sent(), "USER-CLAUDE", "USER-STYLE", "PROJECT-CLAUDE", "IMPORTED", "LOCAL", "ALWAYS")
	lacks(t, w.sent(), "PRIVATE", "SCOPED", "SUBFOLDER")
	w.carriesOut(chatRead("src/a.go"))
	has(t, w.sent(), "SCOPED", "SUBFOLDER")

	w.write("AGENTS.md", "PROJECT-AGENTS")
	w.writeUnder("reasonix-home", map[string]string{"REASONIX.md": "USER-REASONIX"})
	w.ask("hi")
	has(t, w.sent(), "PROJECT-AGENTS", "USER-REASONIX")
	lacks(t, w.sent(), "PROJECT-CLAUDE", "USER-CLAUDE")
}

func TestAnUntrustedWorkspaceSuppliesNoSkillCommandOrRule(t *testing.T) {
	w := newWorld(t)
	w.opts.InitOptions = obj{"untrusted": true}
	w.writeUnder("project", map[string]string{"CLAUDE.md": "THEIRS", ".claude/rules/a.md": "THEIRS", ".claude/commands/go.md": "THEIRS",
		".agents/skills/s/SKILL.md": describedSkill("THEIRS", "THEIRS")})
	w.writeUnder("home", map[string]string{".claude/CLAUDE.md": "MY-RULES", ".claude/commands/go.md": "MY-COMMAND"})
	w.start().ask("/s", following(w.ask("/go")))
	has(t, w.sent(), "MY-RULES", "MY-COMMAND")
	lacks(t, string(w.lastRequest().Body), "THEIRS")
}

func TestAReadRuleCoversASubfoldersRules(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\ndeny = ['Read(hr/*.md)']")
	for name, text := range map[string]string{"hr/AGENTS.md": "DENIED", "hr/a.txt": "a", "src/AGENTS.md": "ALLOWED", "src/a.txt": "a"} {
		w.write(name, text)
	}
	w.plans(chatRead("hr/a.txt"), chatRead("src/a.txt"))
	has(t, w.cli("ask", "go").stderr, "your permissions keep hr/AGENTS.md")
	has(t, w.sent(), "ALLOWED")
	lacks(t, w.sent(), "DENIED")
}
