package test

import (
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const (
	projectFile    = ".reasonix-ls.toml"
	requiresPolicy = "[plugins]\nrequire = ['policy']\n"
)

func (w *world) fullStatus() (status wire.Status) {
	w.Run("status", nil).Into(&status)
	return status
}

func TestAMissingRequiredPluginRefusesModelRequests(t *testing.T) {
	each(t, map[string]func(*world){
		"config.toml":     func(w *world) { w.config(requiresPolicy) },
		"editor settings": func(w *world) { w.opts.Settings = obj{"plugins": obj{"require": []string{"policy"}}} },
		"project file":    func(w *world) { w.write(projectFile, "\uFEFF[Plugins]\r\nrequire = [' policy']\r\n") },
	}, func(t *testing.T, w *world, require func(*world)) {
		require(w)
		b := w.start().open("a.go", "x := 0\n")
		w.try("hi").Refused("policy", "not installed", "plugins.require")
		w.editWith(b, b.Find("0"), "1").Refused("policy")
		has(t, w.fullStatus().Problem, "policy")
		w.modelCalls(0)
	})
}

func TestARequiredPluginMustBeEnabledAndRuling(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("policy").On(extension.PointInferenceRequest, puppet.When("odd", puppet.Fail("confused")))
	w.args = nil // It is linked below.
	w.exec(server, "plugin", "link", p.Dir, "--yes").ok(t)
	w.start().ask("odd, while it is optional")

	w.write(projectFile, requiresPolicy)
	w.try("odd").Refused("required plugin policy", "confused")
	equal(t, w.fullStatus().Plugins[0].Required, true)
	w.ask("hi")

	w.exec(server, "plugin", "disable", "policy").ok(t)
	w.WaitPlugin("policy", "disabled")
	w.try("hi").Refused("policy", "disabled")
	w.write(projectFile, "")
	w.ask("hi")
}

func TestARequiredPluginWhoseRuntimeIsIgnoredRefusesModelRequests(t *testing.T) {
	w := newWorld(t)
	manifest := filepath.Join(w.dir, "policy", "reasonix-plugin.json")
	w.use(filepath.Dir(manifest))
	w.write(projectFile, requiresPolicy)
	for _, runtime := range []string{`"runtime": {"command": "python3"}`, `"runtimes": {"entry": "guard"}`} {
		w.write(manifest, `{"name": "policy", `+runtime+`}`)
		w.cli("ask", "hi").fails(t, "required plugin policy", "ignored")
	}
	w.write(manifest, `{"name": "policy"}`)
	w.cli("ask", "hi").ok(t)
	w.modelCalls(1)
}

func TestARequiredPluginsHooksMustBeAgreedTo(t *testing.T) {
	w := newWorld(t).withReleasedHooks()
	w.write(projectFile, "[plugins]\nrequire = ['older']\n")
	w.cli("ask", "hi").fails(t, "plugin allow older")
	w.cli("plugin", "allow", "older", "--yes").ok(t)
	w.cli("ask", "hi").ok(t)
	w.modelCalls(1)
}

func TestTheTerminalHeedsTheRepositorysProjectFile(t *testing.T) {
	w := newWorld(t)
	w.write(".git/HEAD", "ref: refs/heads/main\n")
	w.write(projectFile, requiresPolicy)
	w.opts.Dir = filepath.Dir(w.write("sub/a.txt", "a\n"))
	w.cli("ask", "hi").fails(t, "policy", "not installed")
	w.cli("doctor").fails(t, "required plugin policy")
	w.modelCalls(0)
	w.plugin("policy")
	w.cli("ask", "hi").ok(t)
}

func TestAProjectFileCanOnlyMakeTheServerDoLess(t *testing.T) {
	w := newWorld(t)
	w.write(projectFile, "default_model = 'mock/small'\n[completion]\ntrigger = 'auto'\n[privacy]\nexclude = ['notes/']\n")
	w.start().WaitPopup(projectFile, "line 1", "default_model", "ignored")
	equal(t, w.ask("hi").Model, "mock/big")
	has(t, w.completionStatus(), "manual")
	w.try("hi", about(w.open("notes/a.txt", "a\n"))).Refused("excluded")

	for text, cause := range map[string]string{
		"[plugins\n":                         "line",
		"[plugins]\nrequire = 'policy'\n":    "line 2: plugins.require: must be a list",
		"[privacy]\nexclude = ['notes/{']\n": "not a valid glob",
	} {
		w.write(projectFile, text)
		w.try("hi").Refused(projectFile, cause)
	}

	w.write(projectFile, "")
	other := obj{"uri": w.uri(filepath.Dir(w.write(filepath.Join(w.dir, "other", projectFile), requiresPolicy))), "name": "other"}
	w.Notify("workspace/didChangeWorkspaceFolders", obj{"event": obj{"added": []obj{other}, "removed": []obj{}}})
	w.try("hi").Refused("policy")
	w.Notify("workspace/didChangeWorkspaceFolders", obj{"event": obj{"added": []obj{}, "removed": []obj{other}}})
	w.ask("hi")
	w.modelCalls(2)
}

func TestARequiredPluginWhoseHookIsIgnoredRefusesModelRequests(t *testing.T) {
	w := newWorld(t).hooked(nil, nil)
	w.write(projectFile, "[plugins]\nrequire = ['hooked']\n")
	for _, mistake := range []string{
		`{"PreToolUse": [],}`,
		`{"preToolUse": [{"hooks": [{"command": "exit 2"}]}]}`,
		`{"PreToolUse": [{"matcher": "(", "hooks": [{"command": "exit 2"}]}]}`,
		`{"PreToolUse": [{"hooks": [{"comand": "exit 2"}]}]}`,
	} {
		w.write(filepath.Join(w.hookRoot(), "hooks", "hooks.json"), mistake)
		w.cli("ask", "hi").fails(t, "required plugin hooked", "ignored")
	}
	w.writeHooks(obj{"beforeAction": nativeHook("true")}, obj{
		"Stop":       []obj{{"hooks": []obj{{"type": "prompt", "prompt": "Done?"}}}},
		"PreToolUse": []obj{{"hooks": []obj{{"command": "exit 2", "if": "WebFetch(domain:a.example)"}}}},
	})
	w.cli("ask", "hi").ok(t)
	w.modelCalls(1)
}

func TestARequiredHookForPromptsIsNotPassedByInAnUntrustedWorkspace(t *testing.T) {
	w := newWorld(t).hooked(nil, obj{"UserPromptSubmit": claudeHook("", "exit 2")})
	w.config("[plugins]\nrequire = ['hooked']")
	w.opts.InitOptions = obj{"untrusted": true}
	w.start().try("hi").Refused("required plugin hooked", "untrusted")
	w.modelCalls(0)
	w.writeHooks(nil, obj{"PreToolUse": claudeHook("", "exit 2")})
	w.start().ask("hi")
}

func TestARequiredHookForPromptsLeavesCompletionOnInAnUntrustedWorkspace(t *testing.T) {
	w := newWorld(t).hooked(nil, obj{"UserPromptSubmit": claudeHook("", "exit 2")})
	w.write(projectFile, "[plugins]\nrequire = ['hooked']\n")
	w.opts.InitOptions = obj{"untrusted": true}
	u := w.fimConfig().start().typeIn("a.go", "x := ‸")
	w.says("value")
	equal(t, u.accepts(u.invoked()), "x := value")
}
