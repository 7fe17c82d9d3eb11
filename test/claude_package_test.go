package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// writeUnder writes files in a folder of the world, and returns its path.
func (w *world) writeUnder(folder string, files map[string]string) string {
	for name, text := range files {
		w.write(filepath.Join(w.dir, folder, name), text)
	}
	return filepath.Join(w.dir, folder)
}

func (w *world) commitAll(dir string) (commit string) {
	const script = `cd "$0" && git init -q && git add . && git -c user.name=n -c user.email=n@example.com commit -qm release && git rev-parse HEAD`
	return strings.TrimSpace(w.exec("sh", "-c", script, dir).ok(w.t))
}

func TestAClaudePackageFollowsItsOwnRules(t *testing.T) {
	w := newWorld(t)
	dir := w.writeUnder("pack", map[string]string{
		".claude-plugin/plugin.json":     `{"name": "pack", "author": {"name": "n"}, "lspServers": {}}`,
		".codex-plugin/plugin.json":      `{"name": "other"}`,
		"CLAUDE.md":                      "FOR-CONTRIBUTORS",
		"commands/fix.md":                "Fix $0 for $1 at $9, see ${CLAUDE_PLUGIN_ROOT}/notes.md !`touch ran`",
		"skills/tidy/SKILL.md":           "---\ndescription: Use when: it is messy\n---\nTidy $ARGUMENTS by ${CLAUDE_SKILL_DIR}",
		"skills/tidy/references/long.md": "REFERENCE",
		"agents/critic.md":               "---\ndescription: Finds faults\nmodel: fable\ndisallowedTools: Write, Edit, Bash(rm:*)\n---\nYou are the CRITIC.",
	})
	notice := w.pluginCLI("install", "--yes", dir).ok(t)
	has(t, notice, "lspServers: not run", `"commands/fix.md": not run: a command after "!"`, "tidy: Use when: it is messy")
	lacks(t, notice, "author")
	root := w.pluginShown("pack").Root

	w.start().ask(`/pack:fix "a b" c`)
	equal(t, w.lastPrompt(), "Fix a b for c at $9, see "+root+"/notes.md !`touch ran`")
	w.ask("/tidy a.go")
	has(t, w.lastPrompt(), "Tidy a.go by "+filepath.Join(root, "skills", "tidy"))
	lacks(t, w.sent(), "REFERENCE", "FOR-CONTRIBUTORS", "Arguments:")
	equal(t, w.ask("/pack:critic look").Model, "mock/big")
	offered := strings.Join(toolsOffered(w.lastRequest()), " ")
	has(t, offered, "read_file")
	lacks(t, offered, "bash", "write_file", "edit_file", "delete_file")
	equal(t, w.onDisk("ran"), false)
}

func TestASkillsFilesAreReadThroughTheGuards(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = 'allow'\ndeny = ['Read(/**/denied.md)']")
	dir := w.writeUnder("pack", map[string]string{
		".claude-plugin/plugin.json":  `{"name": "pack"}`,
		"outside.md":                  "OUTSIDE",
		"skills/tidy/SKILL.md":        "---\ndescription: Tidies\n---\nSee references/a.md",
		"skills/tidy/references/a.md": "FACT hunter2\n",
		"skills/tidy/.env":            "KEY=OUTSIDE",
		"skills/tidy/denied.md":       "OUTSIDE",
	})
	skill := filepath.Join(dir, "skills", "tidy")
	must(t, os.Symlink(filepath.Join(dir, "outside.md"), filepath.Join(skill, "link.md")))
	w.use(dir)
	guard := w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "***")).Watch(extension.PointInferenceRequest)
	has(t, w.start().carriesOut(chatCall("run_skill", obj{"name": "tidy"})), skill)
	has(t, w.carriesOut(chatRead(skill+"/references/a.md")), "FACT ***")
	calls := guard.Calls(extension.PointInferenceRequest)
	has(t, string(calls[len(calls)-1].Payload), w.uri(skill+"/references/a.md"))
	has(t, w.carriesOut(chatCall("glob", obj{"pattern": skill + "/**/a.md"})), "references/a.md", skill)
	found := w.carriesOut(chatCall("grep", obj{"pattern": "FACT|OUTSIDE", "path": skill}))
	has(t, found, "FACT ***")
	lacks(t, found, "OUTSIDE")
	for name, why := range map[string]string{"../../outside.md": "outside", "link.md": "outside", ".env": "withheld", "denied.md": "denied"} {
		has(t, w.carriesOut(chatRead(skill+"/"+name)), why)
		lacks(t, w.sent(), "OUTSIDE")
	}
	has(t, w.carriesOut(chatWrite(skill+"/new.md", "x")), "outside the workspace")
}

