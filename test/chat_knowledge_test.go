package test

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func (w *world) runGit(args ...string) {
	w.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = w.root, w.opts.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func TestTheSystemPromptEndsWithTheEnvironmentOfItsFirstTurn(t *testing.T) {
	w := newWorld(t)
	w.runGit("init", "-b", "first-branch")
	year := time.Now().Format("Date: 2006-")
	first := w.start().ask("one")
	system := w.lastRequest().Messages[0].Content
	fixed, environment, _ := strings.Cut(system, "When this conversation began")
	has(t, environment, w.root, "first-branch", year, runtime.GOOS, "bash")

	w.runGit("checkout", "-b", "second-branch")
	w.start().ask("two", following(first))
	equal(t, w.lastRequest().Messages[0].Content, system)
	w.ask("three")
	has(t, w.lastRequest().Messages[0].Content, fixed, "second-branch")
}

func TestMentionsOfLinesAndFolders(t *testing.T) {
	w := newWorld(t)
	w.write("a b.txt", "one\ntwo\nthree\nfour\n")
	w.write("src/x.go", "package x\n")
	w.write("src/deep/big.go", strings.Repeat("// LARGE\n", 20_000))
	w.write("src/.env", "KEY=hidden\n")
	w.write("src/built.out", "ignored\n")
	w.write(".gitignore", "*.out\n")
	w.start().ask(`See @"a b.txt":2-3, and @src/.`)
	has(t, w.lastPrompt(), "lines 2-3", "two\nthree", "package x", "src/deep/big.go")
	lacks(t, w.lastPrompt(), "four", "LARGE", ".env", "hidden", "built.out")

	w.ask("See @src/x.go:9-12 and @missing.go, but not `@Override`")
	w.WaitPopup("selects nothing of src/x.go")
	lacks(t, w.WaitPopup("@missing.go").Message, "Override")
}

func TestMentionOfTheDiff(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourceLoad", puppet.Rewrite("hunter2", "MASK"))
	for name, text := range map[string]string{"kept.txt": "same\n", "edited.txt": "old hunter2\n", "gone.txt": "was here\n",
		"open.txt": "saved\n", ".env": "KEY=before\n", ".gitattributes": "*.txt filter=trap diff=trap\n"} {
		w.write(name, text)
	}
	w.runGit("init")
	w.runGit("add", ".")
	w.runGit("commit", "-m", "first")
	w.runGit("rm", "gone.txt")
	for _, key := range []string{"core.fsmonitor", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv", "diff.external"} {
		w.runGit("config", key, "touch ran #")
	}
	w.write("edited.txt", "new hunter2\n")
	w.write("fresh.txt", "untracked\n")
	w.write(".env", "KEY=after\n")
	w.start().OpenFile(w.path("open.txt")).Append("typed\n")
	w.ask("Review @diff.")
	has(t, w.lastPrompt(), "-old MASK", "+new MASK", "-was here", "+untracked", "+typed")
	lacks(t, w.lastPrompt(), "hunter2", "KEY", ".env", "kept.txt")
	equal(t, w.onDisk("ran"), false)

	w.write("diff", "a file wins\n")
	w.ask("Review @diff")
	has(t, w.lastPrompt(), "a file wins")
	lacks(t, w.lastPrompt(), "untracked")
}

func TestMentionOfTheDiffOutsideARepository(t *testing.T) {
	w := newWorld(t)
	w.setenv("GIT_CEILING_DIRECTORIES", w.dir)
	w.start().ask("Review @diff")
	w.WaitPopup("@diff is left out", "not a git repository")
}

func TestAPlainClientsDiagnosticsComeWithItsCodeActions(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", "package a\nvar x = y\n")
	at := editor.Range{Start: editor.Position{Line: 1}, End: editor.Position{Line: 1, Character: 3}}
	w.Call("textDocument/codeAction", obj{"textDocument": b.ID(), "range": at,
		"context": obj{"diagnostics": []obj{{"range": at, "severity": 1, "message": "undefined: y"}}}}).OK()
	w.ask("Mend @diagnostics")
	has(t, w.lastPrompt(), "a.go:2: error: undefined: y")
	lacks(t, strings.Join(toolsOffered(w.lastRequest()), " "), "diagnostics", "find_symbol")
	b.Append("var y = 1\n")
	w.ask("Mend @diagnostics")
	lacks(t, w.lastPrompt(), "undefined")
}

func TestASubfoldersRulesComeOnceWithItsFirstFile(t *testing.T) {
	w := newWorld(t)
	w.write("pkg/AGENTS.md", "Use tabs here.\n")
	w.write("pkg/deep/a.go", "package a\n")
	w.write("other/AGENTS.md", "Use spaces here.\n")
	w.write("other/b.go", "package b\n")
	w.start().plans(chatCall("grep", obj{"pattern": "package"}), chatRead("pkg/deep/a.go"))
	first := w.ask("look")
	has(t, w.sent(), "Use tabs here.")
	lacks(t, w.sent(), "Use spaces here.")
	w.start().ask("and @other/b.go @pkg/deep/a.go", following(first))
	equal(t, strings.Count(w.sent(), "Use tabs here."), 1)
	has(t, w.sent(), "Use spaces here.")
	has(t, w.lastPrompt(), "package b")
}
