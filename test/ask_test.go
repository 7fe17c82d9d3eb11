package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAskWithWaitReturnsTheAnswer(t *testing.T) {
	w := newWorld(t)
	w.model.Script(mockmodel.Reply{
		Reasoning: []string{"hm"}, Text: []string{"It ", "adds."},
		Usage: mockmodel.Usage{PromptTokens: 1234, CompletionTokens: 56},
	})
	got := w.start().ask("What does it do?", about(w.open("pkg/sum.go", "a + b\n")))
	equal(t, got.Text, "It adds.")
	equal(t, got.Model, "mock/big")
	equal(t, []int{got.Usage.PromptTokens, got.Usage.CompletionTokens}, []int{1234, 56})
	equal(t, got.TurnID != "" && got.ConversationID != "", true)
	equal(t, w.lastRequest().Path, "/v1/chat/completions")
	has(t, w.sent(), "What does it do?", "pkg/sum.go", "a + b")
	has(t, string(w.Status().Usage), "1234")
	equal(t, w.Shown(), nil)
}

func TestASelectionIsSentAsItsWholeLines(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.txt", "alpha line\nbeta line\ngamma line\ndelta line\n")
	for _, r := range []editor.Range{b.Find("line\ngam"), b.Find("beta line\ngamma line\n")} {
		w.ask("hi", about(b, r))
		has(t, w.sent(), "beta line\ngamma line")
		lacks(t, w.sent(), "alpha", "delta")
	}
	w.ask("hi", about(b, editor.At(1, 2)))
	has(t, w.sent(), b.Text())
}

func TestAskChoosesAModel(t *testing.T) {
	w := newWorld(t).start()
	has(t, fmt.Sprint(w.Status().Models), "mock/big", "mock/small")
	equal(t, w.ask("hi", obj{"model": "mock/small"}).Model, "mock/small")
	equal(t, w.lastRequest().Model, "small")
	w.try("hi", obj{"model": "absent/model"}).Refused("absent")
	w.modelCalls(1)
}

func TestAskWithoutWaitOpensTheAnswerAsMarkdown(t *testing.T) {
	each(t, plainEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		release := w.stalls("It ", "adds.")
		started := turnOf(t, w.start().Run("ask", obj{"prompt": "hi"}))
		equal(t, started.TurnID != "", true)
		w.WaitFor("$/progress", `"begin"`)
		release()
		equal(t, filepath.Ext(w.WaitShown("It adds.").URI), ".md")
		w.WaitFor("$/progress", `"end"`)
		equal(t, w.Received("reasonix/turn"), nil)
	})
}

func TestARichClientGetsTheAnswerAsNotifications(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	release := w.stalls("It ", "adds ", "up.")
	id := turnOf(t, w.start().Run("ask", obj{"prompt": "hi"})).TurnID
	streamed := func() (text string) {
		for _, m := range w.Received("reasonix/turn", id, `"kind":"text"`) {
			var delta struct{ Text string }
			must(t, json.Unmarshal(m.Params, &delta))
			text += delta.Text
		}
		return text
	}
	w.Until("the first piece", func() bool { return streamed() == "It " })
	release()
	w.Until("the whole answer", func() bool { return streamed() == "It adds up." })
	equal(t, w.Shown(), nil)
}

func TestAFailureInTheBackgroundIsShown(t *testing.T) {
	w := newWorld(t)
	w.plugin("doorman").On(extension.PointInputReceive, puppet.Block("not today"))
	w.start().Run("ask", obj{"prompt": "hi"}).OK()
	w.WaitPopup("doorman", "not today")
}

func TestAModelsFailureIsTheCause(t *testing.T) {
	w := newWorld(t).start()
	w.model.Script(mockmodel.Reply{Status: 400, Body: `{"error":{"message":"prompt is too long"}}`})
	w.try("hi").Refused("prompt is too long")
	w.model.Script(mockmodel.Reply{Text: []string{"half an ans"}, Cut: true})
	w.try("hi").Refused()
	equal(t, w.ask("hi").Text, "ok")
}

func TestCancelStopsTheModel(t *testing.T) {
	w := newWorld(t)
	w.stalls("never", " ends")
	pending := w.start().begin("hi")
	w.model.Wait(t, 1)
	pending.Cancel()
	pending.Wait().Fails(editor.Cancelled)
	w.hungUp()
	equal(t, w.ask("hi").Text, "ok")
}

func TestStopEndsOneTurnOrAll(t *testing.T) {
	w := newWorld(t).start()
	release := w.stalls("still ", "going")
	kept := w.begin("first")
	w.model.Wait(t, 1)
	w.stalls("never", " ends")
	id := turnOf(t, w.Run("ask", obj{"prompt": "second"})).TurnID
	w.model.Wait(t, 2)
	w.Run("stop", obj{"turnId": id}).OK()
	w.hungUp()
	release()
	equal(t, turnOf(t, kept.Wait()).Text, "still going")

	w.stalls("never", " ends")
	last := w.begin("third")
	w.model.Wait(t, 3)
	w.Run("stop", nil).OK()
	w.hungUp()
	equal(t, last.Wait().Err != nil, true)
}

func TestExcludedFilesReachNeitherModelNorSidecar(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Watch(extension.PointResourceLoad, extension.PointInputReceive)
	w.start().try("hi", about(w.open(".env", "TOKEN=hunter2\n"))).Refused(".env")
	must(t, os.Symlink(w.path(".env"), w.path("notes.txt")))
	w.try("hi", about(w.OpenFile(w.path("notes.txt")))).Refused()
	p.Never("", "hunter2")
	w.modelCalls(0)
}

func TestAskAboutAMissingFile(t *testing.T) {
	w := newWorld(t).start()
	w.try("hi", obj{"uri": w.uri("ghost.go")}).Refused("ghost.go")
	w.modelCalls(0)
}
