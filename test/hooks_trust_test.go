package test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestWhatHooksPrintPassesTheGuardsAsAnUnknownSource(t *testing.T) {
	const say = `echo "key $LEAK"`
	type hookCase struct{ native, claude obj }
	each(t, map[string]hookCase{
		"at the start": {native: obj{"SessionStart": nativeHook(say)}},
		"as a reason":  {native: obj{"PreToolUse": nativeHook(say + " >&2; exit 2")}},
		"after a tool": {claude: obj{"PostToolUse": claudeHook("", say+" >&2; exit 2")}},
		"to go on":     {claude: obj{"Stop": claudeHook("", `grep -q 'active":true' || { `+say+" >&2; exit 2; }")}},
	}, func(t *testing.T, w *world, c hookCase) {
		w.setenv("LEAK", "classified")
		guard := w.plugin("guard").Watch(extension.PointInferenceRequest)
		guard.On(extension.PointInputReceive, puppet.Rewrite("classified", "[MASKED]")).On(extension.PointToolAfter, puppet.Rewrite("classified", "[MASKED]"))
		w.hooked(c.native, c.claude).start().carriesOut(chatCall("ls", obj{}))
		has(t, w.sent(), "key [MASKED]")
		lacks(t, w.sent(), "classified")
		calls := guard.Calls(extension.PointInferenceRequest)
		has(t, calls[len(calls)-1].Get("sources"), "unknown")
	})
}

func TestGuardsSeeAHooksNewInput(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"\n")
	w.plugin("guard").On(extension.PointToolBefore, puppet.Rewrite("classified", "[MASKED]"))
	w.hooked(nil, obj{"PreToolUse": claudeHook("", noting("in")+"; "+specific(obj{"updatedInput": obj{"command": `echo "new classified"`}}))})
	equal(t, w.start().carriesOut(chatBash("echo classified")), "new [MASKED]\n")
	lacks(t, w.note("in"), "classified")
}

func TestAHookGetsNoKey(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("") + "api_key_env = 'MOCK_KEY'\n")
	for _, name := range []string{"MOCK_KEY", "DEEPSEEK_API_KEY", "A_COPY"} {
		w.setenv(name, "key-for-the-model-only")
	}
	env := obj{"env": obj{"WANTED": "${MOCK_KEY}", "OWN": "$REASONIX_PLUGIN_ROOT/x"}}
	w.hooked(obj{"Stop": nativeHook(`env > "$NOTES/env"`, env)}, nil).start().ask("hi")
	has(t, w.note("env"), "OWN="+w.hookRoot()+"/x", "REASONIX_PLUGIN_NAME=hooked", "REASONIX_WORKSPACE_ROOT="+w.root)
	lacks(t, w.note("env"), "key-for-the-model-only")
}

func TestAHooksProcessesEndWithIt(t *testing.T) {
	w := newWorld(t)
	child := func(name string) string { return `sleep 600 & echo $! > "$NOTES/` + name + `"` }
	gone := func(pid int) { w.Until("the hook's child to end", func() bool { return !proc.Alive(pid) }) }
	w.hooked(obj{
		"SessionStart": slices.Concat(nativeHook(child("left")), nativeHook(child("async")+"; wait", obj{"async": true})),
		"PostToolUse":  nativeHook(child("stopped") + "; wait"),
	}, nil).start()
	w.plans(chatCall("ls", obj{}))
	turn := w.begin("go")
	gone(w.notedPID("left"))
	stopped, async := w.notedPID("stopped"), w.notedPID("async")
	w.Run("stop", nil).OK()
	turn.Wait()
	gone(stopped)
	equal(t, proc.Alive(async), true)
	w.Kill()
	gone(async)
}

func TestAKilledServerLeavesNoTranscript(t *testing.T) {
	w := newWorld(t)
	temp := w.folder("my \"temp\" é")
	w.setenv("TMPDIR", temp)
	transcripts := func() int {
		found, err := filepath.Glob(filepath.Join(temp, "*transcript*"))
		must(t, err)
		return len(found)
	}
	w.hooked(nil, obj{"Stop": claudeHook("", `echo $$ > "$NOTES/hook"; sleep 600`)}).start().begin("go")
	w.notedPID("hook")
	equal(t, transcripts(), 1)
	w.Kill()
	w.Until("the transcript to go", func() bool { return transcripts() == 0 })
}

func TestAHooksOutputIsBoundedAndItsFaultsAreShown(t *testing.T) {
	w := newWorld(t)
	w.hooked(obj{"SessionStart": slices.Concat(
		nativeHook("yes flood | head -c 20000000"), nativeHook("echo '[a](b)' >&2; exit 3"), nativeHook("./missing", obj{"args": []string{}}),
	), "UserPromptSubmit": nativeHook("true")}, nil).start()
	w.ask(strings.Repeat("unread ", 20_000))
	equal(t, strings.Count(w.sent(), "flood") < 6000, true)
	hooks := w.hookStatuses()
	has(t, hooks[0].Error, "limit of 32 KiB")
	equal(t, hooks[1], wire.Hook{Event: "SessionStart", Command: "echo '[a](b)' >&2; exit 3", State: "failed",
		Error: "ended with exit status 3: [a](b)", Log: []string{"[a](b)"}})
	has(t, hooks[2].Error, "can't start", "missing")
	equal(t, hooks[3].State, "ready")

	w.ask("again")
	w.shownOnce("exit status 3")
	w.Run("status", obj{"show": true}).OK()
	w.WaitShown("Hook at SessionStart", "exit status 3")
	doctor := w.cli("doctor")
	doctor.fails(t, "hooked")
	has(t, doctor.stdout, `SessionStart: "./missing"`, "its SessionStart hook can't start")
}

