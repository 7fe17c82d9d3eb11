package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// orderedPoints are Reasonix's points but frontend.event, whose number depends on timing.
var orderedPoints = strings.Fields(`system_prompt.build session.start session.end session.load session.save session.rotate
	input.receive agent.before_start context.prepare provider.request provider.response
	tool.before permission.decision tool.after compaction.prepare compaction.complete`)

// In an order, a bare point is its intercept, e:point its event, and point* both.
const (
	orderOpen = " e:system_prompt.build e:session.start "
	orderTurn = " input.receive agent.before_start* "
	orderAsk  = " context.prepare* provider.request* provider.response* "
	orderTool = " tool.before* permission.decision* tool.after* "
	orderSave = " e:session.save "
)

// hookTrail lists the intercepts and events that p has had.
func hookTrail(p *puppet.Puppet) string {
	names := slices.Clone(orderedPoints)
	for _, point := range orderedPoints {
		names = append(names, puppet.Event(point))
	}
	return strings.ReplaceAll(strings.Join(p.Sequence(names...), " "), puppet.Event(""), "e:")
}

func spelledOut(order string) string {
	steps := strings.Fields(order)
	for i, step := range steps {
		if point, both := strings.CutSuffix(step, "*"); both {
			steps[i] = point + " e:" + point
		}
	}
	return strings.Join(steps, " ")
}

// endsWithOrder quits, and expects all that p was sent.
func (w *world) endsWithOrder(p *puppet.Puppet, order string) {
	w.t.Helper()
	equal(w.t, w.Quit(), 0)
	p.WaitGone()
	equal(w.t, hookTrail(p), spelledOut(order))
}

func TestChatOrderOfPlainTurns(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(orderedPoints...)
	w.model.Script(mockmodel.Reply{Text: []string{"Hel", "lo"}, Reasoning: []string{"Hm."}, Usage: mockmodel.Usage{PromptTokens: 7, CompletionTokens: 2, TotalTokens: 9}})
	first := w.start().ask("hi")
	w.ask("again", following(first))
	w.endsWithOrder(p, orderOpen+strings.Repeat(orderTurn+orderAsk+orderSave, 2)+"e:session.end")

	request := w.model.Requests()[0]
	payloadIs(t, p.Wait("input.receive"), obj{"text": "hi"})
	payloadIs(t, p.Wait("agent.before_start"), obj{"model": "mock", "sessionId": first.ConversationID, "toolCount": float64(len(request.Tools))})
	equal(t, p.Wait(puppet.Event("system_prompt.build")).Get("workspaceRoot"), w.root)
	has(t, request.Messages[0].Content, p.Wait(puppet.Event("system_prompt.build")).Get("prompt"))
	payloadIs(t, p.Wait("context.prepare"), obj{"messages": []any{
		obj{"role": "system", "content": request.Messages[0].Content}, obj{"role": "user", "content": "hi"},
	}})
	equal(t, p.Wait("provider.request").Get("request.messages"), p.Wait("context.prepare").Get("messages"))
	has(t, p.Wait("provider.request").Get("request.tools"), "read_file", "grep", "glob", `"ls"`, "edit_file", "write_file", "bash")
	response := p.Wait("provider.response")
	equal(t, []string{response.Get("text"), response.Get("reasoning"), response.Get("usage.promptTokens")}, []string{"Hello", "Hm.", "7"})
	for _, phase := range []string{"start", "save", "end"} {
		equal(t, p.Wait(puppet.Event("session."+phase)).Get("phase"), phase)
	}
	has(t, w.read(p.Wait(puppet.Event("session.save")).Get("sessionPath")), "Hello")
}

func TestChatOrderWithNoTurn(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(orderedPoints...)
	w.start()
	p.Wait(puppet.Event("system_prompt.build"))
	w.endsWithOrder(p, "e:system_prompt.build")
}

