package test

import (
	"encoding/json"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestATurnFiresItsPointsInOrder(t *testing.T) {
	w := newWorld(t)
	order := []string{
		extension.PointResourceLoad, extension.PointInputReceive, extension.PointInferenceRequest,
		extension.PointProviderRequest, extension.PointProviderResponse,
	}
	p := w.plugin("p").Watch(order...)
	w.start().ask("hi", about(w.open("a.txt", "text\n")))
	equal(t, p.Sequence(order...), order)
	p.Never(puppet.Event(extension.PointInputReceive))
}

func TestABlockOnTheWayInMakesNoModelCall(t *testing.T) {
	each(t, map[string]string{
		"load": extension.PointResourceLoad, "input": extension.PointInputReceive,
		"inference": extension.PointInferenceRequest, "request": extension.PointProviderRequest,
	}, func(_ *testing.T, w *world, point string) {
		w.plugin("doorman").On(point, puppet.Block("not today"))
		w.start().try("hi", about(w.open("a.txt", "text\n"))).Refused("doorman", "not today")
		w.modelCalls(0)
	})
}

func TestAReplacementOnTheWayInIsWhatTheModelGets(t *testing.T) {
	each(t, map[string]string{
		"load": extension.PointResourceLoad, "input": extension.PointInputReceive,
		"inference": extension.PointInferenceRequest, "request": extension.PointProviderRequest,
	}, func(t *testing.T, w *world, point string) {
		w.plugin("mask").On(point, puppet.Rewrite("hunter2", "*******"))
		b := w.start().open("a.txt", "password hunter2\n")
		w.ask("hi", about(b))
		has(t, w.sent(), "password *******")
		lacks(t, string(w.lastRequest().Body), "hunter2")
	})
}

func TestProviderResponseCanReplaceOrBlockTheAnswer(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("censor").On(extension.PointProviderResponse, puppet.Rewrite("darn", "dear"))
	w.says("oh da", "rn")
	equal(t, w.start().ask("hi").Text, "oh dear")
	equal(t, p.Wait(extension.PointProviderResponse).Get("text"), "oh darn")

	w.says("oh da", "rn it")
	w.Run("ask", obj{"prompt": "hi"}).OK()
	lacks(t, w.WaitShown("oh dear it").Text(), "darn")

	p.Handle(extension.PointProviderResponse, puppet.Block("unfit"))
	w.try("hi").Refused("censor", "unfit")
}

func TestResourcesChangedFollowsAFileButNotItsTyping(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointResourcesChanged)
	b := w.start().open("a.txt", "text\n")
	p.Wait(extension.PointResourcesChanged)
	b.Append("typed")
	want := []string{"opened", "saved", "closed", "changed", "deleted", "created"}
	for i, step := range []func(){
		b.Save, b.Close,
		func() { w.Watched(b.URI, editor.Changed) },
		func() { w.Watched(b.URI, editor.Deleted) },
		func() { w.Watched(b.URI, editor.Created) },
	} {
		step()
		p.Wait(extension.PointResourcesChanged, want[i+1])
	}
	var got []string
	for _, c := range p.Calls(extension.PointResourcesChanged) {
		equal(t, c.Get("uri"), b.URI)
		got = append(got, c.Get("change"))
	}
	equal(t, got, want)
}

func TestResourcesChangedReplacementsPassDownTheChain(t *testing.T) {
	w := newWorld(t)
	w.plugin("a").On(extension.PointResourcesChanged, puppet.Patch(obj{"label": "reviewed"})).Required = true
	later := w.plugin("b").Watch(extension.PointResourcesChanged)
	w.start().ask("hi", about(w.open("a.txt", "text\n")))
	equal(t, later.Wait(extension.PointResourcesChanged).Get("label"), "reviewed")
}

