package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const (
	threeLines = "one\ntwo\nthree\n"
	allowWrite = "[permissions]\nwrite = \"allow\""
)

// goesOn runs a further turn of a conversation, and returns the last call's result.
func (w *world) goesOn(before turn, calls ...mockmodel.ToolCall) string {
	w.t.Helper()
	w.plans(calls...)
	w.ask("go on", following(before))
	return w.toldOf(calls[len(calls)-1])
}

func (w *world) restart() {
	w.t.Helper()
	equal(w.t, w.Quit(), 0)
	w.start()
}

func TestWhatTheModelSawOutlastsTheServersMemory(t *testing.T) {
	each(t, map[string]func(*world){
		"a restart": (*world).restart,
		"nine other conversations": func(w *world) {
			for range 9 {
				w.ask("something else")
			}
		},
	}, func(t *testing.T, w *world, forget func(*world)) {
		w.config(allowWrite)
		w.write("changed.txt", threeLines)
		w.write("same.txt", threeLines)
		w.start().plans(chatRead("changed.txt"), chatRead("same.txt"))
		first := w.ask("read them")
		w.write("changed.txt", "one\nthree\n")
		forget(w)
		changed, same := w.OpenFile(w.path("changed.txt")), w.OpenFile(w.path("same.txt"))

		has(t, w.goesOn(first, chatWrite("changed.txt", threeLines+"four\n")), "has changed since you read it")
		equal(t, changed.Text(), "one\nthree\n")
		w.goesOn(first, chatWrite("same.txt", threeLines+"four\n"))
		equal(t, same.Text(), threeLines+"four\n")
		w.goesOn(first, chatRead("changed.txt"), chatWrite("changed.txt", "one\nthree\nfour\n"))
		equal(t, changed.Text(), "one\nthree\nfour\n")
	})
}

func TestAWholeFileIsWrittenOnlyIfAllOfItWasSeenAsItIs(t *testing.T) {
	const old = "one\nand\nthen\ntwo\nthree\n"
	stale := chatWrite("a.txt", old+"four\n")
	lines := func(offset, limit int) mockmodel.ToolCall {
		return chatCall("read_file", obj{"path": "a.txt", "offset": offset, "limit": limit})
	}
	each(t, map[string][][]mockmodel.ToolCall{
		"a part was read again":                {{lines(0, 1)}, {stale}},
		"a line was found again":               {{chatCall("grep", obj{"pattern": "one"})}, {stale}},
		"a line was edited since":              {{chatEdit("a.txt", "one", "uno")}, {stale}},
		"it is read in the same answer":        {{chatRead("a.txt"), stale}},
		"another file has the lines":           {{chatRead("b.txt")}, {stale}},
		"the new reading failed, past its end": {{lines(9, 1)}, {stale}},
	}, func(t *testing.T, w *world, answers [][]mockmodel.ToolCall) {
		w.config(allowWrite)
		w.write("b.txt", strings.Replace(old, "two\n", "", 1))
		b := w.start().open("a.txt", old)
		first := w.ask("look", about(b))
		b.Replace("two\n", "")
		for _, calls := range answers {
			w.model.Script(mockmodel.Reply{ToolCalls: calls})
		}
		w.ask("go on", following(first))
		has(t, w.toldOf(stale), "error: ")
		lacks(t, b.Text(), "two")
	})
}

func TestTheModelsOwnWorkCountsAsSeen(t *testing.T) {
	part := func(offset int) mockmodel.ToolCall {
		return chatCall("read_file", obj{"path": "a.txt", "offset": offset, "limit": 2})
	}
	final := chatWrite("a.txt", "done\n")
	each(t, map[string][][]mockmodel.ToolCall{
		"read in parts":        {{part(0), part(2)}, {final}},
		"found with grep":      {{chatCall("grep", obj{"pattern": "."})}, {final}},
		"edited, then written": {{chatRead("a.txt")}, {chatEdit("a.txt", "two\n", "")}, {chatEdit("a.txt", "ne", "nce\nmore")}, {final}},
		"written twice":        {{chatRead("a.txt")}, {chatWrite("a.txt", "draft\n")}, {final}},
		"edited in one answer": {{chatRead("a.txt")}, {chatEdit("a.txt", "wo", "en"), chatEdit("a.txt", "one\nten\nthree", "done")}},
	}, func(t *testing.T, w *world, answers [][]mockmodel.ToolCall) {
		w.config(allowWrite)
		b := w.start().open("a.txt", threeLines)
		for _, calls := range answers {
			w.model.Script(mockmodel.Reply{ToolCalls: calls})
		}
		w.ask("go on")
		lacks(t, w.sent(), "error: ")
		equal(t, b.Text(), "done\n")
	})
}

