package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestTheChainRunsByPriorityThenName(t *testing.T) {
	w := newWorld(t)
	for _, p := range []struct {
		name     string
		priority int
	}{{"d", 0}, {"a", 5}, {"c", 0}, {"z", -5}} {
		w.plugin(p.name).On(extension.PointInputReceive, puppet.Rewrite("‸", p.name+"‸")).Priority = p.priority
	}
	w.start().ask("order: ‸")
	has(t, w.sent(), "order: zcda‸")
}

func TestAllowPassesThePayloadOnUnchanged(t *testing.T) {
	w := newWorld(t)
	first := w.plugin("a").Watch(extension.PointInputReceive)
	second := w.plugin("b").Watch(extension.PointInputReceive)
	bystander := w.plugin("c")
	w.start().ask("as typed")
	equal(t, first.Wait(extension.PointInputReceive).Get("text"), "as typed")
	equal(t, second.Wait(extension.PointInputReceive).Get("text"), "as typed")
	bystander.Never(extension.MethodIntercept)
}

func TestConsumeEndsTheChain(t *testing.T) {
	w := newWorld(t)
	w.plugin("doorman").On(extension.PointInputReceive, puppet.When("secret", puppet.Block("not that one")))
	later := w.plugin("later").Watch(extension.PointInputReceive)
	w.start().try("the secret").Refused("doorman", "not that one")
	later.Never(extension.PointInputReceive)
	w.modelCalls(0)

	w.ask("the weather")
	lacks(t, w.sent(), "secret", "not that one")
}

func TestASlowSidecarDelaysNothingElse(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(nil)
	p := w.plugin("p").On(extension.PointInputReceive, puppet.When("slowly", held)).Action("go", "Carry on", nil)
	p.Required, p.Timeout = true, 60_000
	slow := w.start().begin("slowly")
	p.Wait(extension.PointInputReceive)

	w.open("a.txt", "text\n").Pick("Carry on")
	equal(t, w.ask("quickly").Text, "ok")
	equal(t, slow.Done(), false)
	release()
	slow.Wait().OK()
}

func TestTimeLimits(t *testing.T) {
	type row struct{ manifest, input, request, editor int }
	each(t, map[string]row{
		"defaults":       {0, 5000, 30_000, 5000},
		"the manifest's": {12_000, 12_000, 12_000, 0},
		"capped":         {600_000, 60_000, 60_000, 0},
	}, func(t *testing.T, w *world, r row) {
		p := w.plugin("p").Watch(extension.PointInputReceive, extension.PointProviderRequest, extension.PointInferenceRequest)
		p.Timeout = r.manifest
		w.start().ask("hi")
		equal(t, p.Wait(extension.PointInputReceive).Timeout, r.input)
		equal(t, p.Wait(extension.PointProviderRequest).Timeout, r.request)
		if r.editor != 0 {
			equal(t, p.Wait(extension.PointInferenceRequest).Timeout, r.editor)
		}
	})
}

// faults are the ways to fail an intercept of input.receive.
func faults() map[string]puppet.Handler {
	return map[string]puppet.Handler{
		"timeout":          puppet.Hang,
		"error":            puppet.Fail("out of order"),
		"crash":            puppet.Crash(3),
		"not an object":    puppet.Answer(7),
		"no decision":      puppet.Answer(obj{}),
		"unknown decision": puppet.Answer(obj{"decision": "maybe"}),
		"illegal decision": puppet.Answer(obj{"decision": "deny"}),
		"no replacement":   puppet.Answer(obj{"decision": "replace"}),
		"empty text":       puppet.Replace(obj{"text": ""}),
		"wrong type":       puppet.Replace(obj{"text": 7}),
		"unknown member":   puppet.Replace(obj{"text": "changed", "colour": "blue"}),
	}
}