func TestAConsumedFileIsWithheldUntilALaterEventPasses(t *testing.T) {
	w := newWorld(t)
	verdict, release := puppet.Hold(puppet.Block("not reviewed"))
	guard := w.plugin("guard").On(extension.PointResourcesChanged, puppet.When("opened", verdict))
	later := w.plugin("later").Watch(extension.PointResourcesChanged)
	b := w.start().open("a.txt", "draft\n")
	early := w.begin("hi", about(b))
	guard.Wait(extension.PointResourcesChanged)
	w.Status()
	release()
	early.Wait().Refused("guard", "not reviewed")
	later.Never(extension.PointResourcesChanged)
	w.modelCalls(0)

	b.Replace("draft", "typed while withheld")
	b.Save()
	w.ask("hi", about(b))
	has(t, w.sent(), "typed while withheld")
}

func TestALateStarterHearsOfOpenDocuments(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(nil)
	p := w.plugin("guard").On(extension.PointResourcesChanged, puppet.When("b.txt", puppet.Block("not b"))).
		Handle(extension.MethodInitialize, held)
	p.Required = true
	w.launch()
	w.open("a.txt", "a\n")
	early := w.begin("hi", about(w.open("b.txt", "b\n")))
	w.Status()
	release()
	p.Wait(extension.PointResourcesChanged, "a.txt", "opened")
	early.Wait().Refused("not b")
}

func TestResourceLoadDescribesTheText(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointResourceLoad)
	b := w.start().open("a.go", "package a\n")
	w.ask("hi", about(b))
	var got extension.ResourceLoadPayload
	must(t, json.Unmarshal(p.Wait(extension.PointResourceLoad).Payload, &got))
	equal(t, got, extension.ResourceLoadPayload{URI: b.URI, LanguageID: "go", Purpose: "chat", Text: "package a\n"})
}

func TestInferenceRequestRoutesTheCall(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("router").On(extension.PointInferenceRequest, puppet.Patch(obj{"model": "mock/small"}))
	b := w.start().open("a.txt", "text\n")
	equal(t, w.ask("hi", about(b)).Model, "mock/small")
	equal(t, w.lastRequest().Model, "small")
	c := p.Wait(extension.PointInferenceRequest)
	equal(t, []string{c.Get("purpose"), c.Get("model"), c.Get("uri")}, []string{"chat", "mock/big", b.URI})

	p.Handle(extension.PointInferenceRequest, puppet.Patch(obj{"model": "mock/absent"}))
	w.try("hi").Refused("mock/absent")
	w.modelCalls(1)
}

// changeDefault makes mock/small the file's default, and waits until p hears of it.
func changeDefault(w *world, p *puppet.Puppet) *puppet.Call {
	w.t.Helper()
	w.ask("hi")
	w.defaultModel("mock/small")
	w.Until("ConfigChange", func() bool {
		w.ask("hi")
		return len(p.Calls(extension.PointConfigChange, "mock/small")) > 0
	})
	return p.Wait(extension.PointConfigChange, "mock/small")
}

func TestConfigChangeNamesItsSource(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointConfigChange)
	c := changeDefault(w.start(), p)
	equal(t, c.Get("source"), "file")
	equal(t, c.Get("settings.default_model"), "mock/small")
	lacks(t, c.Get("settings"), w.model.URL)

	w.Configure(obj{"completion": obj{"debounce_ms": 900}})
	equal(t, p.Wait(extension.PointConfigChange, `"editor"`).Get("settings.completion.debounce_ms"), "900")
}

func TestConfigChangeReplacementsAreAdopted(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	ref := p.Provide(func(s *puppet.Stream) { s.Text("mine") })
	p.On(extension.PointConfigChange, puppet.Rewrite("mock/small", ref))
	changeDefault(w.start(), p)
	w.Until("the replacement to apply", func() bool { return w.ask("hi").Model == ref })
}

