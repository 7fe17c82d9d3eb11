package test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// wireError spells out the host's error as the protocol's table has it.
func wireError(err error) string {
	if e, ok := errors.AsType[*puppet.Error](err); ok {
		return fmt.Sprint(e.Code, " ", e.Data["reason"], " ", e.Data["retryable"])
	}
	return fmt.Sprint(err)
}

func contentRefOf(c *puppet.Call) extension.ContentRef {
	var params struct{ Externalized [1]extension.ContentRef }
	_ = json.Unmarshal(c.Params, &params)
	return params.Externalized[0]
}

func TestContentRefsStartAboveTheThresholdAndComeInPages(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointInputReceive, puppet.Block("seen"))
	w.start()
	var c *puppet.Call
	for i, size := range []int{65536, 65537, 600_000} {
		w.try(strings.Repeat("x", size-len(`{"text":""}`))).Refused("seen")
		c = p.Calls(extension.PointInputReceive)[i]
		equal(t, []any{len(c.Payload), c.Externalized}, []any{size, i > 0})
	}
	var page extension.ContentReadResult
	read := func(offset int) error {
		return c.Request(extension.MethodContentRead, obj{"contentRef": contentRefOf(c).ContentRef, "offset": offset}, &page)
	}
	must(t, read(5)) // The object outlives its call.
	equal(t, []int{len(page.Data), page.NextOffset}, []int{262144, 262149})
	equal(t, wireError(read(600_001)), "-32000 content_ref_expired true")
	for range 64 {
		w.try(strings.Repeat("y", 66000)).Refused("seen")
	}
	equal(t, wireError(read(0)), "-32000 content_ref_expired true")
}

func TestAReplacementCanNameAContentRef(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointInputReceive)
	p.Required = true
	w.start().ask("first" + strings.Repeat(".", 66000))
	ref := contentRefOf(p.Wait(extension.PointInputReceive))
	ref.JSONPointer = "/replacement"
	p.Handle(extension.PointInputReceive, puppet.Answer(obj{"decision": "replace", "externalized": []any{ref}}))
	w.ask("a stand-in")
	has(t, w.sent(), "first...")
	lacks(t, w.sent(), "a stand-in")

	ref.SHA256 = strings.Repeat("0", 64)
	p.Handle(extension.PointInputReceive, puppet.Answer(obj{"decision": "replace", "externalized": []any{ref}}))
	w.try("again").Refused("content ref")
}

func TestTheOwnerRulesLastAndEventsCarryTheFinalPayload(t *testing.T) {
	w := newWorld(t)
	const point = extension.PointProviderRequest
	owner := w.plugin("a-owner").Own(extension.SlotProviderRequest).Handle(point, puppet.Rewrite("cocoa", "coffee"))
	p := w.plugin("b-chain").On(point, puppet.Rewrite("oolong", "cocoa")).Watch(extension.PointInputReceive)
	w.start().ask("oolong")
	has(t, w.sent(), "coffee")
	owner.Wait(puppet.Event(point), "coffee")
	p.Wait(puppet.Event(point), "coffee")

	owner.Handle(point, puppet.Block("vetoed"))
	w.try("lemonade").Refused("a-owner", "vetoed")
	p.Handle(point, puppet.Block("stopped"))
	w.try("seltzer").Refused("stopped")
	p.Wait(puppet.Event(point), "seltzer")
	owner.Never(point, "seltzer")
	equal(t, len(p.Calls(puppet.Event(point))), 2) // none after the owner's block
	p.Never(puppet.Event(extension.PointInputReceive))
}

func TestAnOwnerThatSubscribesIsAskedTwiceAndFailsClosed(t *testing.T) {
	w := newWorld(t)
	const point = extension.PointProviderRequest
	p := w.plugin("p").Own(extension.SlotProviderRequest).Watch(point, extension.PointInputReceive)
	w.start().ask("hi")
	p.Wait(puppet.Event(point))
	equal(t, p.Sequence(point, puppet.Event(point)), []string{point, point, puppet.Event(point)})
	p.Handle(extension.PointInputReceive, puppet.Fail("out of order"))
	w.try("hi").Refused("out of order")
}

func TestTwoClaimsOnASlotNameBoth(t *testing.T) {
	w := newWorld(t)
	w.plugin("alpha").Own("tool:bash")
	w.plugin("beta").Own("tool:bash")
	w.start().try("hi").Refused("alpha", "beta", "tool:bash")
	w.modelCalls(0)
}

