package test

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func plainEditors() map[string]editor.Profile {
	return map[string]editor.Profile{"plain": editor.Plain, "helix": editor.Helix}
}

func card(title, text string, buttons ...extension.UIActionDecl) extension.Card {
	return extension.Card{Title: title, Markdown: text, Actions: buttons}
}

func TestANotificationIsOneLineWithItsSeverity(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("herald")
	w.start()
	for severity, want := range map[string]int{"info": editor.TypeInfo, "warn": editor.TypeWarning, "error": editor.TypeError} {
		must(t, p.Running().Publish("n", "notification", obj{"title": "is " + severity, "body": "one\r\ntwo \x1b[2J", "severity": severity}))
		popup := w.WaitPopup("herald", "is "+severity, "one", "two")
		equal(t, popup.Type, want)
		lacks(t, popup.Message, "\n", "\r", "\x1b")
	}
}

func TestWhatIsPublishedEarlyIsHeldUntilInitialized(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	w.spawn()
	w.Initialize()
	must(t, p.Running().Toast("early bird"))
	must(t, p.Running().Publish("c", "card", card("Early card", "text")))
	w.Status()
	equal(t, w.Popups(), nil)
	w.Initialized()
	w.WaitPopup("early bird")
	w.WaitPopup("Early card")
}

func TestAStatusIsProgressWhileItHasSome(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	w.start()
	must(t, p.Running().Publish("s", "status", obj{"label": "Indexing", "progress": 0.25}))
	w.WaitFor("window/workDoneProgress/create")
	w.WaitFor("$/progress", `"begin"`, "Indexing", `"percentage":25`)
	must(t, p.Running().Publish("s", "status", obj{"label": "Indexing", "progress": 0.5}))
	w.WaitFor("$/progress", `"report"`, `"percentage":50`)
	must(t, p.Running().Publish("s", "status", obj{"label": "All indexed"}))
	w.WaitFor("$/progress", `"end"`)
	w.WaitFor("window/logMessage", "All indexed")
	has(t, w.Run("status", nil).String(), "All indexed")
	equal(t, w.Popups(), nil)
}

func TestACardIsAMessageCodeActionsAndAFile(t *testing.T) {
	each(t, plainEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		p := w.plugin("ci").Action("retry", "Retry the build", nil).Watch(extension.PointResourcesChanged)
		b := w.start().open("a.txt", "text\n")
		button := extension.UIActionDecl{ActionID: "retry", Label: "Retry the build"}
		must(t, p.Running().Publish("c", "card", card("Nightly", "3 tests failed", button)))
		w.WaitPopup("Nightly")

		b.Pick("Retry the build")
		equal(t, p.Wait(extension.MethodUIAction).Get("actionId"), "retry")

		b.Pick("Open", "Nightly")
		panel := w.WaitShown("Nightly", "3 tests failed")
		equal(t, filepath.Ext(panel.URI), ".md")
		lacks(t, panel.URI, w.uri("."))
		panel.WaitAction(editor.At(0, 0), "Retry the build")

		must(t, p.Running().Publish("c", "card", card("Nightly", "all green", button)))
		panel.WaitDisk("all green")
		b.Pick("Open", "Nightly")
		panel.WaitText("all green")
		lacks(t, panel.Text(), "3 tests failed")
		p.Never(extension.PointResourcesChanged, ".md")
	})
}

func TestARepublishedCardIsOnePanelAnnouncedOnce(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	b := w.start().open("a.txt", "text\n")
	for i := range 15 {
		must(t, p.Running().Publish("c", "card", card("Nightly", strconv.Itoa(i))))
	}
	w.flush(p)
	w.shownOnce("Nightly")
	equal(t, strings.Count(strings.Join(editor.Titles(b.Actions(editor.At(0, 0))), "\n"), "Nightly"), 1)
}

func TestADeclaredActionGetsTheCursor(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Action("blame", "Who wrote this", puppet.Answer(obj{"accepted": true, "message": "you did"}))
	b := w.start().open("a.txt", "one\ntwo\nthree\nfour\n")
	b.PickAt(b.Find("wo\nthr"), "Who wrote this")
	c := p.Wait(extension.MethodUIAction)
	equal(t, c.Get("args.uri"), b.URI)
	start, _ := strconv.Atoi(c.Get("args.startLine"))
	equal(t, c.Get("args.endLine"), strconv.Itoa(start+1))
	w.WaitPopup("you did")
	w.modelCalls(0)
}

func TestTheActionCommand(t *testing.T) {
	w := newWorld(t)
	held, release := puppet.Hold(puppet.Answer(obj{"accepted": false, "message": "no such branch"}))
	w.plugin("git").
		Action("push", "Push", puppet.Answer(obj{"accepted": true, "message": "pushed"})).
		Action("merge", "Merge", held)
	var result extension.UIActionResult
	w.start().act("git", "push", nil).Into(&result)
	equal(t, result, extension.UIActionResult{Accepted: true, Message: "pushed"})

	w.Run("action", obj{"plugin": "git", "actionId": "merge"}).OK() // answers while the sidecar works
	release()
	w.WaitPopup("git", "no such branch")

	w.act("git", "undeclared", nil).Refused("undeclared")
	w.act("absent", "push", nil).Refused("absent")
}

func TestCancelReachesAnAction(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p").Action("go", "Go", puppet.Hang)
	pending := w.start().Begin("action", obj{"plugin": "p", "actionId": "go", "wait": true})
	p.Wait(extension.MethodUIAction)
	pending.Cancel()
	pending.Wait().Fails(editor.Cancelled)
}

func TestBadSurfacesAreRefused(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	w.start()
	proc := p.Running()
	for kind, payload := range map[string]any{"notification": obj{}, "status": obj{"label": 7}, "card": "text", "hologram": obj{}} {
		var refusal *puppet.Error
		if err := proc.Publish("s", kind, payload); !errors.As(err, &refusal) || refusal.Code != editor.InvalidParams {
			t.Errorf("%s: got %v, want invalid params", kind, err)
		}
	}
	stale := extension.UIPublishParams{SurfaceID: "s", SessionID: "another", Generation: 1, Kind: "notification", Payload: obj{"title": "stale"}}
	result := extension.Accepted{Accepted: true}
	must(t, proc.Request(extension.MethodUIPublish, stale, &result))
	equal(t, result.Accepted, false)
	w.flush(p)
	equal(t, w.Popups("stale"), nil)
}