func TestABlockedConfigChangeKeepsTheOldValues(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("policy").On(extension.PointConfigChange, puppet.Block("settings are pinned"))
	changeDefault(w.start(), p)
	w.WaitPopup("policy", "settings are pinned")
	equal(t, w.ask("hi").Model, "mock/big")
}

func TestUINotifyRewritesAndHides(t *testing.T) {
	w := newWorld(t)
	filter := w.plugin("filter").On(extension.PointUINotify, func(c *puppet.Call) any {
		if c.Has("spam") {
			return puppet.Block("")(c)
		}
		return puppet.Rewrite("LOUD", "quiet")(c)
	})
	sender := w.plugin("sender").Watch(extension.PointUINotify)
	w.start()
	must(t, sender.Running().Toast("spam"))
	must(t, sender.Running().Toast("LOUD news"))
	w.WaitPopup("quiet news")
	equal(t, filter.Wait(extension.PointUINotify, "spam").Get("plugin"), "sender")
	equal(t, len(w.Popups()), 1)
	sender.Never(extension.PointUINotify)
}

func TestPublishIsAcknowledgedBeforeUINotifyRuns(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(nil)
	w.plugin("filter").On(extension.PointUINotify, held).Timeout = 60_000
	sender := w.plugin("sender")
	w.start()
	must(t, sender.Running().Toast("news"))
	equal(t, w.Popups(), nil)
	release()
	w.WaitPopup("news")
}

func TestANotificationMadeDuringUINotifySkipsTheChain(t *testing.T) {
	w := newWorld(t)
	echo := func(c *puppet.Call) any {
		_ = c.Toast("echo of " + c.Get("title"))
		return nil
	}
	a, b := w.plugin("a").On(extension.PointUINotify, echo), w.plugin("b").On(extension.PointUINotify, echo)
	w.start()
	must(t, a.Running().Toast("hello"))
	w.WaitPopup("echo of hello")
	a.Never(extension.PointUINotify)
	b.Never(extension.PointUINotify, "echo")
}

func TestFaultReportsCannotBeHidden(t *testing.T) {
	w := newWorld(t)
	filter := w.plugin("filter").On(extension.PointUINotify, puppet.Block(""))
	w.plugin("flaky").On(extension.PointInputReceive, puppet.Fail("out of order"))
	w.start().ask("hi")
	w.WaitPopup("flaky")
	filter.Never(extension.PointUINotify)
}

func TestUIActionChangesOrStopsAnAction(t *testing.T) {
	w := newWorld(t)
	audit := w.plugin("audit").On(extension.PointUIAction, puppet.Rewrite("production", "staging"))
	owner := w.plugin("owner").Action("deploy", "Deploy", nil)
	w.start().act("owner", "deploy", obj{"to": "production"}).OK()
	equal(t, owner.Wait(extension.MethodUIAction).Get("args.to"), "staging")
	c := audit.Wait(extension.PointUIAction)
	equal(t, []string{c.Get("plugin"), c.Get("actionId")}, []string{"owner", "deploy"})

	audit.Handle(extension.PointUIAction, puppet.Block("frozen"))
	w.act("owner", "deploy", nil).Refused("audit", "frozen")
	equal(t, len(owner.Calls(extension.MethodUIAction)), 1)
}

func TestShutdownIsAnnouncedAndCannotBeStopped(t *testing.T) {
	each(t, map[string]puppet.Handler{
		"pass": nil, "block": puppet.Block("stay"), "hang": puppet.Hang,
	}, func(t *testing.T, w *world, h puppet.Handler) {
		p := w.plugin("p").On(extension.PointShutdown, h)
		p.Required, p.Timeout = true, 60_000
		equal(t, w.start().Quit(), 0)
		order := []string{extension.PointShutdown, extension.MethodShutdown}
		equal(t, p.Sequence(order...), order)
		c := p.Wait(extension.PointShutdown)
		equal(t, c.Get("reason"), "exit")
		equal(t, c.Timeout, 1000)
	})
}
