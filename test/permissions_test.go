package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func (w *world) approvalsAsked() int { return len(w.Received("window/showMessageRequest")) }

func TestRulesDecideBeforeTheKeys(t *testing.T) {
	const lists = `allow = ["Bash(echo one:*)", "Bash(echo two:*)", "Bash(echo three:*)"]
ask = ["Bash(echo two:*)", "Bash(echo three:*)"]
deny = ["Bash(echo three:*)"]
`
	type expectation struct {
		key, command, told string
		asked              int
	}
	each(t, map[string]expectation{
		"allow beats the key":   {"deny", "echo one a", "one a", 0},
		"ask beats allow":       {"allow", "echo two", "the user refused", 1},
		"deny beats ask":        {"allow", "echo one; echo three", "denied by the user's permissions", 0},
		"one part is not all":   {"ask", "echo one && echo four", "the user refused", 1},
		"a substitution asks":   {"ask", "echo one $(echo one)", "the user refused", 1},
		"unless the key allows": {"allow", "echo one $(echo one)", "one one", 0},
	}, func(t *testing.T, w *world, c expectation) {
		w.config("[permissions]\nbash = \"" + c.key + "\"\n" + lists)
		has(t, w.start().carriesOut(chatBash(c.command)), c.told)
		equal(t, w.approvalsAsked(), c.asked)
	})
}

func TestARuleThatNamesNoToolIsReportedOnce(t *testing.T) {
	w := newWorld(t)
	w.start().ask("hi")
	offered := toolsOffered(w.lastRequest())
	w.config(`[permissions]
deny = ["Reed(notes/*)", "Read(x)", "Write(y)", "mcp__docs", "job_*"]
ask = ["` + strings.Join(offered, `", "`) + `"]`)
	w.start().ask("hi")
	w.ask("again")
	equal(t, w.WaitPopup("names no tool").Message, `Permissions: "Reed(notes/*)" names no tool, so it has no effect`)
	w.shownOnce("names no tool")
}

func TestAlwaysAllowIsRememberedListedAndForgotten(t *testing.T) {
	w := newWorld(t)
	w.start().Choose("Always allow Bash(echo one:*)")
	has(t, w.carriesOut(chatBash("echo one a")), "one a")
	w.WaitFor("window/showMessageRequest", `"Allow"`, `"Always allow bash=echo one a"`, `"Deny"`)

	has(t, w.start().carriesOut(chatBash("echo one b")), "one b")
	equal(t, w.approvalsAsked(), 0)
	has(t, string(w.Run("permissions", obj{"do": "list"}).OK().Result), "Bash(echo one:*)")
	equal(t, w.cli("permissions").ok(t), "Bash(echo one:*)\n")

	home := w.opts.Roots
	w.opts.Roots = []string{editor.URI(w.folder("other"))}
	has(t, w.start().carriesOut(chatBash("echo one c")), "the user refused")

	w.opts.Roots = home
	w.start().Choose("Forget Bash(echo one")
	w.Run("permissions", nil).OK()
	w.Until("the rule to go", func() bool { return w.cli("permissions").ok(t) == "" })
	has(t, w.carriesOut(chatBash("echo one d")), "the user refused")
	w.cli("permissions", "forget", "Bash(echo one:*)").fails(t, "no rule")
}

func TestAnExactRuleAllowsNothingElse(t *testing.T) {
	w := newWorld(t)
	w.start().Choose("Always allow")
	w.carriesOut(chatBash("echo *\necho b"))
	w.Choose("Deny")
	lacks(t, w.carriesOut(chatBash("echo *\necho b")), "refused")
	has(t, w.carriesOut(chatBash("echo a\necho b")), "refused")
	listed := w.cli("permissions").ok(t)
	w.cli("permissions", "forget", listed[:len(listed)-1]).ok(t)
	has(t, w.carriesOut(chatBash("echo *\necho b")), "refused")
}

func TestARepositoryAddsNoRule(t *testing.T) {
	w := newWorld(t)
	w.start().Configure(obj{"permissions": obj{"allow": []string{"Bash"}}})
	w.WaitPopup("Ignored editor settings", "permissions.allow")
	has(t, w.carriesOut(chatBash("echo one")), "the user refused")
}

func TestARuleThatIsMistypedIsNamed(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\ndeny = [\"git push\"]\n")
	w.start().try("hi").Refused("permissions.deny", `"git push" is no rule`)
}

func TestAReadRuleHoldsForGrepAndThroughLinks(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\ndeny = [\"Read(notes/*)\"]\n")
	w.write("notes/a.txt", "plan alpha\n")
	w.write("b.txt", "plan beta\n")
	must(t, os.Symlink(w.path("notes/a.txt"), w.path("link.txt")))
	w.start()
	for _, path := range []string{"notes/a.txt", "./notes/../notes/a.txt", w.path("notes/a.txt"), "link.txt"} {
		has(t, w.carriesOut(chatRead(path)), "denied")
	}
	equal(t, w.carriesOut(chatCall("grep", obj{"pattern": "plan"})), "b.txt:1:plan beta")
}

func TestSomeChangesAreAlwaysReviewed(t *testing.T) {
	each(t, map[string]string{
		"a hook": ".git/hooks/pre-commit", "in another case": "sub/.VSCode/tasks.json", "through a link": "hooks/pre-push",
		"where a protected name leads": "editor/languages.toml", "a plugin's": "plugin/main.py", "by an ask rule": "sql/1.sql",
	}, func(t *testing.T, w *world, path string) {
		w.config("[permissions]\nwrite = \"allow\"\nallow = [\"Edit\"]\nask = [\"Edit(sql)\"]\n")
		w.write(".git/hooks/keep", "")
		w.write("editor/keep", "")
		must(t, os.Symlink(w.path(".git/hooks"), w.path("hooks")))
		must(t, os.Symlink(w.path("editor"), w.path(".helix")))
		w.use(filepath.Dir(w.write("plugin/reasonix-plugin.json", `{"name": "kit"}`)))
		lacks(t, w.start().carriesOut(chatWrite("plain.txt", "text\n")), "blocked", "error")

		call := chatWrite(path, "run me\n")
		w.plans(call)
		pending := w.begin("go on")
		w.reviews("Reject", "+run me")
		pending.Wait().OK()
		has(t, w.toldOf(call), "blocked")
		equal(t, w.onDisk(path), false)
	})
}

func TestAPluginsGrantSkipsNoSuchReview(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"deny\"\n")
	w.plugin("p").On("permission.decision", puppet.Answer(obj{"decision": "allow"}))
	w.start().plans(chatWrite(".vscode/tasks.json", "{}\n"))
	pending := w.begin("go on")
	w.reviews("Reject", "+{}")
	pending.Wait().OK()
	equal(t, w.onDisk(".vscode/tasks.json"), false)
}