func TestChatOrderOfAToolTurn(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(orderedPoints...)
	w.write("a.txt", "alpha\n")
	read := chatRead("a.txt")
	result := w.start().carriesOut(read)
	w.endsWithOrder(p, orderOpen+orderTurn+orderAsk+orderTool+orderAsk+orderSave+"e:session.end")

	has(t, result, "1→alpha")
	payloadIs(t, p.Wait("tool.before"), obj{"name": "read_file", "arguments": read.Arguments})
	payloadIs(t, p.Wait("permission.decision"), obj{"name": "read_file", "arguments": read.Arguments, "readOnly": true, "hostDecision": "allow"})
	payloadIs(t, p.Wait("tool.after"), obj{"name": "read_file", "arguments": read.Arguments, "result": result})
	has(t, p.Wait("provider.response").Get("calls"), read.ID, "read_file")
}

func TestChatOrderOfABlockedTool(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("guard").Watch(orderedPoints...).Handle("tool.before", puppet.Block("not that one"))
	w.write("a.txt", "alpha\n")
	equal(t, w.start().carriesOut(chatRead("a.txt")), "blocked: not that one")
	w.WaitPopup("guard", "not that one")
	w.endsWithOrder(p, orderOpen+orderTurn+orderAsk+"tool.before*"+orderAsk+orderSave+"e:session.end")
}

func TestChatOrderOfAnUnknownTool(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(orderedPoints...)
	has(t, w.start().carriesOut(chatCall("teleport", obj{})), "teleport")
	w.endsWithOrder(p, orderOpen+orderTurn+orderAsk+orderAsk+orderSave+"e:session.end")
}

func TestChatOrderForSlotOwners(t *testing.T) {
	const once, twice = orderAsk, " context.prepare context.prepare* provider.request provider.request* provider.response provider.response* "
	type owner struct {
		points []string
		turn   string
	}
	each(t, map[string]owner{
		"only owning": {nil, once + "permission.decision*" + once},
		"subscribed":  {orderedPoints, orderTurn + twice + "tool.before* permission.decision permission.decision* tool.after*" + twice},
	}, func(t *testing.T, w *world, c owner) {
		p := w.plugin("owner").Watch(c.points...)
		for _, slot := range strings.Fields("system_prompt context provider_request provider_response compaction permission session_policy tool:read_file") {
			p.Own(slot)
		}
		p.Handle("system_prompt.build", puppet.Patch(obj{"prompt": "Speak like a pirate."}))
		w.write("a.txt", "alpha\n")
		has(t, w.start().carriesOut(chatRead("a.txt")), "alpha")
		equal(t, w.lastRequest().Messages[0].Content, "Speak like a pirate.")
		w.endsWithOrder(p, "system_prompt.build* e:session.start "+c.turn+" session.save* e:session.end")
	})
}

// fillsTheWindow runs long turns until p hears of a compaction, and returns the last.
func (w *world) fillsTheWindow(p *puppet.Puppet) turn {
	w.t.Helper()
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		if len(r.Tools) == 0 {
			return mockmodel.Reply{Text: []string{"THE-GIST"}}
		}
		return mockmodel.Reply{Text: []string{"noted"}}
	})
	last := w.ask("OLDEST " + strings.Repeat("word ", 600))
	for i := 0; len(p.Calls("compaction.prepare")) == 0; i++ {
		if i == 12 {
			w.t.Fatal("the window overflowed with no compaction")
		}
		last = w.ask(fmt.Sprintf("turn %d %s", i, strings.Repeat("word ", 600)), following(last))
	}
	return last
}

func TestChatOrderOfACompaction(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	p := w.plugin("p").Watch(orderedPoints...)
	last := w.start().fillsTheWindow(p)
	p.WaitN(len(p.Calls("input.receive")), puppet.Event("session.save"))

	// The summary is a model call like any other, so the guards of requests see it.
	has(t, hookTrail(p), spelledOut(orderTurn+"compaction.prepare* provider.request* provider.response* compaction.complete*"+orderAsk+orderSave))
	has(t, p.Wait("compaction.prepare").Get("messages"), "OLDEST")
	lacks(t, p.Wait("compaction.prepare").Get("messages"), `"system"`)
	payloadIs(t, p.Wait("compaction.complete"), obj{"summary": "THE-GIST"})
	equal(t, last.Text, "noted")
	has(t, w.sent(), "THE-GIST")
	lacks(t, w.sent(), "OLDEST")

	w.Quit()
	w.start().ask("and now", following(last))
	has(t, w.sent(), "THE-GIST")
	lacks(t, w.sent(), "OLDEST")
}

