package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func everyForm() map[string]puppet.Form {
	forms := map[string]puppet.Form{}
	for _, form := range puppet.Forms() {
		forms[form.String()] = form
	}
	return forms
}

func TestEveryManifestFormRunsFromStartToShutdown(t *testing.T) {
	each(t, everyForm(), func(t *testing.T, w *world, form puppet.Form) {
		p := w.plugin("p").On(extension.PointInputReceive, puppet.Rewrite("tea", "coffee")).Watch(extension.PointResourceLoad)
		p.Form = form
		w.start().ask("some tea", about(w.open("a.txt", "text\n")))
		has(t, w.sent(), "some coffee")
		p.Wait(extension.PointResourceLoad)

		proc := p.Running()
		equal(t, w.Status().Plugin("p"), editor.PluginStatus{Name: "p", State: "running", Protocol: json.Number(form.Major()), PID: proc.PID})
		equal(t, proc.Init().Session.WorkspaceRoot, w.root)
		equal(t, proc.Init().Capabilities.UIHost, "desktop")

		w.Quit()
		life := []string{extension.MethodInitialize, extension.MethodInitialized, extension.PointInputReceive, extension.MethodShutdown}
		equal(t, p.Sequence(life...), life)
	})
}

func TestTheHandshakeRepeatsTheManifest(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointInputReceive).Own(extension.SlotContext)
	p.Form = puppet.V2
	w.start()
	manifest := p.Running().Init().Manifest
	equal(t, manifest.Intercepts, []string{extension.PointInputReceive})
	equal(t, manifest.Replaces, []string{extension.SlotContext})
}

func TestASidecarsFolderAndEnvironment(t *testing.T) {
	w := newWorld(t)
	w.setenv("USERS_OWN", "kept")
	p := w.plugin("p")
	p.Runtime = obj{"env": obj{"DATA": "${REASONIX_PLUGIN_ROOT}/data"}}
	w.start()
	proc := p.Running()
	equal(t, proc.Dir, p.Dir)
	for name, want := range map[string]string{
		"REASONIX_HOST": "reasonix-ls", "REASONIX_PLUGIN_NAME": "p", "REASONIX_PLUGIN_VERSION": "1.0.0",
		"REASONIX_PLUGIN_ROOT": p.Dir, "DATA": p.Dir + "/data", "USERS_OWN": "kept",
	} {
		equal(t, proc.Getenv(name), want)
	}
}

func TestWithNoFolderTheRootIsTheWorkingDirectory(t *testing.T) {
	w := newWorld(t)
	w.opts.Roots, w.opts.Dir = nil, w.folder("elsewhere")
	p := w.plugin("p")
	w.start()
	equal(t, p.Running().Init().Session.WorkspaceRoot, w.opts.Dir)
}

func TestAnyMinorOfTheSameMajorIsAccepted(t *testing.T) {
	each(t, map[string]puppet.Form{
		"1": puppet.Short, "1.0": puppet.Short, "1.4.2": puppet.V1, "2.0": puppet.V2, "2.1": puppet.ShortV2,
	}, func(t *testing.T, w *world, form puppet.Form) {
		p := w.plugin("p").On(extension.PointInputReceive, puppet.Block("heard"))
		p.Form, p.Handshake = form, obj{"protocolVersion": filepath.Base(t.Name())}
		w.start().try("hi").Refused("heard")
	})
}

func TestAnotherMajorIsRefusedBeforeAnyEvent(t *testing.T) {
	each(t, map[string]puppet.Form{
		"2.0": puppet.Short, "10": puppet.V1, "1": puppet.V2, "latest": puppet.Short,
	}, func(t *testing.T, w *world, form puppet.Form) {
		version := filepath.Base(t.Name())
		p := w.plugin("stranger").Watch(extension.PointInputReceive, extension.PointResourcesChanged)
		p.Form, p.Handshake = form, obj{"protocolVersion": version}
		w.start().ask("hi", about(w.open("a.txt", "text\n")))
		has(t, w.WaitPlugin("stranger", "failed").Error, version, form.Major())
		w.WaitPopup("stranger", version)
		p.WaitGone()
		equal(t, len(p.Calls("")), 1)
	})
}