func TestTheSystemPromptIsBuiltOnceByItsOwner(t *testing.T) {
	w := newWorld(t)
	const point = extension.PointSystemPromptBuild
	owner := w.plugin("owner").Own(extension.SlotSystemPrompt).Handle(point, puppet.Patch(obj{"prompt": "Speak in verse."}))
	p := w.plugin("listener").Watch(point, extension.PointSessionStart)
	w.start().ask("one")
	w.ask("two")
	has(t, w.sent(), "Speak in verse.")
	equal(t, len(owner.Calls(point)), 1)
	equal(t, p.Wait(puppet.Event(point), "in verse").Get("workspaceRoot"), w.root)
	equal(t, p.Wait(puppet.Event(extension.PointSessionStart)).Get("phase"), "start")
	p.Never(extension.MethodIntercept)
}

func TestReplacementsAreCheckedAtEveryDepth(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointProviderRequest)
	p.Required = true
	w.start()
	for want, request := range map[string]obj{
		"colour":       {"messages": []obj{{"role": "user", "colour": "blue"}}, "tools": []obj{}},
		"content":      {"messages": []obj{{"content": 7}}, "tools": []obj{}},
		"tools arrays": {"messages": []obj{}},
		"maxTokens":    {"messages": []obj{}, "tools": []obj{}, "maxTokens": -1},
		"parameters":   {"messages": []obj{}, "tools": []obj{{"name": "t", "parameters": "{}"}}},
	} {
		p.Handle(extension.PointProviderRequest, puppet.Replace(obj{"request": request}))
		w.try("hi").Refused("replacement is invalid", want)
	}
	w.modelCalls(0)
}

func TestALaterMinorMayAddMembersAnywhere(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointInputReceive,
		puppet.Answer(obj{"decision": "replace", "new": 1, "replacement": obj{"text": "changed", "new": 1}}))
	p.Handshake = obj{"protocolVersion": "1.3"}
	ref := p.Provide(func(s *puppet.Stream) { s.Chunk(obj{"type": "text", "text": "fine", "new": 1}) })
	equal(t, w.start().ask("hi", obj{"model": ref}).Text, "fine")
	p.Wait(extension.MethodStreamOpen, "changed")
	must(t, p.Running().Publish("s", "status", obj{"label": "up", "new": 1}))
}

func TestTheCatalogAddsOnlyThePluginsOwnModels(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Handle(extension.MethodCatalog,
		puppet.Answer(obj{"providers": []obj{{"ref": "plugin/other/x/y"}, {"ref": "plugin/p/extra/one"}}}))
	p.Provide(func(s *puppet.Stream) { s.Text(s.Open.ProviderRef) })
	w.start().Until("the catalog", func() bool { return strings.Contains(fmt.Sprint(w.Status().Models), "extra/one") })
	lacks(t, fmt.Sprint(w.Status().Models), "other")
	equal(t, w.ask("hi", obj{"model": "plugin/p/extra"}).Text, "plugin/p/extra/one")
	w.try("hi", obj{"model": "plugin/p/absent"}).Refused("plugin/p/absent")
}

func TestChunksOutOfOrder(t *testing.T) {
	type row struct {
		seqs          []int
		last          int // 0 leaves the stream open
		text, problem string
	}
	each(t, map[string]row{
		"shuffled and repeated": {seqs: []int{3, 1, 3, 1, 2}, last: 3, text: "123"},
		"gap":                   {seqs: []int{1, 3}, last: 3, problem: "chunk 2 is missing"},
		"past the end":          {seqs: []int{1, 2}, last: 1, problem: "past the stream's end"},
		"beyond the window":     {seqs: []int{257}, problem: "too far ahead"},
	}, func(t *testing.T, w *world, r row) {
		p := w.plugin("p")
		ref := p.Provide(func(s *puppet.Stream) {
			for _, seq := range r.seqs {
				s.ChunkAt(seq, obj{"type": "text", "text": fmt.Sprint(seq)})
			}
			if r.last == 0 {
				s.Stall()
			} else {
				s.End(obj{"lastSeq": r.last})
			}
		})
		if reply := w.start().try("hi", obj{"model": ref}); r.problem == "" {
			equal(t, turnOf(t, reply).Text, r.text)
		} else {
			reply.Refused(r.problem)
		}
		if r.last == 0 {
			p.Wait(extension.MethodStreamCancel)
		}
	})
}

