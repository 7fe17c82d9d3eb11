package test

import (
	"os"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestChatWriteFileDoesNotUndoWhatTheUserDidSinceTheRead(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"")
	b := w.start().open("a.go", "one()\ndebug()\ntwo()\n")
	write, typed := chatWrite("a.go", "one()\ndebug()\nthree()\n"), make(chan struct{})
	w.plans(chatRead("a.go"))
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{write}, Hold: typed})
	pending := w.begin("go on")
	w.model.Wait(t, 2)
	b.Replace("debug()\n", "")
	w.Status()
	close(typed)
	pending.Wait().OK()
	has(t, w.toldOf(write), "read it again")
	equal(t, b.Text(), "one()\ntwo()\n")
}

func TestChatALinkDoesNotGetPastAPathGuard(t *testing.T) {
	w := newWorld(t)
	w.write("private/a.txt", "the plans\n")
	must(t, os.Symlink("private", w.path("public")))
	w.plugin("guard").On("ResourceLoad", puppet.When("/private/", puppet.Block("not that folder")))
	has(t, w.start().carriesOut(chatRead("public/a.txt")), "not that folder")
	lacks(t, w.sent(), "the plans")
}

func TestChatGoesOnAfterAToolResultIsBlocked(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "forbidden words\n")
	w.plugin("guard").On("provider.request", puppet.When("forbidden", puppet.Block("no")))
	first := w.start().ask("hello")
	w.plans(chatRead("a.txt"))
	w.try("read it", following(first)).Refused("guard")
	w.ask("never mind", following(first))
	has(t, w.sent(), "read it", "dropped")
}

func TestChatCompactsWhenTheServerSaysTooLong(t *testing.T) {
	w := newWorld(t)
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		if len(r.Text()) > 30_000 {
			return mockmodel.Reply{Status: 400, Body: `{"error":{"message":"maximum context length exceeded"}}`}
		}
		return mockmodel.Reply{Text: []string{"short"}}
	})
	first := w.start().ask(strings.Repeat("early ", 3500))
	equal(t, w.ask(strings.Repeat("later ", 3500), following(first)).Text, "short")
	has(t, w.sent(), "summary", "later")
	lacks(t, w.sent(), "early")
}

func TestChatKeepsItsHistoryWhenASummaryIsCutOff(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	first := w.start().ask(strings.Repeat("early ", 2500))
	w.model.Script(mockmodel.Reply{Text: []string{"The user wan"}, Finish: "length"})
	w.ask(strings.Repeat("later ", 2500), following(first))
	has(t, w.sent(), "early")
	w.WaitPopup("not compacted")
}

func TestChatStaysWithTheModelThatItsFileWasRoutedTo(t *testing.T) {
	w := newWorld(t)
	w.plugin("router").On("InferenceRequest", puppet.When(`private.txt"`, puppet.Patch(obj{"model": "mock/small"})))
	first := w.start().ask("look", about(w.open("private.txt", "text\n")))
	equal(t, w.ask("and more", following(first)).Model, "mock/small")
}

func TestChatDoesNotReplayAMalformedToolName(t *testing.T) {
	w := newWorld(t)
	has(t, w.start().carriesOut(chatCall("functions.read file", obj{})), "no tool")
	equal(t, w.lastRequest().Messages[2].ToolCalls[0].Name, "unknown_tool")
}

func TestCompletionDoesNotSplitASecretAtTheCursor(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("provider.request", puppet.Rewrite("hunter2", "MASK"))
	u := w.fimConfig().start().typeIn("a.go", "key := \"hun"+caret+"ter2\"\n")
	u.seesNothing(u.invoked())
	w.modelCalls(0)
}

func TestEditRefusesAnAnswerInWords(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.py", "def f():\n    return 1\n")
	w.editWith(b, b.Find(b.Text()), "This code is already correct, so no changes are needed.").Refused("already correct")
}