func TestChatCompactionTakesReplacements(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	p := w.plugin("p").Own("compaction")
	p.Handle("compaction.prepare", puppet.Replace(obj{"messages": []obj{{"role": "user", "content": "ABRIDGED"}}, "guidance": "KEEP-NAMES"}))
	p.Handle("compaction.complete", puppet.Replace(obj{"summary": "THEIR-GIST"}))
	w.start().fillsTheWindow(p)
	requests := w.model.Requests()
	has(t, requests[len(requests)-2].Text(), "ABRIDGED", "KEEP-NAMES")
	lacks(t, requests[len(requests)-2].Text(), "OLDEST")
	has(t, w.sent(), "THEIR-GIST")
	lacks(t, w.sent(), "THE-GIST", "ABRIDGED")
}

func TestChatCompactionThatIsBlockedLosesNothing(t *testing.T) {
	each(t, map[string]string{"before": "compaction.prepare", "after": "compaction.complete"}, func(t *testing.T, w *world, point string) {
		w.smallWindow()
		p := w.plugin("keeper").Watch("compaction.prepare", "compaction.complete").Handle(point, puppet.Block("keep it all"))
		equal(t, w.start().fillsTheWindow(p).Text, "noted")
		has(t, w.sent(), "OLDEST")
		lacks(t, w.sent(), "THE-GIST", "keep it all")
		w.WaitPopup("keeper", "keep it all")
	})
}

func TestChatSessionPointsOnResume(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("policy").Own("session_policy")
	first := w.start().ask("remember 42")
	w.Quit()
	p.WaitGone()
	p.Handle("session.load", puppet.Block("rather not")) // only a warning
	w.start().ask("which number?", following(first))
	has(t, w.sent(), "remember 42")
	w.WaitPopup("policy", "rather not")
	equal(t, p.Wait("session.load").Get("phase"), "load")
	equal(t, p.Wait("session.load").Get("sessionPath"), p.Wait("session.save").Get("sessionPath"))
}

func TestChatBlockedSaveStoresNothing(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("policy").Own("session_policy")
	first := w.start().ask("public")
	p.Handle("session.save", puppet.Block("off the record"))
	w.try("private", following(first)).Refused("policy", "off the record")
	lacks(t, w.read(p.Wait("session.save").Get("sessionPath")), "private")
}

func TestChatFrontendEvents(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch("frontend.event")
	w.write("a.txt", "alpha\n")
	w.plans(chatRead("a.txt"))
	w.says("All done.")
	w.start().ask("look")
	event := puppet.Event("frontend.event")
	p.Wait(event, "turn_done")
	want := strings.Fields("turn_started user_message tool_dispatch tool_started tool_result text message turn_done")
	var kinds []string
	for _, c := range p.Calls(event) {
		if slices.Contains(want, c.Get("kind")) {
			kinds = append(kinds, c.Get("kind"))
		}
	}
	equal(t, slices.Compact(kinds), want)
	equal(t, p.Wait(event, `"user_message"`).Get("text"), "look")
	equal(t, p.Wait(event, `"message"`).Get("text"), "All done.")
	p.Never("frontend.event")
}

func TestChatFrontendEventsSurviveALongAnswer(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch("frontend.event", "provider.response", "session.save")
	w.says(slices.Repeat([]string{"word "}, 2000)...)
	w.start().ask("talk")
	p.Wait(puppet.Event("session.save"))
	p.Wait(puppet.Event("frontend.event"), "turn_done")
	var heard strings.Builder
	for _, c := range p.Calls(puppet.Event("frontend.event"), `"kind":"text"`) {
		heard.WriteString(c.Get("text"))
	}
	equal(t, heard.Len(), 2000*len("word "))
}

func TestChatStartingAnewRotatesTheSession(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("policy").Own("session_policy")
	first := w.start().ask("one")
	anew := obj{"conversationId": first.ConversationID, "new": true}
	p.Handle("session.rotate", puppet.Block("stay here"))
	w.Run("chat", anew).Refused("policy", "stay here")
	p.Handle("session.rotate", nil)
	w.Run("chat", anew).OK()
	w.ask("two")
	equal(t, p.Wait("session.rotate").Get("phase"), "rotate")
	w.endsWithOrder(p, "e:session.start session.save* session.rotate session.rotate* e:session.end e:session.start session.save* e:session.end")
}