func TestAnEditThatTheUserUndidIsNotWrittenAgain(t *testing.T) {
	w := newWorld(t)
	w.config(allowWrite)
	b := w.start().open("a.txt", threeLines)
	w.plans(chatRead("a.txt"), chatEdit("a.txt", "three", "three\nfour"))
	first := w.ask("add a line")
	b.Replace("four\n", "")
	b.Save()
	w.restart()
	has(t, w.goesOn(first, chatWrite("a.txt", threeLines+"four\nfive\n")), "has changed since you read it")
}

func TestWhatASummaryTookAwayIsNoLongerSeen(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText(allowWrite) + "context_window = 8000\n")
	b := w.start().open("a.txt", threeLines)
	w.plans(chatRead("a.txt"))
	w.says(strings.Repeat("A long answer. ", 2000))
	first := w.ask("read it")
	w.says("The summary quotes a.txt:\n" + threeLines)
	has(t, w.goesOn(first, chatWrite("a.txt", threeLines+"four\n")), "read it again")
	has(t, w.sent(), "The summary quotes")
	equal(t, b.Text(), threeLines)
}

func TestAReadingThatNeverReachedTheModelIsNotSeen(t *testing.T) {
	each(t, map[string]string{"blocked": extension.PointToolAfter, "dropped": extension.PointProviderRequest}, func(t *testing.T, w *world, point string) {
		w.config(allowWrite)
		w.plugin("guard").On(point, puppet.When("2→three", puppet.Block("not that")))
		b := w.start().open("a.txt", threeLines)
		first := w.ask("look", about(b))
		b.Replace("two\n", "")
		w.plans(chatRead("a.txt"))
		w.try("read it", following(first))
		has(t, w.goesOn(first, chatWrite("a.txt", threeLines+"four\n")), "read it again")
		equal(t, b.Text(), "one\nthree\n")
	})
}

func TestALineThatALateGuardRewroteIsNotSeenAfterARestart(t *testing.T) {
	each(t, map[string]string{"a result": extension.PointToolAfter, "a request": extension.PointProviderRequest}, func(t *testing.T, w *world, point string) {
		w.config(allowWrite)
		w.plugin("guard").On(point, puppet.Rewrite("hunter2", "MASK"))
		w.write("a.txt", "user=me\npass=hunter2\nport=1\n")
		w.start().plans(chatRead("a.txt"))
		first := w.ask("read it")
		w.restart()
		b := w.OpenFile(w.path("a.txt"))
		w.goesOn(first, chatEdit("a.txt", "port=1", "port=2"))
		has(t, w.goesOn(first, chatWrite("a.txt", "user=you\nport=2\n")), "line 2")
		has(t, w.goesOn(first, chatEdit("a.txt", "pass=", "word=")), "error: ")
		equal(t, b.Text(), "user=me\npass=hunter2\nport=2\n")
	})
}

func TestLinesThatTheModelWroteInPartCanBeEditedInTheSameSet(t *testing.T) {
	w := newWorld(t)
	w.opts.Features = editor.AllFeatures
	w.config(allowWrite)
	w.write("a.txt", threeLines)
	w.start().plans(chatRead("a.txt"))
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{
		chatEdit("a.txt", "wo", "en"), chatEdit("a.txt", "ten\n", ""), chatWrite("a.txt", "one\nthree\nfour\n"),
		chatWrite("b.txt", "alpha\n"), chatEdit("b.txt", "lpha", "rt"), chatEdit("b.txt", "art", "done"),
	}})
	w.ask("go on")
	lacks(t, w.sent(), "error: ")
	equal(t, w.read("a.txt")+w.read("b.txt"), "one\nthree\nfour\ndone\n")
}
