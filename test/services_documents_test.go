package test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestAServiceNeedsItsRequirementInAnyManifest(t *testing.T) {
	w := newWorld(t)
	var readers []servedPlugin
	for _, form := range puppet.Forms() {
		p := w.pluginUsing(form.String(), "documents")
		p.Form, readers = form, append(readers, p)
	}
	w.write("a.txt", "text\n")
	w.start()
	for _, p := range readers {
		equal(t, p.read(w.uri("a.txt")).Text, "text\n")
		failsAs(t, p.request(extension.MethodModelComplete, modelCall("hi", nil), nil), extension.ReasonCapabilityNotDeclared, `"id": "model"`)
	}
	w.modelCalls(0)
	notice := w.exec(server, "plugin", "install", "--yes", readers[0].Dir)
	has(t, notice.ok(t)+notice.stderr, "documents: it may read")
	lacks(t, notice.stdout+notice.stderr, "call your model", "requires")
}

func TestAPluginReadsUnsavedTextAndItsChangedLines(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("reader", "documents")
	w.write("repo/a.py", "one\ntwo\nthree\nfour\n")
	for _, args := range [][]string{{"init", "-q"}, {"add", "."}, {"-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "first"}} {
		w.exec("git", append([]string{"-C", w.path("repo")}, args...)...).ok(t)
	}
	lines := func(first, end int) extension.Range {
		return extension.Range{Start: extension.Position{Line: first}, End: extension.Position{Line: end}}
	}
	w.start()
	tracked := w.open("repo/a.py", "one\nTWO\nthree\nfour\n")
	tracked.Replace("four\n", "")
	doc := p.read(tracked.URI)
	equal(t, doc.Text, "one\nTWO\nthree\n")
	equal(t, doc.Version, tracked.Version())
	equal(t, doc.Changes, []extension.Range{lines(1, 2), lines(3, 3)})

	w.write("repo/new.py", "a\nb\n")
	equal(t, p.read(w.uri("repo/new.py")), extension.Document{Text: "a\nb\n", LanguageID: "python", Changes: []extension.Range{lines(0, 2)}})
	w.write("repo/new.py", "c\n")
	equal(t, p.read(w.uri("repo/new.py")).Version, 1)

	loose := w.open("loose.txt", "a\nb\n")
	loose.Append("c\n")
	loose.Save()
	equal(t, p.read(loose.URI).Changes, []extension.Range{lines(2, 3)})
}

func TestAPluginsEditIsReviewedAndFollowsTyping(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("tidy", "documents")
	w.opts.Encodings = []string{"utf-8"}
	w.config("[edit]\nreview = false")
	b := w.start().open("a.txt", "😀 old\r\nlast\r\n")
	version := p.read(b.URI).Version
	b.Edit(editor.At(0, 0), "top\r\n")
	must(t, p.propose(b.URI, version, textEdit(editor.At(2, 0), "end\n"), textEdit(editor.Span(0, 3, 0, 6), "new")))
	equal(t, b.Text(), "top\r\n😀 old\r\nlast\r\n")
	b.Edit(editor.At(0, 0), "more\r\n")
	b.Pick("Accept", "tidy: Tidy")
	equal(t, b.Text(), "more\r\ntop\r\n😀 new\r\nlast\r\nend\r\n")
	equal(t, w.read("a.txt"), "😀 old\r\nlast\r\n")
}

func TestBadCallsAboutDocumentsChangeNothing(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("clumsy", "documents")
	w.plugin("guard").On(extension.PointResourcesChanged, puppet.When("private.txt", puppet.Block("it is private")))
	b := w.startRich().open("a.txt", "a😀b\nsecond\n")
	version, word := p.read(b.URI).Version, editor.Span(1, 0, 1, 6)

	failsAs(t, p.propose(b.URI, version, textEdit(word, "second")), extension.ReasonRefused, "change nothing")
	for message, r := range map[string]any{
		"line 3 is outside":  editor.At(3, 0),
		"line -1 is outside": editor.At(-1, 0),
		"character 7":        editor.Span(1, 0, 1, 7),
		"inside a character": editor.At(0, 2),
		"ends before it":     editor.Span(1, 3, 1, 1),
		"character 42949672": obj{"start": editor.At(1, 0).Start, "end": obj{"line": 1, "character": 1 << 32}},
	} {
		failsAs(t, p.propose(b.URI, version, obj{"range": r, "newText": "x"}), extension.ReasonInvalidParams, "edits[0]", message)
		failsAs(t, p.publish(b.URI, version, obj{"range": r, "severity": "warn", "message": "m"}), extension.ReasonInvalidParams, "items[0]", message)
	}
	overlapping := []obj{textEdit(word, "x"), textEdit(editor.At(1, 2), "y")}
	failsAs(t, p.propose(b.URI, version, overlapping...), extension.ReasonInvalidParams, "edits[0] and edits[1] overlap")
	failsAs(t, p.publish(b.URI, version, finding(word, "m", overlapping...)), extension.ReasonInvalidParams, "overlap")
	failsAs(t, p.propose(b.URI, version, obj{"newText": "x"}), extension.ReasonInvalidParams, "range")
	failsAs(t, p.propose(b.URI, version, obj{"range": word}), extension.ReasonInvalidParams, "newText")
	failsAs(t, p.propose(b.URI, version+1, textEdit(word, "x")), extension.ReasonStaleVersion, "read the document again")
	failsAs(t, p.publish(b.URI, version+1, finding(word, "m")), extension.ReasonStaleVersion)
	failsAs(t, p.publish(b.URI, version, obj{"range": word, "severity": "fatal", "message": "m"}), extension.ReasonInvalidParams, "severity")
	failsAs(t, p.publish(b.URI, version, slices.Repeat([]obj{finding(word, "m")}, 201)...), extension.ReasonInvalidParams, "limit is 200")
	failsAs(t, p.publish("a.txt", version), extension.ReasonInvalidParams, "not a URI")
	w.WaitPopup("clumsy made a faulty call of host/diagnostics/publish: items[0]")
	w.shownOnce("faulty call of host/diagnostics/publish")
	equal(t, len(w.Popups("change nothing")), 0)

	for message, file := range map[string]*editor.Buffer{
		"excluded":              w.open(".env", "KEY=1\n"),
		"outside the workspace": w.open(filepath.Join(w.dir, "outside.txt"), "text\n"),
		"it is private":         w.open("private.txt", "text\n"),
	} {
		failsAs(t, p.request(extension.MethodDocumentRead, obj{"uri": file.URI}, nil), extension.ReasonRefused, message)
		failsAs(t, p.propose(file.URI, file.Version(), textEdit(editor.At(0, 0), "x")), extension.ReasonRefused, message)
		failsAs(t, p.publish(file.URI, file.Version(), finding(editor.At(0, 0), "m")), extension.ReasonRefused, message)
	}

	b.Replace("second", "seconds")
	failsAs(t, p.propose(b.URI, version, textEdit(word, "x")), extension.ReasonStaleVersion, "has changed since")
	equal(t, len(w.Received("reasonix/proposal"))+len(w.Received("textDocument/publishDiagnostics")), 0)

	for range 16 {
		must(t, p.propose(b.URI, version, textEdit(editor.Span(0, 0, 0, 1), "x")))
	}
	failsAs(t, p.propose(b.URI, version, textEdit(editor.Span(0, 0, 0, 1), "x")), extension.ReasonBusy, "16 edits")
	equal(t, b.Text(), "a😀b\nseconds\n")
}

func TestDiagnosticsFollowTypingAndGoWithTheirProcess(t *testing.T) {
	w := newWorld(t)
	p, other := w.pluginUsing("lint", "documents"), w.pluginUsing("spell", "documents")
	w.opts.Encodings = []string{"utf-8"}
	b := w.start().open("a.txt", "é thw\nbad\nworse\n")
	version := p.read(b.URI).Version
	must(t, other.publish(b.URI, other.read(b.URI).Version, finding(editor.Span(0, 2, 0, 5), "typo")))
	b.Replace("worse", "worst")
	must(t, p.publish(b.URI, version, finding(editor.Span(1, 0, 1, 3), "bad\x1b", textEdit(editor.Span(1, 0, 1, 3), "good")), finding(editor.Span(2, 0, 2, 5), "worse")))
	w.showsDiagnostics(b.URI, "1:0-3 bad", "0:3-6 typo")
	w.WaitFor("textDocument/publishDiagnostics", `"source":"lint"`, `"severity":2`)

	b.Edit(editor.At(0, 0), "top\n")
	w.showsDiagnostics(b.URI, "2:0-3 bad", "1:3-6 typo")
	b.SetText("formatted\n" + b.Text() + "end\n")
	w.showsDiagnostics(b.URI, "3:0-3 bad", "2:3-6 typo")
	lacks(t, strings.Join(editor.Titles(b.Actions(editor.At(0, 0))), "\n"), "Fix bad")
	fix := b.WaitAction(editor.At(3, 1), "Fix bad")
	equal(t, fix.Kind, "quickfix")
	w.RunAction(fix).OK()
	equal(t, b.Text(), "formatted\ntop\né thw\ngood\nworst\nend\n")
	w.showsDiagnostics(b.URI, "2:3-6 typo")
	w.RunAction(fix).Refused("no longer offered")

	w.write("unopened.txt", "text\n")
	must(t, p.publish(w.uri("unopened.txt"), p.read(w.uri("unopened.txt")).Version, finding(editor.Span(0, 0, 0, 4), "far")))
	w.showsDiagnostics(w.uri("unopened.txt"), "0:0-4 far")
	must(t, p.publish(w.uri("unopened.txt"), 0))
	w.showsDiagnostics(w.uri("unopened.txt"))

	other.Action("go", "Go", puppet.Crash(1))
	w.act("spell", "go", nil).Refused()
	w.showsDiagnostics(b.URI)
}

func TestAFixIsReviewedUnlessItIsHarmless(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("lint", "documents", "model")
	w.plugin("early").On(extension.PointResourceLoad, puppet.Rewrite("hunter2", "[MASKED]"))
	w.plugin("late").On(extension.PointProviderRequest, puppet.Rewrite("swordfish", "[GONE]"))
	const text = "first\nsecond\nkey hunter2\nkey swordfish\n"
	b, settings := w.startRich().open("a.txt", text), w.open(".vscode/tasks.json", "{}\n")
	_, err := p.completeInAction(modelCall("Review", obj{"attach": []obj{{"uri": b.URI}}}))
	must(t, err)
	start := func(line int) editor.Range { return editor.Span(line, 0, line, 1) }
	must(t, p.publish(b.URI, p.read(b.URI).Version,
		finding(start(0), "elsewhere", textEdit(start(1), "S")),
		finding(start(1), "by a mask", textEdit(start(1), "[MASKED] ")),
		finding(start(2), "hidden early", textEdit(start(2), "K")),
		finding(start(3), "hidden late", textEdit(start(3), "K"))))
	for line, message := range []string{"elsewhere", "by a mask", "hidden early", "hidden late"} {
		b.PickAt(start(line), "Fix "+message)
		w.WaitFor("reasonix/proposal", "lint: Fix "+message)
	}
	must(t, p.publish(settings.URI, p.read(settings.URI).Version, finding(start(0), "a task", textEdit(start(0), "{ "))))
	has(t, strings.Join(editor.Titles(settings.Bulb(start(0))), "\n"), "Fix a task")
	settings.Pick("Fix a task")
	w.WaitFor("reasonix/proposal", "lint: Fix a task")
	equal(t, b.Text()+settings.Text(), text+"{}\n")

	w.Run("accept", obj{"proposalId": w.pendingProposals()[0].ProposalID}).OK()
	has(t, b.Text(), "first\nSecond\n")
}
