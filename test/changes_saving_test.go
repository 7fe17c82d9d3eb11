package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestSavingSparesTheUsersUnsavedText(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "old a\n", "b", "old b\n")
	w.startWithFiles().OpenFile(w.path("a")).Append("mine\n")
	mixed := chatEdit("a", "old", "new")
	w.inOneMessage(mixed, chatEdit("b", "old", "new"))
	first := w.ask("go on")
	equal(t, w.read("a")+w.read("b"), "old a\nnew b\n")
	has(t, w.toldOf(mixed), "not saved", "of the user's")

	w.picksFirstChoice()
	cat := chatBash("cat a")
	w.plans(cat)
	w.ask("test it", following(first))
	w.WaitFor("reasonix/question", "Save and run")
	has(t, w.toldOf(cat), "new a\nmine")
}

func TestSavingCanBeTurnedOff(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed + "\n[edit]\nsave = false")
	w.writesFiles("a", "old\n")
	w.inOneMessage(chatEdit("a", "old", "new"), chatWrite("n", "fresh\n"))
	w.startWithFiles().ask("go on")
	equal(t, w.read("a")+w.read("n"), "old\n")
	w.undoes(nil)
	equal(t, []any{w.Buffer(w.uri("a")).Text(), w.onDisk("n")}, []any{"old\n", false})
}

func TestSavingThatFailsIsReported(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "old\n")
	w.startWithFiles().picksFirstChoice()
	w.Handle("reasonix/files", func(params json.RawMessage) (any, error) {
		if strings.Contains(string(params), `"save"`) {
			return obj{"failed": []obj{{"uri": w.uri("a"), "why": "disk full"}}}, nil
		}
		return w.Files(params)
	})
	edit := chatEdit("a", "old", "new")
	has(t, w.carriesOut(edit, chatBash("touch ran")), "blocked")
	has(t, w.toldOf(edit), "not saved", "disk full")
	w.WaitPopup("disk full", "not run")
	equal(t, w.onDisk("ran"), false)
}

func TestACommandLeavesNoBufferBehind(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	b := w.startWithFiles().open("a", "old\nrest\n")
	typed := w.open("b", "old\n")
	typed.Append("mine\n")
	read := chatRead("a")
	w.carriesOut(chatBash("sed -i.bak s/old/new/ a b"), read, chatEdit("a", "rest", "more"))
	has(t, w.toldOf(read), "1→new")
	equal(t, []string{b.Text(), w.read("a"), typed.Text()}, []string{"new\nmore\n", "new\nmore\n", "old\nmine\n"})
}

func TestABufferThatIsBehindIsNotEdited(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	b := w.start().open("a", "old\n")
	w.open("gone", "needle\n")
	read, grep, edit, missing := chatRead("a"), chatCall("grep", obj{"pattern": "needle"}), chatEdit("a", "new", "newer"), chatRead("gone")
	w.carriesOut(chatBash("echo new > a; mv gone moved"), read, grep, edit, missing)
	has(t, w.toldOf(read), "1→new")
	equal(t, strings.TrimSpace(w.toldOf(grep)), "moved:1:needle")
	has(t, w.toldOf(edit), "error", "reload")
	has(t, w.toldOf(missing), "error")
	w.neverEdited()

	b.SetText("new\n")
	b.Append("mine\n")
	w.carriesOut(chatRead("a"), chatEdit("a", "new", "newer"), chatWrite("gone", "again\n"))
	equal(t, []string{b.Text(), w.read("gone")}, []string{"newer\nmine\n", "again\n"})
}

func TestTheDefaultAnswerNeverRunsOnUnsavedEdits(t *testing.T) {
	each(t, map[string]string{"Run once I have saved": "after", "Run anyway": "before"}, func(t *testing.T, w *world, want string) {
		w.config(writesAllowed)
		w.opts.Profile = editor.Helix
		b := w.start().open("a", "before\n")
		cat := chatBash("cat a")
		w.plans(chatRead("a"), chatEdit("a", "before", "after"), cat)
		pending := w.begin("go on")
		b.WaitAction(editor.At(0, 0), "Run anyway")
		if want == "after" {
			w.RunAction(b.Actions(editor.At(0, 0))[0]).OK()
			w.WaitPopup("Save your files")
			b.Save()
		} else {
			b.Pick("Run anyway")
		}
		pending.Wait().OK()
		has(t, w.toldOf(cat), want)
		equal(t, strings.Contains(w.toldOf(cat), "without saving the edits to a"), want == "before")
	})
}

func TestMoveAndDeleteLoseNothing(t *testing.T) {
	type refusal struct {
		call mockmodel.ToolCall
		told string
	}
	each(t, map[string]refusal{
		"overwrite":           {chatMove("a", "b"), "already exists"},
		"over a new buffer":   {chatMove("a", "never saved"), "already exists"},
		"move unsaved":        {chatMove("typed", "z"), "unsaved"},
		"delete unsaved":      {chatDelete("typed"), "unsaved"},
		"off the list":        {chatMove(".env", "z"), "withheld"},
		"onto the list":       {chatMove("a", ".env.local"), "withheld"},
		"delete excluded":     {chatDelete(".env"), "withheld"},
		"withheld by a guard": {chatMove("hidden", "z"), "blocked"},
		"delete withheld":     {chatDelete("hidden"), "blocked"},
		"away from a mask":    {chatMove("masked.cfg", "z"), "hides"},
		"outside":             {chatMove("a", "../z"), "outside"},
		"folder":              {chatDelete("dir"), "folder"},
		"missing":             {chatMove("ghost", "z"), "does not exist"},
	}, func(t *testing.T, w *world, c refusal) {
		w.config(writesAllowed)
		w.plugin("block").On("ResourceLoad", puppet.When("/hidden", puppet.Block("no")))
		w.plugin("mask").On("ResourceLoad", puppet.When("masked.cfg", puppet.Rewrite("text", "MASK")))
		for _, name := range []string{"a", "b", ".env", "hidden", "masked.cfg", "dir/x"} {
			w.write(name, "text\n")
		}
		w.startWithFiles().open("typed", "text\n").Append("mine")
		w.Open(w.uri("never saved"), "mine")
		before := treeOf(t, w.path("."))
		has(t, w.carriesOut(c.call), c.told)
		equal(t, treeOf(t, w.path(".")), before)
	})
}

func TestMoveAndDeleteAreCheckedAgainAfterTheReview(t *testing.T) {
	w := newWorld(t)
	w.write("a", "A\n")
	w.write("c", "C\n")
	w.inOneMessage(chatMove("a", "b"), chatDelete("c"))
	pending := w.startWithFiles().begin("go on")
	id := w.waitProposals(2)[0].SetID
	w.write("b", "mine\n")
	w.OpenFile(w.path("c")).Append("mine")
	w.Run("accept", obj{"setId": id}).Refused("already exists", "unsaved")
	pending.Wait().OK()
	equal(t, w.read("a")+w.read("b")+w.read("c"), "A\nmine\nC\n")
}
