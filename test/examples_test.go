package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const (
	dryRun     = "plugin/dry-run/dry-run/echo"
	fakeSecret = "sk-FAKE0000FAKE0000FAKE0000FAKE" // as in the sample project
)

func TestSecretGuardMasksFilesAndPrompts(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	b := w.start().open("client.js", "const key = \""+fakeSecret+"\";\nconnect(key);\n")
	w.ask("Is "+fakeSecret+" still valid?", about(b))
	has(t, w.sent(), "const key = ", "connect(key);", "still valid?")
	lacks(t, string(w.lastRequest().Body), fakeSecret)
}

func TestSecretGuardMasksALargeFile(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	w.start().ask("hi", about(w.open("big.txt", strings.Repeat("filler line\n", 10_000)+fakeSecret+"\nthe end\n")))
	has(t, w.sent(), "the end")
	lacks(t, w.sent(), fakeSecret)
}

func TestSecretGuardWithholdsCredentialFiles(t *testing.T) {
	w := newWorld(t)
	w.use(example("secret-guard"))
	w.start().try("hi", about(w.open("prod.tfvars", "entries\n"))).Refused("secret-guard", "prod.tfvars")
	w.modelCalls(0)
}

func TestTodoPanelFollowsFilesAndRescans(t *testing.T) {
	each(t, plainEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		w.use(example("todo-panel"))
		w.write("unopened.py", "# TODO: found by a scan\n")
		b := w.start().open("a.go", "// TODO: name this package\n")
		w.WaitPopup("TODOs")
		b.Pick("Open", "TODOs")
		panel := w.WaitShown("a.go:1", "name this package")
		lacks(t, panel.Text(), "found by a scan")

		b.Append("// FIXME: added later\n")
		b.Save()
		panel.WaitDisk("a.go:2", "added later")
		b.Pick("Rescan")
		panel.WaitDisk("unopened.py:1", "found by a scan")
	})
}

func TestTodoPanelMutesOtherPlugins(t *testing.T) {
	w := newWorld(t)
	w.use(example("todo-panel"))
	p := w.plugin("chatty")
	b := w.start().open("a.txt", "text\n")
	b.Pick("Mute")
	w.WaitPopup("Muted")
	b.WaitAction(editor.At(0, 0), "Unmute")
	must(t, p.Running().Toast("small talk"))
	must(t, p.Running().Publish("n", "notification", obj{"title": "disk full", "severity": "error"}))
	w.WaitPopup("disk full")
	equal(t, w.Popups("small talk"), nil)
}

func TestDryRunShowsWhatAModelWouldGet(t *testing.T) {
	w := newWorld(t)
	w.use(example("dry-run"))
	b := w.start().open("a.txt", "some text\n")
	echo := w.ask("hi there", about(b), obj{"model": dryRun}).Text
	has(t, echo, "not a model", "hi there", "some text")
	w.modelCalls(0)

	w.ask("hi there", about(b))
	for _, m := range w.lastRequest().Messages {
		has(t, echo, m.Content)
	}
}

func TestModelRouterFollowsItsRules(t *testing.T) {
	w := newWorld(t)
	w.useRouter(`{"rules": [{"file": "*.md", "model": "mock/small"}]}`)
	w.start().WaitPlugin("model-router", "running")

	equal(t, w.ask("hi", about(w.open("a.go", "package a\n"))).Model, "mock/big")
	equal(t, w.ask("hi", about(w.open("short.md", "words\n"))).Model, "mock/small")
	equal(t, w.ask("hi", about(w.open("long.md", strings.Repeat("many words\n", 10_000)))).Model, "mock/small")
	equal(t, w.lastRequest().Model, "small")
}
