package test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

var inferenceDone = puppet.Event(extension.PointInferenceDone)

// sourcesSeen lists the sources of p's latest InferenceRequest, sorted, each as "via name".
func (w *world) sourcesSeen(p *puppet.Puppet) []string {
	w.t.Helper()
	calls := p.WaitN(1, extension.PointInferenceRequest)
	var request extension.InferenceRequestPayload
	must(w.t, json.Unmarshal(calls[len(calls)-1].Payload, &request))
	if request.Sources == nil {
		w.t.Errorf("sources is no array in %v", calls[len(calls)-1])
	}
	names := []string{}
	for _, source := range request.Sources {
		names = append(names, strings.TrimSpace(source.Via+" "+strings.TrimPrefix(source.URI, w.uri(".")+"/")))
	}
	slices.Sort(names)
	return names
}

func TestSourcesSayHowEachFileCame(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = 'allow'\nwrite = 'allow'")
	p := w.plugin("spy").Watch(extension.PointInferenceRequest).Tool("echo", puppet.Answer(obj{"content": "text"}))
	w.write("a.txt", "apple\n")
	w.write("b.txt", "pear\n")
	w.write("c.txt", "plum\n")
	must(t, os.Symlink(w.path("c.txt"), w.path("alias")))
	w.startWithFiles()
	sees := func(want ...string) { t.Helper(); equal(t, w.sourcesSeen(p), append([]string{}, want...)) }

	w.ask("hi")
	sees()
	first := w.ask("see @b.txt and @.env", obj{"uri": w.uri("a.txt")})
	sees("attachment a.txt", "mention b.txt")
	w.plans(chatRead("alias"), chatRead("alias"))
	w.ask("more", following(first))
	sees("attachment a.txt", "mention b.txt", "tool alias", "tool c.txt")
	equal(t, len(p.Calls(extension.PointInferenceRequest, `"conversationId":"`+first.ConversationID)), 4)

	w.carriesOut(chatCall("grep", obj{"pattern": "pear"}), chatCall("ls", obj{}))
	sees("tool b.txt")
	w.carriesOut(chatMove("a.txt", "d.txt"))
	sees("tool a.txt", "tool d.txt")
	w.carriesOut(chatBash("echo one"), chatBash("echo two"))
	sees("unknown")
	w.picksFirstChoice()
	w.carriesOut(chatCall("ext__spy__echo", obj{}))
	sees("unknown")

	b := w.open("e.go", "x := 0\n")
	w.editWith(b, b.Find("0"), "1")
	sees("document e.go")
	w.write("AGENTS.md", "Be brief.\n")
	w.ask("hi")
	sees("rules AGENTS.md")

	w.Quit()
	w.start().ask("after a restart", following(first))
	sees("attachment a.txt", "mention b.txt", "rules AGENTS.md", "tool alias", "tool c.txt")
	w.forgetSources(first)
	w.start().ask("as the first release stored it", following(first))
	equal(t, slices.Contains(w.sourcesSeen(p), "unknown"), true)
}

func TestSourcesNameTheRealPathOfALinkedFolder(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "apple\n")
	link := filepath.Join(w.dir, "link")
	must(t, os.Symlink(w.root, link))
	w.opts.Roots = []string{w.uri(link)}
	p := w.plugin("spy").Watch(extension.PointInferenceRequest)
	w.start().ask("see @a.txt")
	equal(t, w.sourcesSeen(p), []string{"mention a.txt", "mention " + w.uri(link) + "/a.txt"})
}

func TestTheHostRestoresProvenanceAndKeepsAPin(t *testing.T) {
	w := newWorld(t)
	const point = extension.PointInferenceRequest
	w.plugin("a").On(point, puppet.Patch(obj{"model": "mock/small", "pin": true, "note": "passed on"}))
	b := w.plugin("b").On(point, puppet.Patch(obj{"sources": "none", "callId": nil, "conversationId": "x", "plugin": "b", "pin": false}))
	c := w.plugin("c").Watch(point, extension.PointInferenceDone)
	w.write("a.txt", "apple\n")
	answer := w.start().ask("see @a.txt")
	equal(t, answer.Model, "mock/small")
	equal(t, w.sourcesSeen(c), []string{"mention a.txt"})
	for member, want := range map[string]string{"callId": b.Wait(point).Get("callId"), "conversationId": answer.ConversationID,
		"plugin": "", "pin": "true", "note": "passed on"} {
		equal(t, c.Wait(point).Get(member), want)
	}

	b.Handle(point, puppet.Patch(obj{"model": "mock/big", "pin": false}))
	w.try("again").Refused("blocked by b", "pinned", "mock/small")
	w.modelCalls(1)
	c.Wait(inferenceDone, `"outcome":"blocked","blockedBy":"b"`)
}

