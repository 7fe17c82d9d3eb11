package test

import (
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAPluginsModelCallPassesTheOthersGuards(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("asker", "model")
	p.On(extension.PointInferenceRequest, puppet.Block("not mine")).On(extension.PointResourceLoad, puppet.Block("not mine"))
	guard := w.plugin("guard").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "[MASKED]")).Watch(extension.PointInferenceRequest)
	w.plugin("wall").On(extension.PointResourceLoad, puppet.When("walled", puppet.Block("it is walled")))
	w.write(".env", "KEY=1\n")
	w.write("b.txt", "password hunter2\n")
	b := w.start().open("a.txt", "one\ntwo hunter2\nthree\n")

	w.says("Looks ", "fine")
	answer, err := p.completeInAction(modelCall("Is hunter2 weak?", obj{"attach": []obj{{"uri": b.URI, "range": editor.Span(1, 0, 1, 3)}},
		"sources": []string{w.uri("b.txt"), w.uri("deleted.txt")}, "maxTokens": 50}))
	must(t, err)
	equal(t, []string{answer.Text, answer.Model}, []string{"Looks fine", "mock/big"})
	equal(t, answer.Usage.TotalTokens > 0, true)
	has(t, w.sent(), "a.txt, lines 2-2", "two [MASKED]", "weak?")
	lacks(t, w.sent(), "hunter2", "three")
	equal(t, len(w.lastRequest().Messages)+len(w.lastRequest().Tools), 1)
	request := guard.Wait(extension.PointInferenceRequest)
	equal(t, []string{request.Get("purpose"), request.Get("plugin"), request.Get("uri")}, []string{"plugin", "asker", b.URI})
	has(t, request.Get("sources"), b.URI, w.uri("b.txt"), w.uri("deleted.txt"))
	lacks(t, request.Get("sources"), "unknown")

	_, err = p.completeInAction(modelCall("No files", nil))
	must(t, err)
	has(t, guard.Wait(extension.PointInferenceRequest, "No files").Get("sources"), "unknown")

	for message, u := range map[string]string{"excluded": w.uri(".env"), "outside": w.uri(filepath.Join(w.dir, "x")), "it is walled": w.open("walled.txt", "x").URI} {
		for _, files := range []obj{{"attach": []obj{{"uri": u}}}, {"sources": []string{u}}} {
			_, err = p.completeInAction(modelCall("Leak", files))
			failsAs(t, err, extension.ReasonRefused, message)
		}
	}
	for message, more := range map[string]obj{
		"role user":      {"messages": []obj{}},
		"needs the role": {"messages": []obj{{"role": "tool", "content": "x"}}},
		"tools":          {"tools": []obj{}},
		"line 9":         {"attach": []obj{{"uri": b.URI, "range": editor.At(9, 0)}}},
	} {
		_, err = p.completeInAction(modelCall("Bad", more))
		failsAs(t, err, extension.ReasonInvalidParams, message)
	}
	w.modelCalls(2)
	equal(t, len(w.Received("window/showMessageRequest")), 0)

	w.model.Script(mockmodel.Reply{Status: 400})
	_, err = p.completeInAction(modelCall("Fail", nil))
	failsAs(t, err, extension.ReasonProviderFailed)
}

func TestAModelCallOutsideAnActionAsksOnce(t *testing.T) {
	w := newWorld(t)
	liked, disliked := w.pluginUsing("liked", "model"), w.pluginUsing("disliked", "model")
	call := func(p servedPlugin) error { return p.request(extension.MethodModelComplete, modelCall("hi", nil), nil) }
	w.start().Choose("Allow")
	must(t, call(liked))
	w.Choose("Deny")
	must(t, call(liked))
	failsAs(t, call(disliked), extension.ReasonRefused, "has not allowed")
	equal(t, len(w.Received("window/showMessageRequest", "call your model")), 2)
	w.Quit()

	w.start()
	must(t, call(liked))
	failsAs(t, call(disliked), extension.ReasonRefused, "permissions forget model:disliked")
	_, err := disliked.completeInAction(modelCall("hi", nil))
	must(t, err)
	equal(t, len(w.Received("window/showMessageRequest")), 0)
	w.modelCalls(4)
}

func TestAPluginHasOneModelCallWhichStopsAndKeepsToTheBudget(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("asker", "model")
	w.config("[budget]\ndaily_tokens = 1000")
	w.start()
	ended := make(chan error, 1)
	p.Action("go", "Go", func(c *puppet.Call) any {
		ended <- c.Request(extension.MethodModelComplete, modelCall("slow", nil), nil)
		return obj{"accepted": true}
	})
	w.stalls("a", "b")
	action := w.Begin("action", obj{"plugin": "asker", "actionId": "go", "wait": true})
	w.model.Wait(t, 1)
	failsAs(t, p.request(extension.MethodModelComplete, modelCall("second", nil), nil), extension.ReasonBusy)
	action.Cancel()
	w.hungUp()
	failsAs(t, <-ended, extension.ReasonRefused, "stopped")

	w.model.Script(mockmodel.Reply{Text: []string{"ok"}, Usage: mockmodel.Usage{PromptTokens: 2000, TotalTokens: 2000}})
	_, err := p.completeInAction(modelCall("large", nil))
	must(t, err)
	_, err = p.completeInAction(modelCall("more", nil))
	failsAs(t, err, extension.ReasonRefused, "daily budget")
	w.modelCalls(2)
}

func TestPluginsThatCallTheModelFromEachOthersInterceptsComeToAnEnd(t *testing.T) {
	w := newWorld(t)
	failures := make(chan error, 64)
	calls := func(c *puppet.Call) any {
		if err := c.Request(extension.MethodModelComplete, modelCall("nested", nil), nil); err != nil {
			failures <- err
		}
		return nil
	}
	a, b := w.pluginUsing("a", "model"), w.pluginUsing("b", "model")
	a.Timeout, b.Timeout = 60_000, 60_000
	a.On(extension.PointInferenceRequest, calls)
	b.On(extension.PointInferenceRequest, calls)
	w.start().Choose("Allow")
	w.ask("hello")
	w.modelCalls(5) // the user's, and for each plugin its own and the other's
	failsAs(t, <-failures, extension.ReasonBusy)

	// Each may also call once the other's call has ended.
	a.Handle(extension.PointInferenceRequest, nil)
	b.Handle(extension.PointInferenceRequest, nil)
	call := func(p servedPlugin) error {
		return p.request(extension.MethodModelComplete, modelCall("next", nil), nil)
	}
	for range 6 {
		must(t, call(a))
		must(t, call(b))
	}
	failsAs(t, call(a), extension.ReasonRefused, "8 in a row")
	w.open("a.txt", "The user is back.")
	must(t, call(a))
}

func TestAPluginMayUseAFileWhileItRulesOnItsSave(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("eager", "model", "documents")
	done := make(chan error, 2)
	p.Timeout = 60_000
	p.On(extension.PointResourcesChanged, puppet.When("saved", func(c *puppet.Call) any {
		done <- c.Request(extension.MethodDocumentRead, obj{"uri": c.Get("uri")}, nil)
		done <- c.Request(extension.MethodModelComplete, modelCall("Review", obj{"attach": []obj{{"uri": c.Get("uri")}}}), nil)
		return nil
	}))
	w.start().Choose("Allow")
	w.open("a.txt", "saved text\n").Save()
	must(t, <-done)
	must(t, <-done)
	has(t, w.sent(), "saved text")
}