func (w *world) marketplace(entries ...obj) string {
	text, err := json.Marshal(obj{"name": "shop", "plugins": entries})
	must(w.t, err)
	return w.writeUnder("shop", map[string]string{
		".claude-plugin/marketplace.json":        string(text),
		"plugins/one/.claude-plugin/plugin.json": `{"name": "one", "version": "1"}`,
		"plugins/one/commands/go.md":             "ONE",
		"skills/a/SKILL.md":                      "---\ndescription: Skill A\n---\nA",
		"skills/b/SKILL.md":                      "---\ndescription: Skill B\n---\nB",
	})
}

func TestInstallingFromAMarketplace(t *testing.T) {
	w := newWorld(t)
	far := w.writeUnder("far", map[string]string{"sub/commands/old.md": "OLD"})
	pinned := w.commitAll(far)
	w.commitAll(w.writeUnder("far", map[string]string{"sub/commands/new.md": "NEW"}))
	shop := w.marketplace(
		obj{"name": "one", "description": "The first", "source": "./plugins/one"},
		obj{"name": "picked", "source": "./", "strict": false, "skills": []string{"./skills/a"}},
		obj{"name": "far", "source": obj{"source": "git-subdir", "url": editor.URI(far), "path": "sub", "ref": "gone", "sha": pinned}},
		obj{"name": "npm", "source": obj{"source": "npm", "package": "x"}},
		obj{"name": "up", "source": "../far/sub"},
		obj{"name": "linked", "source": "./link"},
		obj{"name": "option", "source": obj{"source": "url", "url": editor.URI(far), "ref": "--upload-pack=x"}})
	must(t, os.Symlink(far, filepath.Join(shop, "link")))

	listed := w.pluginCLI("install", "--yes", shop)
	listed.fails(t, "--plugin NAME")
	has(t, listed.stdout, "one", "The first", "picked")
	w.pluginCLI("link", "--yes", shop).fails(t, "marketplace")
	for name, why := range map[string]string{"npm": "not supported", "up": "inside", "linked": "no folder", "option": "not a branch", "none": "no plugin"} {
		w.pluginCLI("install", "--yes", "--plugin", name, shop).fails(t, why)
	}
	equal(t, w.pluginCopies(), 0)

	install := func(name string) string {
		w.pluginCLI("install", "--yes", "--plugin", name, shop).ok(t)
		return w.pluginCLI("show", name).ok(t)
	}
	picked, fetched := install("picked"), install("far")
	has(t, picked, "Skill A")
	lacks(t, picked, "Skill B")
	has(t, fetched, "command       old", pinned, editor.URI(far))
	lacks(t, fetched, "command       new")
	install("one")
	w.write(filepath.Join(shop, "plugins/one/.claude-plugin/plugin.json"), `{"name": "one", "version": "2"}`)
	has(t, w.pluginCLI("update", "--yes", "one").ok(t), "Updated one 2")
}

func TestAnEditorChoosesFromAMarketplace(t *testing.T) {
	w := newWorld(t)
	shop := w.marketplace(obj{"name": "all", "source": "./"}, obj{"name": "one", "description": "The first", "source": "./plugins/one"})
	w.commitAll(shop)
	w.startRich().replies(reply{"Choose a plugin", "one: The first"}, trusts, trusts)
	equal(t, w.changePlugin(obj{"do": "install", "source": editor.URI(shop)}).Plugins[0].Name, "one")
	equal(t, w.changePlugin(obj{"do": "install", "source": shop, "name": "all"}).Plugins[0].Name, "all")
	w.ask("/one:go now")
	equal(t, w.lastPrompt(), "ONE\n\nArguments: now")
}

func TestAnotherManifestDoesNotHideTheLossOfAGuard(t *testing.T) {
	w := newWorld(t)
	dir := w.pluginSource("guard", `"entry": "./run", "required": true`)
	w.write(filepath.Join(dir, ".claude-plugin", "plugin.json"), `{"name": "guard"}`)
	w.pluginCLI("link", "--yes", dir).ok(t)
	must(t, os.Remove(filepath.Join(dir, "reasonix-plugin.json")))
	w.cli("ask", "hi").fails(t, "guard")
	w.modelCalls(0)
}

func TestAHookOfAMarketplacesEntryRunsOnceInstalled(t *testing.T) {
	w := newWorld(t)
	hook := obj{"type": "command", "command": `cat "${CLAUDE_PLUGIN_ROOT}/commands/go.md"`}
	shop := w.marketplace(obj{"name": "one", "source": "./plugins/one", "hooks": obj{"SessionStart": []obj{{"hooks": []obj{hook}}}}})
	has(t, w.pluginCLI("install", "--yes", "--plugin", "one", shop).ok(t), "SessionStart", "FULL TRUST")
	w.cli("ask", "hi").ok(t)
	has(t, w.sent(), "ONE")
}