func TestInferenceDoneFollowsEveryCallOnce(t *testing.T) {
	w := budgeted(newWorld(t), "daily = 9.0", "USD")
	audit := w.plugin("audit").Watch(extension.PointInferenceRequest, extension.PointInferenceDone)
	w.plugin("guard").On(extension.PointProviderRequest, puppet.When("forbidden", puppet.Block("no"))).
		On(extension.PointProviderResponse, puppet.When("rude", puppet.Block("no")))
	w.write("a.txt", "apple\n")
	w.start()
	calls := 0
	ends := func(outcome string) (done extension.InferenceDonePayload) {
		t.Helper()
		calls++
		must(t, json.Unmarshal(audit.WaitN(calls, inferenceDone)[calls-1].Payload, &done))
		equal(t, done.Outcome, outcome)
		equal(t, done.CallID, audit.Calls(extension.PointInferenceRequest)[calls-1].Get("callId"))
		equal(t, len(audit.Calls(inferenceDone, done.CallID)), 1)
		return done
	}

	w.ask("see @a.txt")
	done := ends("done")
	equal(t, []any{done.Purpose, done.Model, done.Usage.PromptTokens, done.Estimated, done.Cost, done.Sources},
		[]any{"chat", "mock/big", 600, false, map[string]float64{"USD": 0.5}, []extension.Source{{URI: w.uri("a.txt"), Via: "mention"}}})

	w.try("forbidden").Refused("guard")
	done = ends("blocked")
	equal(t, []any{done.BlockedBy, done.Usage.TotalTokens}, []any{"guard", 0})

	w.says("rude")
	w.try("hi").Refused("guard")
	done = ends("blocked")
	equal(t, done.Estimated && done.Usage.TotalTokens > 0, true)

	w.model.Script(mockmodel.Reply{Status: http.StatusForbidden})
	w.try("hi").Refused()
	ends("failed")

	defer w.stalls("a", "b")()
	pending := w.begin("hi")
	w.model.Wait(t, 4)
	w.Run("stop", obj{}).OK()
	pending.Wait()
	ends("stopped")

	budgeted(w, "daily = 0.1", "USD").try("hi").Refused("budget")
	equal(t, ends("blocked").BlockedBy, "")
}

func TestInferenceDoneWaitsForARequiredPluginThatIsDown(t *testing.T) {
	w := newWorld(t)
	audit := w.plugin("audit").Watch(extension.PointInferenceDone)
	audit.Required = true
	finish := w.stalls("a", "b")
	pending := w.start().begin("hi")
	w.lastRequest()
	held, restart := puppet.Hold(func(*puppet.Call) any { return nil })
	audit.Handle(extension.MethodInitialize, held).Running().Exit(1)
	audit.WaitN(2, extension.MethodInitialize)
	finish()
	pending.Wait().OK()
	restart()
	equal(t, audit.Wait(inferenceDone).Get("outcome"), "done")
}

func TestResourcesChangedMarksExcludedFiles(t *testing.T) {
	w := newWorld(t)
	w.config("[privacy]\nexclude = ['notes/']")
	w.plugin("a").On(extension.PointResourcesChanged, puppet.Patch(obj{"excluded": nil}))
	p := w.plugin("p").Watch(extension.PointResourcesChanged)
	w.start()
	must(t, os.Symlink(w.write(".env", "KEY=1\n"), w.path("alias")))
	w.write("notes/a.txt", "a\n")
	w.write("plain.txt", "a\n")
	for name, want := range map[string]string{".env": "true", "alias": "true", "notes/a.txt": "true", "plain.txt": ""} {
		w.OpenFile(w.path(name))
		equal(t, p.Wait(extension.PointResourcesChanged, w.uri(name)).Get("excluded"), want)
	}
	equal(t, p.Running().Getenv(extension.EnvHostFeatures), "provenance,model,documents,mentions")
}

// The puppet itself fails a test that sends a cancellation to a manifest which doesn't ask for it.
func TestAnAbandonedInterceptIsCancelled(t *testing.T) {
	asks := obj{"requires": []obj{{"namespace": "reasonix-ls", "kind": "host", "id": "model", "optional": true}}}
	type manifest struct {
		form      puppet.Form
		members   obj
		cancelled bool
	}
	each(t, map[string]manifest{"short": {puppet.Short, nil, true}, "v2 that asks": {puppet.V2, asks, true}, "v2": {puppet.V2, nil, false}},
		func(t *testing.T, w *world, m manifest) {
			p := w.plugin("p").On(extension.PointInputReceive, puppet.When("slow", puppet.Hang))
			p.Form, p.Manifest = m.form, m.members
			pending := w.start().begin("slow")
			p.Wait(extension.PointInputReceive)
			w.Run("stop", obj{}).OK()
			pending.Wait()
			w.ask("quick")
			cancels := p.Calls(extension.MethodInterceptCancel)
			equal(t, len(cancels) == 1 && cancels[0].Get("seq") == "1", m.cancelled)
		})
}

func TestAnInterceptThatTimesOutIsCancelled(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").On(extension.PointInputReceive, puppet.Hang)
	p.Timeout = 20
	w.start().ask("hi")
	equal(t, p.Wait(extension.MethodInterceptCancel).Get("seq"), "1")
}