func TestAnOlderGenerationIsQuietlyIgnored(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Form = puppet.V2
	ref := p.Provide(func(s *puppet.Stream) {
		s.Notify(extension.MethodStreamChunk,
			obj{"streamId": s.Open.StreamID, "seq": 1, "generation": 1, "chunk": obj{"type": "text", "text": "stale"}})
		s.Text("fresh")
	})
	w.start().Run("reload", nil).OK()
	proc := p.Running()
	equal(t, proc.Init().Session.Generation, 2)
	equal(t, w.ask("hi", obj{"model": ref}).Text, "fresh")
	for method, c := range map[string][2]string{
		extension.MethodUIPublish: {"notification", `"accepted":false`}, extension.MethodUIRequest: {"confirm", `"cancelled":true`},
	} {
		var result json.RawMessage
		must(t, proc.Request(method, obj{"surfaceId": "s", "sessionId": proc.Init().Session.SessionID, "generation": 1,
			"kind": c[0], "payload": obj{"title": "stale"}}, &result))
		has(t, string(result), c[1])
	}
	w.flush(p)
	equal(t, len(w.Popups("stale"))+len(w.Received("window/showMessageRequest")), 0)
}

func TestWhatTheHostDoesNotOfferIsRefusedCleanly(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointInputReceive)
	p.Required = true
	w.start()
	proc := p.Running()
	for _, method := range []string{"host/session/read", "host/prompt/submit", "host/browser/tab/list"} {
		equal(t, wireError(proc.Request(method, obj{}, nil)), "-32601 unknown_method false")
		proc.Notify(method, obj{})
	}
	for _, err := range []error{
		proc.Publish("s", "view", obj{"body": []obj{}}), proc.Publish("s", "frame", obj{"frame": "f"}),
		proc.Request(extension.MethodContentRead, obj{"contentRef": "c", "offset": -1}, nil),
		proc.Request(extension.MethodUIRequest, obj{}, nil),
	} {
		equal(t, wireError(err), "-32602 invalid_params false")
	}
	w.WaitPopup("host/session/read")
	for want, ruling := range map[string]obj{
		`"ask"`:   {"decision": "ask"},
		"context": {"decision": "replace", "replacement": obj{"text": "hi", "context": []obj{}}},
		"held":    {"decision": "block", "reason": "held", "answer": "stand-in"},
	} {
		p.Handle(extension.PointInputReceive, puppet.Answer(ruling))
		w.try("hi").Refused(want)
	}
	equal(t, len(p.Processes()), 1)
}

func TestAPanelIsShownAsACard(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	b := w.start().open("a.txt", "text\n")
	must(t, p.Running().Publish("s", "panel", obj{"title": "Quota", "fields": []obj{{"key": "left", "value": "12"}}}))
	b.Pick("Quota")
	file := w.WaitShown("Quota", "left: 12")
	must(t, p.Running().Publish("s", "panel", obj{"title": "Quota", "text": "used up"}))
	file.WaitDisk("used up")
}

func TestCredentialsAreMaskedWhereverTheyAreShown(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	const leak = "API_KEY=hunter2hunter2"
	p := w.plugin("p").On(extension.PointInputReceive, puppet.When("forbidden", puppet.Block(leak))).
		Action("say", leak, puppet.Answer(obj{"accepted": true, "message": leak})).Action("fail", "Fail", puppet.Fail(leak))
	ref := p.Provide(func(s *puppet.Stream) { s.Chunk(obj{"type": leak}) })
	b := w.start().open("a.txt", "text\n")
	w.try("forbidden").Refused("API_KEY")
	w.try("hi", obj{"model": ref}).Refused("API_KEY")
	w.act("p", "say", nil).OK()
	w.act("p", "fail", nil).Refused("API_KEY")
	for kind, payload := range map[string]obj{
		"notification": {"title": leak, "body": leak},
		"status":       {"label": leak, "detail": leak},
		"form":         {"title": leak, "message": leak, "fields": []obj{{"key": "k", "kind": "input", "label": leak, "default": leak}}},
		"card": {"title": leak, "markdown": leak, "text": leak, "fields": []obj{{"key": "password", "value": "hunter2hunter2"}},
			"actions": []obj{{"actionId": "say", "label": leak}}},
	} {
		must(t, p.Running().Publish(kind, kind, payload))
	}
	w.flush(p)
	b.Actions(editor.At(0, 0))
	equal(t, len(w.Received("reasonix/surface", "API_KEY")), 3)
	for _, method := range []string{"", "reasonix/surface", "reasonix/turn", "window/showMessage"} {
		equal(t, len(w.Received(method, "hunter2")), 0)
	}
	lacks(t, w.Log(), "hunter2")
}