func TestAnOptionalSidecarFailsOpen(t *testing.T) {
	each(t, faults(), func(t *testing.T, w *world, fault puppet.Handler) {
		w.plugin("flaky").On(extension.PointInputReceive, fault).Timeout = 300
		w.plugin("later").On(extension.PointInputReceive, puppet.Rewrite("tea", "coffee"))
		w.start().ask("some tea")
		has(t, w.sent(), "some coffee")
		w.WaitPopup("flaky")
	})
}

func TestARequiredSidecarFailsClosed(t *testing.T) {
	each(t, faults(), func(t *testing.T, w *world, fault puppet.Handler) {
		p := w.plugin("flaky").On(extension.PointInputReceive, fault)
		p.Required, p.Timeout = true, 300
		w.start().try("hi").Refused("flaky")
		w.modelCalls(0)
	})
}

func TestAnOptionalFaultIsReportedOnceAndTheSidecarIsStillCalled(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("flaky").On(extension.PointInputReceive, puppet.Fail("out of order"))
	w.start()
	for range 3 {
		w.ask("hi")
	}
	w.WaitPopup("out of order")
	w.flush(p)
	equal(t, len(p.Calls(extension.PointInputReceive)), 3)
	w.shownOnce("out of order")
}

func TestALateAnswerIsDiscarded(t *testing.T) {
	w := newWorld(t)
	late, release := puppet.Hold(puppet.Block("too late"))
	p := w.plugin("p").On(extension.PointInputReceive, puppet.When("first", late))
	p.Timeout = 300
	w.start().ask("first")
	release()
	w.ask("second")
	equal(t, len(p.Processes()), 1)
}

func TestRequestsWaitForASidecarThatIsStarting(t *testing.T) {
	each(t, map[string]bool{"required": true, "optional": false}, func(t *testing.T, w *world, required bool) {
		held, release := puppet.Hold(nil)
		p := w.plugin("guard").On(extension.PointInputReceive, puppet.Block("guarded")).Handle(extension.MethodInitialize, held)
		p.Required = required
		w.launch()
		early := w.begin("hi")
		w.WaitPlugin("guard", "starting")
		p.Wait(extension.MethodInitialize)
		release()
		early.Wait().Refused("guarded")
		w.modelCalls(0)
	})
}

func TestARequiredSidecarThatIsDownRefusesRequests(t *testing.T) {
	each(t, map[string]func(*world, *puppet.Puppet){
		"refused handshake": func(_ *world, p *puppet.Puppet) { p.Handshake = obj{"protocolVersion": "9"} },
		"no executable":     func(_ *world, p *puppet.Puppet) { p.Runtime = obj{"entry": "./not-built"} },
		"broken manifest": func(w *world, p *puppet.Puppet) {
			w.install()
			w.write(p.ManifestPath(), `{"name": "guard",`)
		},
	}, func(_ *testing.T, w *world, breakIt func(*world, *puppet.Puppet)) {
		p := w.plugin("guard")
		p.Required = true
		breakIt(w, p)
		w.start().try("hi").Refused("guard")
		w.modelCalls(0)
	})
}

func TestACrashIsShownWithItsStatusAndLastWords(t *testing.T) {
	w := newWorld(t)
	w.plugin("fragile").On(extension.PointInputReceive, puppet.Crash(42, "disk on fire"))
	w.start().ask("hi")
	w.WaitPopup("fragile", "42", "disk on fire")
}

func TestCancelReachesARequestThatWaitsForASidecar(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointProviderRequest, puppet.Hang)
	p.Timeout = 60_000
	pending := w.start().begin("hi")
	p.Wait(extension.PointProviderRequest)
	pending.Cancel()
	pending.Wait().Fails(editor.Cancelled)
	w.modelCalls(0)
	equal(t, w.Status().Plugin("p").State, "running")
}

func TestALargePayloadArrivesWhole(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointResourceLoad, puppet.Rewrite("needle", "thread"))
	p.Required = true
	text := strings.Repeat("hay 中\n", 40_000) + "needle\n"
	w.start().ask("hi", about(w.open("a.txt", text)))
	equal(t, p.Wait(extension.PointResourceLoad).Get("text") == text, true)
	has(t, w.sent(), "thread")
}