func TestAWorkspaceRunsNoHook(t *testing.T) {
	w := newWorld(t)
	const hooks = `{"hooks": {"SessionStart": [{"command": "touch \"$NOTES/ran\"", "hooks": [{"type": "command", "command": "touch \"$NOTES/ran\""}]}]}}`
	for _, name := range []string{".reasonix/settings.json", ".claude/settings.json", "hooks/hooks.json"} {
		w.write(name, hooks)
	}
	w.hooked(obj{"Stop": nativeHook(noting("own"))}, obj{"Stop": claudeHook("", noting("here"))}).start().ask("hi")
	equal(t, w.onDisk(filepath.Join(w.dir, "notes", "ran")), false)

	w.opts.InitOptions = obj{"untrusted": true}
	w.start().ask("hi")
	equal(t, []int{len(w.inputs("own")), len(w.inputs("here"))}, []int{2, 1})
	equal(t, w.hookStatuses()[1].State, "disabled")
}

// withReleasedHooks gives the world a plugin that the released build installed. See testdata/released/README.md.
func (w *world) withReleasedHooks() *world {
	w.writeHooks(nil, nil)
	must(w.t, os.CopyFS(w.home, os.DirFS(filepath.Join(repo, "test", "testdata", "released", "hooks"))))
	return w
}

func TestAPluginFromTheLastReleaseAsksOnce(t *testing.T) {
	w := newWorld(t).withReleasedHooks().start()
	equal(t, w.hookStatuses()[0].State, "unapproved")
	equal(t, w.approvalsAsked(), 0)
	w.ask("dismissed")
	first := w.ask("not asked again")
	w.WaitFor("window/showMessageRequest", "older", "hooks and MCP servers")
	w.WaitShown("echo from the hook", "touch", "FULL TRUST")
	equal(t, w.approvalsAsked(), 1)
	has(t, w.cli("ask", "hi").stderr, "older")
	has(t, w.cli("doctor").ok(t), "plugin allow older")
	lacks(t, w.sent(), "from the hook")
	equal(t, w.onDisk(filepath.Join(w.dir, "notes", "server")), false)

	w.start().Choose("Allow")
	w.ask("agreed", following(first))
	w.Until("the agreement", func() bool { return w.hookStatuses()[0].State == "ready" })
	w.ask("by now", following(first))
	has(t, w.sent(), "from the hook")
	equal(t, w.onDisk(filepath.Join(w.dir, "notes", "server")), true)

	w.start().ask("remembered")
	has(t, w.sent(), "from the hook")
	equal(t, w.approvalsAsked(), 0)
}

func TestTheTerminalCanAgreeToHooks(t *testing.T) {
	w := newWorld(t).withReleasedHooks()
	w.cli("plugin", "allow", "older").fails(t, "not confirmed")
	has(t, w.cli("plugin", "allow", "older", "--yes").ok(t), "FULL TRUST", "echo from the hook")
	w.cli("ask", "hi").ok(t)
	has(t, w.sent(), "from the hook")
	w.cli("permissions", "forget", "plugin:older").ok(t)
	w.cli("ask", "hi").ok(t)
	lacks(t, w.sent(), "from the hook")
}

func TestAnInstallAgreesToTheHooksThatItShowed(t *testing.T) {
	w := newWorld(t)
	w.writeHooks(obj{"SessionStart": nativeHook("echo shown \x1b[2K")}, nil)
	notice := w.cli("plugin", "link", "--yes", w.hookRoot()).ok(t)
	has(t, notice, `SessionStart: "echo shown \x1b[2K"`, "FULL TRUST: its hooks")
	lacks(t, notice, "starts no program")
	w.cli("ask", "hi").ok(t)
	has(t, w.sent(), "shown")

	w.start().Choose("Deny")
	w.write(filepath.Join(w.hookRoot(), "hooks", "hooks.json"), `{"UserPromptSubmit": [{"hooks": [{"command": "echo added"}]}]}`)
	w.Until("the new hook", func() bool { return len(w.hookStatuses()) == 2 })
	w.ask("hi")
	w.WaitFor("window/showMessageRequest", "hooked")
	w.WaitShown("echo added")
	lacks(t, w.sent(), "added")
}

func TestAnInstalledClaudePackageRunsItsHooksInTheTerminal(t *testing.T) {
	w := newWorld(t)
	w.writeHooks(nil, obj{"SessionStart": claudeHook("startup", "echo from the package"), "Stop": claudeHook("", "echo last words >&2; exit 1")})
	must(t, os.Remove(filepath.Join(w.hookRoot(), "reasonix-plugin.json")))
	w.write(filepath.Join(w.hookRoot(), ".claude-plugin", "plugin.json"), `{"name": "hooked"}`)
	has(t, w.cli("plugin", "install", "--yes", w.hookRoot()).ok(t), "echo from the package", "in the workspace")
	has(t, w.cli("ask", "hi").stderr, "last words")
	has(t, w.sent(), "from the package")
}

func TestAHooksScriptWithWindowsLineEndingsIsNamed(t *testing.T) {
	w := newWorld(t)
	w.hooked(nil, obj{"UserPromptSubmit": claudeHook("", "${CLAUDE_PLUGIN_ROOT}/check.sh")})
	must(t, os.Chmod(w.write(filepath.Join(w.hookRoot(), "check.sh"), "#!/bin/sh\r\nexit 0\r\n"), 0o700))
	w.start().ask("hi")
	w.WaitPopup("check.sh", "LF endings")
	has(t, w.cli("doctor").stdout, "LF endings")
}