func TestALaterMinorMaySayMore(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Handle(extension.PointInputReceive, puppet.Block("heard"))
	p.Handshake = obj{"protocolVersion": "1.7", "novelty": true, "subscriptions": []string{"future.point", "input.receive"}}
	w.start().try("hi").Refused("heard")
	w.WaitLog("future.point")
	w.WaitLog("novelty")
}

func TestTheHandshakeMayNotExceedAFullManifest(t *testing.T) {
	each(t, map[string]obj{
		"tool.before":      {"subscriptions": []string{"tool.before"}},
		"system_prompt":    {"replaces": []string{"system_prompt"}},
		"plugin-other-a-b": {"providers": []obj{{"ref": "plugin-other-a-b"}}},
	}, func(t *testing.T, w *world, extra obj) {
		p := w.plugin("p")
		p.Form, p.Handshake = puppet.V2, extra
		has(t, w.start().WaitPlugin("p", "failed").Error, filepath.Base(t.Name()))
		p.WaitGone()
		p.Never(extension.MethodInitialized)
	})
}

func TestAFullManifestRoutesWhatTheHandshakeLeavesOut(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointInputReceive, puppet.Block("heard"))
	p.Form, p.Handshake = puppet.V1, obj{"subscriptions": nil}
	w.start().try("hi").Refused("heard")
}

func TestARuntimeOfNoKnownFormIsIgnored(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Runtime = obj{"entry": nil, "command": "./relay"}
	w.start().WaitPlugin("p", "static")
	w.WaitLog("runtime")
	equal(t, len(p.Processes()), 0)
}

func TestAnUnknownManifestKeyIsAWarning(t *testing.T) {
	w := newWorld(t)
	w.plugin("p").Manifest = obj{"colour": "blue"}
	w.start().WaitPlugin("p", "running")
	w.WaitLog("colour")
}

func TestAnUnknownPointRefusesTheRuntime(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Form, p.Runtime = puppet.V2, obj{"intercepts": []string{"tool.befor"}}
	has(t, w.start().WaitPlugin("p", "failed").Error, "tool.befor")
	equal(t, len(p.Processes()), 0)
}

func TestAMissingExecutableIsNamed(t *testing.T) {
	w := newWorld(t)
	w.plugin("unbuilt").Runtime = obj{"entry": "./not-built"}
	w.start().WaitPopup("unbuilt", "not-built")
	equal(t, w.ask("hi").Text, "ok")
}

func TestStderrAndStrayOutputGoToTheLog(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("chatty").On(extension.PointInputReceive, func(c *puppet.Call) any {
		c.Stderr("a word on stderr")
		c.Stdout("a word on stdout\n\n")
		return puppet.Block("still heard")(c)
	})
	w.start().try("hi").Refused("still heard")
	w.WaitLog("chatty", "a word on stderr")
	w.WaitLog("chatty", "a word on stdout")
	equal(t, len(p.Processes()), 1)
}

func TestShutdownEndsAStubbornSidecarAndItsChild(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Stubborn = true
	w.start()
	p.Running().Spawn()
	p.WaitChild()
	equal(t, w.Quit(), 0)
	p.WaitGone()
}

func TestAProgramThatUsesOnlyTheSDKsCoreNames(t *testing.T) {
	w := newWorld(t)
	dir := w.folder("minimal")
	must(t, os.Link(program("sdknames"), filepath.Join(dir, exe("minimal"))))
	w.write(filepath.Join(dir, "reasonix-plugin.json"),
		`{"name": "minimal", "version": "1.0.0", "manifestVersion": 2, "runtime": {"entry": "./minimal", "protocol": "v1"}}`)
	w.use(dir)
	w.start().WaitPlugin("minimal", "running")

	w.try("hi", about(w.open("payroll.csv", "salaries\n"))).Refused("minimal")
	w.modelCalls(0)
	w.ask("hi", about(w.open("menu.txt", "soup\n")))
	has(t, w.sent(), "soup")
	w.WaitLog("minimal", "saw ResourcesChanged")
	w.Configure(obj{"completion": obj{"debounce_ms": 900}})
	w.WaitLog("minimal", "saw ConfigChange")
}
