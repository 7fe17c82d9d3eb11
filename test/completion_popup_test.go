package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const completeHere = "Complete here"

func TestCompletionPopupIsNeverHeldUp(t *testing.T) {
	const marked = "func f() {\n\tx := \"😀\" + com‸\n}\n"
	each(t, map[string]string{"8": editor.UTF8, "16": editor.UTF16, "32": editor.UTF32}, func(t *testing.T, w *world, encoding string) {
		w.opts.Profile, w.opts.Encodings = editor.Helix, []string{encoding}
		u := w.fimAuto().start().typeIn("a.go", marked)
		release := w.holdsFIM("pute($1)")
		list := u.popup()
		equal(t, list.IsIncomplete, true)
		equal(t, len(list.Items), 0)
		w.lastRequest()
		u.Actions(u.here())

		// The call outlives its request, and a later keystroke gets the answer.
		release()
		w.Until("the call to end", func() bool { return strings.Contains(string(w.Status().Usage), `"requests":1`) })
		u.types("p")
		w.Until("the suggestion", func() bool { list = u.popup(); return len(list.Items) == 1 })
		item := list.Items[0]
		has(t, item.Label, "compute")
		equal(t, item.InsertTextFormat == 2, false) // a snippet would expand $1
		u.Edit(item.TextEdit.Range, item.TextEdit.NewText)
		equal(t, u.Text(), filled(marked, "pute($1)"))
		w.modelCalls(1)
	})
}

func TestCompletionPopupIsNotHeldUpByASidecar(t *testing.T) {
	w := newWorld(t).fimAuto()
	w.opts.Profile = editor.Helix
	held, release := puppet.Hold(nil)
	defer release()
	guard := w.plugin("guard").On("provider.request", held)
	guard.Required, guard.Timeout = true, 60000
	u := w.start().typeIn("a.go", caretInBody)
	equal(t, u.popup().IsIncomplete, true)
	guard.Wait("provider.request")
}

func TestCompletionPopupCallsNoModel(t *testing.T) {
	type client struct {
		profile editor.Profile
		trigger string
	}
	each(t, map[string]client{
		"manual": {editor.Helix, "manual"}, "off": {editor.Helix, "off"},
		"with ghost text": {editor.Plain, "auto"}, "rich": {editor.Rich, "auto"},
	}, func(t *testing.T, w *world, c client) {
		w.opts.Profile = c.profile
		u := w.fimConfig(`trigger = "`+c.trigger+`"`, "debounce_ms = 0").start().typeIn("a.go", caretInBody)
		list := u.popup()
		equal(t, list.IsIncomplete, false)
		equal(t, len(list.Items), 0)
		w.ask("anything else?")
		w.modelCalls(1)
	})
}

func TestCompleteHereIsOffered(t *testing.T) {
	type client struct {
		profile editor.Profile
		trigger string
		offered bool
	}
	each(t, map[string]client{
		"manual": {editor.Helix, "manual", true}, "off": {editor.Helix, "off", false},
		"with ghost text": {editor.Plain, "manual", false},
	}, func(t *testing.T, w *world, c client) {
		w.opts.Profile = c.profile
		u := w.fimConfig(`trigger = "`+c.trigger+`"`).start().typeIn("a.go", caretInBody)
		// Helix's cursor is a selection of one character.
		for _, r := range []editor.Range{u.here(), {Start: u.here().Start, End: u.position(u.cursor + 1)}} {
			equal(t, strings.Contains(strings.Join(editor.Titles(u.Actions(r)), "\n"), completeHere), c.offered)
		}
		w.modelCalls(0)
	})
}

func TestCompleteHereInsertsWithoutSaving(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.opts.Profile = editor.Helix
	u := w.start().typeIn("a.go", caretInBody)
	release := w.holdsFIM("compute(1)")
	u.PickAt(u.here(), completeHere) // answers before the model does
	w.lastRequest()
	release()
	u.WaitText("compute(1)")
	equal(t, u.Text(), filled(caretInBody, "compute(1)"))
	equal(t, w.read("a.go"), filled(caretInBody, ""))
}

func TestCompleteHereNeverLandsInTheWrongPlace(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "manual"`)
	w.opts.Profile = editor.Helix
	u := w.start().typeIn("a.go", caretInBody)
	release := w.holdsFIM("compute(1)")
	u.PickAt(u.here(), completeHere)
	w.lastRequest()
	u.Edit(editor.At(0, 0), "// new\n")
	w.Status()
	release()
	w.Until("the insertion or a message", func() bool { return strings.Contains(u.Text(), "compute") || len(w.Popups()) > 0 })
	if text := u.Text(); text != "// new\n"+filled(caretInBody, "") {
		equal(t, text, "// new\n"+filled(caretInBody, "compute(1)"))
	}
}

func TestCompleteHereSaysWhyNothingCame(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.opts.Profile = editor.Helix
	u := w.start().typeIn(".env", "KEY=‸\n")
	u.PickAt(u.here(), completeHere)
	w.WaitPopup(".env", "excluded")
	w.modelCalls(0)
}

func TestCompleteHereSaysThatCompletionIsPaused(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.opts.Profile = editor.Helix
	u := w.start().typeIn("a.go", caretInBody)
	w.refusesFIM(http.StatusUnauthorized, 1)
	u.PickAt(u.here(), completeHere)
	w.WaitPopup("paused")
	w.RunAction(u.WaitAction(u.here(), completeHere)).Refused("paused")
	w.modelCalls(1)
}
