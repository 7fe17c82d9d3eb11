package test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestSetHoldsTheWritesOfOneMessage(t *testing.T) {
	w := newWorld(t)
	w.writesFiles("a.txt", "one\ntwo\n", "b.txt", "bee\n", "c.txt", "sea\n")
	check := chatBash("cat a.txt new/n.txt d.txt; ls")
	w.inOneMessage(chatEdit("a.txt", "one", "uno"), chatWrite("new/n.txt", "fresh\n"), chatEdit("a.txt", "uno", "eins"),
		chatEdit("new/n.txt", "fresh", "fresher"), chatMove("b.txt", "d.txt"), chatEdit("d.txt", "bee", "dee"), chatDelete("c.txt"), check)
	w.startWithFiles().picksFirstChoice()
	pending := w.begin("go on")
	set := w.waitProposals(4)
	var files []wire.FileChange
	for _, p := range set {
		equal(t, []any{p.SetID, p.SetSize}, []any{set[0].SetID, 4})
		files = append(files, p.FileChange)
	}
	want := []string{"changed a.txt +1 -1", "created new/n.txt +1 -0", "moved b.txtd.txt +1 -1", "deleted c.txt +0 -1"}
	equal(t, summariesOf(files), want)
	w.neverEdited()
	w.Run("accept", obj{"setId": set[0].SetID}).OK()
	equal(t, w.read("a.txt"), "eins\ntwo\n")
	done := turnOf(t, pending.Wait())
	has(t, w.toldOf(check), "eins\ntwo\nfresher\ndee\n")
	lacks(t, w.toldOf(check), "b.txt", "c.txt", "without saving")
	w.WaitFor("reasonix/turn", `"kind":"done"`, `"change":"moved"`)
	var history wire.HistoryResult
	w.Run("history", obj{"do": "read", "conversationId": done.ConversationID}).Into(&history)
	equal(t, summariesOf(history.Turns[0].Files), want)
}

func TestSetComposesLaterWritesOnEarlierOnes(t *testing.T) {
	type composed struct {
		calls []mockmodel.ToolCall
		want  map[string]string
	}
	each(t, map[string]composed{
		"edit, write":   {[]mockmodel.ToolCall{chatEdit("a", "A", "B"), chatWrite("a", "C\n")}, map[string]string{"a": "C\n", "b": "b\n"}},
		"edit back":     {[]mockmodel.ToolCall{chatEdit("a", "A", "B"), chatEdit("a", "B", "A")}, map[string]string{"a": "A\n", "b": "b\n"}},
		"create, move":  {[]mockmodel.ToolCall{chatWrite("n", "N\n"), chatMove("n", "m")}, map[string]string{"a": "A\n", "b": "b\n", "m": "N\n"}},
		"create, drop":  {[]mockmodel.ToolCall{chatWrite("n", "N\n"), chatDelete("n")}, map[string]string{"a": "A\n", "b": "b\n"}},
		"delete, write": {[]mockmodel.ToolCall{chatDelete("a"), chatWrite("a", "N\n")}, map[string]string{"a": "N\n", "b": "b\n"}},
		"move, write":   {[]mockmodel.ToolCall{chatMove("a", "m"), chatWrite("a", "N\n")}, map[string]string{"a": "N\n", "b": "b\n", "m": "A\n"}},
		"move, delete":  {[]mockmodel.ToolCall{chatMove("a", "m"), chatDelete("m")}, map[string]string{"b": "b\n"}},
		"replace":       {[]mockmodel.ToolCall{chatDelete("a"), chatMove("b", "a")}, map[string]string{"a": "b\n"}},
		"swap":          {[]mockmodel.ToolCall{chatMove("a", "t"), chatMove("b", "a"), chatMove("t", "b")}, map[string]string{"a": "b\n", "b": "A\n"}},
	}, func(t *testing.T, w *world, c composed) {
		w.config(writesAllowed)
		w.writesFiles("a", "A\n", "b", "b\n")
		before := treeOf(t, w.path("."))
		w.inOneMessage(c.calls...)
		w.startWithFiles().ask("go on")
		for _, call := range c.calls {
			lacks(t, w.toldOf(call), "error")
		}
		got := map[string]string{}
		for _, name := range []string{"a", "b", "m", "n", "t"} {
			if w.onDisk(name) {
				got[name] = w.read(name)
			}
		}
		equal(t, got, c.want)
		w.Run("undo", nil)
		equal(t, treeOf(t, w.path(".")), before)
	})
}

func TestSetHoldsAtMost64Files(t *testing.T) {
	w := newWorld(t)
	var calls []mockmodel.ToolCall
	for i := range 66 {
		calls = append(calls, chatWrite(fmt.Sprint("f", i), "x\n"))
	}
	w.inOneMessage(calls...)
	pending := w.startWithFiles().begin("go on")
	w.Run("reject", obj{"setId": w.waitProposals(64)[0].SetID}).OK()
	w.Run("accept", obj{"setId": w.waitProposals(2)[0].SetID}).OK()
	pending.Wait().OK()
	equal(t, []bool{w.onDisk("f63"), w.onDisk("f64"), w.onDisk("f65")}, []bool{false, true, true})
}

func TestSetPassesEachPointInCallOrder(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("judge").Watch("tool.before", "tool.after").On("permission.decision", puppet.When("third", puppet.Answer(obj{"decision": "deny"})))
	calls := []mockmodel.ToolCall{chatWrite("a", "first\n"), chatWrite("b", "second\n"), chatWrite("a", "third\n"), chatWrite("c", "fourth\n")}
	w.inOneMessage(calls...)
	pending := w.startWithFiles().begin("go on")
	set := w.waitProposals(3)
	equal(t, len(p.Calls("tool.before")), 4)
	p.Never("permission.decision")
	w.Run("accept", obj{"proposalId": set[2].ProposalID}).OK()
	w.Run("accept", obj{"proposalId": set[1].ProposalID}).OK()
	w.Run("accept", obj{"proposalId": set[0].ProposalID}).Refused("judge")
	pending.Wait().OK()
	for i, word := range []string{"first", "second", "third", "fourth"} {
		equal(t, p.Calls("permission.decision")[i].Has(word), true)
		equal(t, strings.Contains(w.toldOf(calls[i]), "denied"), i%2 == 0)
	}
	equal(t, []bool{p.Calls("tool.after")[0].Has("second"), p.Calls("tool.after")[1].Has("fourth")}, []bool{true, true})
	equal(t, []bool{w.onDisk("a"), w.onDisk("b"), w.onDisk("c")}, []bool{false, true, true})
}

func TestSetRejectionGivesAGuardedReason(t *testing.T) {
	w := newWorld(t)
	w.plugin("mask").On("input.receive", puppet.Rewrite("hunter2", "MASK"))
	a, b := chatWrite("a", "A\n"), chatWrite("b", "B\n")
	w.inOneMessage(a, b)
	pending := w.startWithFiles().begin("go on")
	set := w.waitProposals(2)
	w.Run("accept", obj{"proposalId": set[1].ProposalID}).OK()
	equal(t, w.read("b"), "B\n")
	w.Run("reject", obj{"setId": set[0].SetID, "reason": "use hunter2"}).OK()
	pending.Wait().OK()
	has(t, w.toldOf(a), "refused", "use MASK")
	lacks(t, w.toldOf(b), "refused")
}

func TestSetAcceptsTheRestOfOneTurn(t *testing.T) {
	w := newWorld(t)
	w.plans(chatWrite("a", "A\n"), chatWrite("b", "B\n"), chatWrite(".vscode/tasks.json", "{}\n"))
	pending := w.startWithFiles().begin("go on")
	w.Run("accept", obj{"setId": w.waitProposals(1)[0].SetID, "rest": true}).OK()
	equal(t, w.waitProposals(1)[0].Name, ".vscode/tasks.json")
	equal(t, w.read("b"), "B\n")
	w.Run("reject", nil).OK()
	first := turnOf(t, pending.Wait())

	w.plans(chatWrite("c", "C\n"))
	w.begin("more", following(first))
	equal(t, w.waitProposals(1)[0].Name, "c")
}

func TestSetIsOneCallInAClientWithoutFiles(t *testing.T) {
	w := newWorld(t)
	w.inOneMessage(chatWrite("a", "A\n"), chatWrite("b", "B\n"))
	pending := w.startRich().begin("go on")
	for _, name := range []string{"a", "b"} {
		p := w.waitProposals(1)[0]
		equal(t, []any{p.Name, p.SetSize}, []any{name, 1})
		w.Run("accept", nil).OK()
	}
	pending.Wait().OK()
	equal(t, w.read("b"), "")
	lacks(t, strings.Join(toolsOffered(w.lastRequest()), " "), "move_file", "delete_file")
}

func TestSetInAPlainClientIsOneDiff(t *testing.T) {
	w := newWorld(t)
	refused := chatWrite("b", "B\n")
	w.inOneMessage(chatWrite("a", "A\n"), refused)
	w.inOneMessage(chatWrite("c", "C\n"), chatWrite("d", "D\n"))
	w.inOneMessage(chatWrite("e", "E\n"))
	pending := w.start().begin("go on")
	diff := w.WaitShown("2 files", "+A", "+B")
	equal(t, editor.Titles(diff.Actions(editor.At(0, 0)))[:4], []string{"Accept all (2 files)", "Reject all (2 files)", "Accept the rest of this turn", "Reject with a reason…"})
	diff.Pick("Accept the edit to a")
	diff.Pick("Reject with a reason")
	form := w.WaitShown("What should the model do instead?")
	form.Append("call it z\n")
	form.Pick("Submit")
	w.reviews("Accept the rest", "+C", "+D")
	pending.Wait().OK()
	has(t, w.toldOf(refused), "call it z")
	equal(t, []bool{w.onDisk("a"), w.onDisk("b"), w.onDisk("d"), w.onDisk("e")}, []bool{true, false, true, true})
	w.Run("changes", nil).OK()
	w.WaitShown("The turn's changes", "+A", "+E")
}

const threeParts = "one\nkeep a\nkeep b\ntwo\nkeep c\nkeep d\nthree\n"

func TestHunksAreTakenAndDroppedSingly(t *testing.T) {
	w := newWorld(t)
	w.writesFiles("a", threeParts)
	call := chatWrite("a", strings.NewReplacer("one\n", "1\n1b\n", "two\n", "", "three", "3").Replace(threeParts))
	w.inOneMessage(call)
	pending := w.startWithFiles().begin("go on")
	p := w.waitProposals(1)[0]
	lines := func(start, end int) wire.Lines { return wire.Lines{Start: start, End: end} }
	equal(t, p.Hunks, []wire.Hunk{
		{HunkID: "h1", Original: lines(0, 1), Proposed: lines(0, 2)},
		{HunkID: "h2", Original: lines(3, 4), Proposed: lines(4, 4)},
		{HunkID: "h3", Original: lines(6, 7), Proposed: lines(6, 7)},
	})
	w.Run("accept", obj{"hunkIds": []string{"h9"}}).Refused("h9")
	w.Run("accept", obj{"hunkIds": []string{}}).Fails(editor.InvalidParams)
	w.Run("accept", obj{"hunkIds": []string{"h1"}}).OK()
	b := w.Buffer(w.uri("a"))
	p = w.waitProposals(1)[0]
	equal(t, *p.Original, b.Text())
	equal(t, p.Hunks[0], wire.Hunk{HunkID: "h2", Original: lines(4, 5), Proposed: lines(4, 4)})
	w.Run("accept", obj{"hunkIds": []string{"h3"}}).OK()
	w.Run("reject", obj{"hunkIds": []string{"h2"}, "reason": "two is needed"}).OK()
	pending.Wait().OK()
	equal(t, w.read("a"), "1\n1b\nkeep a\nkeep b\ntwo\nkeep c\nkeep d\n3\n")
	has(t, w.toldOf(call), "only some", "5→two", "two is needed", "saved")
	equal(t, len(w.Received("reasonix/proposal", `"state":"accepted"`)), 1)
	w.undoes(nil)
	equal(t, w.read("a"), threeParts)
}

func TestAcceptTakesTheUsersCorrection(t *testing.T) {
	w := newWorld(t)
	w.plugin("mask").On("ResourceLoad", puppet.Rewrite("hunter2", "MASK"))
	w.writesFiles("a", strings.ReplaceAll(threeParts, "\n", "\r\n"))
	edit, create := chatEdit("a", "two", "2"), chatWrite("n", "draft\n")
	w.inOneMessage(edit, create)
	pending := w.startWithFiles().begin("go on")
	set := w.waitProposals(2)
	w.Run("accept", obj{"proposalId": set[0].ProposalID, "text": strings.Replace(threeParts, "two", "hunter2", 1)}).OK()
	w.Run("accept", obj{"proposalId": set[1].ProposalID, "text": "final\n"}).OK()
	pending.Wait().OK()
	equal(t, slices.Contains(strings.Split(w.read("a"), "\r\n"), "hunter2"), true)
	equal(t, w.read("n"), "final\n")
	has(t, w.toldOf(edit), "corrected", "4→MASK")
	has(t, w.toldOf(create), "1→final")
}

func TestSetEditsAFileThatItHasWrittenAndMoved(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.inOneMessage(chatWrite("a", "one\ntwo\n"), chatMove("a", "b"), chatEdit("b", "two", "three"))
	w.startWithFiles().ask("go on")
	equal(t, w.read("b"), "one\nthree\n")
}

// The change is worked out from the disk, and this editor's buffer keeps the mark.
func TestSetEditsTheFirstLineOfAMovedFileWithAByteOrderMark(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "\ufeffone\r\ntwo")
	w.inOneMessage(chatMove("a", "b"), chatEdit("b", "one", "zero\nuno"))
	w.startWithFiles().ask("go on")
	equal(t, w.read("b"), "\ufeffzero\r\nuno\r\ntwo")
	w.undoes(nil)
	equal(t, w.read("a"), "\ufeffone\r\ntwo")
}

func TestAcceptingTheRestTakesOnlyAChatsSet(t *testing.T) {
	w := newWorld(t)
	w.plans(chatWrite("a", "A\n"))
	other := w.startWithFiles().open("other", "old\n")
	pending := w.begin("go on")
	w.waitProposals(1)
	w.editWith(other, editor.Span(0, 0, 1, 0), "```\nnew\n```").OK()
	w.Run("accept", obj{"rest": true}).OK()
	equal(t, other.Text(), "old\n")
	pending.Wait().OK()
	w.Run("accept", obj{"rest": true}).Refused("chat")
	equal(t, w.read("a"), "A\n")
}

func TestAStopKeepsWhatWasAcceptedAheadOfAnEarlierFile(t *testing.T) {
	each(t, map[string]bool{"during the review": false, "while the plugin rules": true}, func(t *testing.T, w *world, ruling bool) {
		judge := w.plugin("judge").On("permission.decision", func(c *puppet.Call) any {
			switch {
			case c.Has("first"):
				return puppet.NoAnswer
			case c.Has("third"):
				return obj{"decision": "deny"}
			}
			return obj{"decision": "allow"}
		})
		corrected := chatWrite("b", "second\n")
		w.inOneMessage(chatWrite("a", "first\n"), corrected, chatWrite("c", "third\n"))
		pending := w.startWithFiles().begin("go on")
		set := w.waitProposals(3)
		w.Run("accept", obj{"proposalId": set[1].ProposalID, "text": "my own\n"}).OK()
		w.Run("accept", obj{"proposalId": set[2].ProposalID}).OK()
		if ruling {
			w.Begin("accept", obj{"proposalId": set[0].ProposalID})
			judge.Wait("permission.decision", "first")
		}
		w.Run("stop", nil).OK()
		pending.Wait().Fails(editor.Cancelled)
		equal(t, []bool{w.onDisk("a"), w.onDisk("b"), w.onDisk("c")}, []bool{false, true, false})
		equal(t, w.read("b"), "my own\n")
		w.undoes(nil)
		equal(t, w.onDisk("b"), false)
		w.flush(judge)
		equal(t, w.Popups("Your correction"), nil)
	})
}

// correctsAhead has the model write the files a and b, and accepts a correction of b while a awaits review.
func (w *world) correctsAhead() (running *editor.Pending, a wire.Proposal) {
	w.t.Helper()
	w.inOneMessage(chatWrite("a", "first\n"), chatWrite("b", "second\n"))
	running = w.startWithFiles().begin("go on")
	set := w.waitProposals(2)
	w.Run("accept", obj{"proposalId": set[1].ProposalID, "text": "my own\n"}).OK()
	return running, set[0]
}

func TestAStopEndsARulingOnWhatWasAcceptedAhead(t *testing.T) {
	w := newWorld(t)
	judge := w.plugin("judge").On("permission.decision", puppet.Answer(puppet.NoAnswer))
	running, _ := w.correctsAhead()
	w.Run("stop", nil).OK()
	running.Wait().Fails(editor.Cancelled)
	judge.Wait("permission.decision", "second")
	equal(t, w.onDisk("b"), false) // Had the turn sat out the plugin's time limit, it would have passed it by.
	w.WaitPopup("b was not applied", "did not rule in time")
}

func TestQuittingAppliesNothingAndKeepsTheCorrection(t *testing.T) {
	w := newWorld(t)
	w.plugin("judge").Watch("permission.decision")
	w.correctsAhead()
	equal(t, w.Quit(), 0)
	equal(t, w.onDisk("b"), false)
	kept, _ := filepath.Glob(filepath.Join(w.home, "journal", "*", "*-correction.txt"))
	if len(kept) != 1 {
		t.Fatalf("the kept corrections are %q", kept)
	}
	equal(t, w.read(kept[0]), "my own\n")
}

func TestTheLatestCorrectionIsTheOneThatIsKept(t *testing.T) {
	w := newWorld(t)
	w.plugin("judge").Watch("permission.decision")
	running, a := w.correctsAhead()
	b := w.refusedByTheEditor(a)
	w.write("b", "in the way\n")
	w.Run("accept", obj{"proposalId": b.ProposalID, "text": "newer\n"}).Refused()
	running.Wait()
	equal(t, w.keptCorrection(), "newer\n")
}

// refusedByTheEditor rejects a, and returns b once the editor has refused it and it awaits review again.
func (w *world) refusedByTheEditor(a wire.Proposal) (b wire.Proposal) {
	w.t.Helper()
	w.Handle("workspace/applyEdit", func(json.RawMessage) (any, error) { return obj{"applied": false}, nil })
	w.Run("reject", obj{"proposalId": a.ProposalID}).OK()
	w.Until("b to await review again", func() bool {
		return slices.ContainsFunc(w.pendingProposals(), func(p wire.Proposal) bool { b = p; return p.Name == "b" })
	})
	return b
}

// keptCorrection reads the file that the warning about b names.
func (w *world) keptCorrection() string {
	w.t.Helper()
	_, path, _ := strings.Cut(w.WaitPopup("Your correction of b was not applied").Message, "kept in ")
	return w.read(path)
}

func TestAHookRulesOnWhatWasAcceptedAheadOfAStop(t *testing.T) {
	each(t, map[string]int{"it allows": 0, "it refuses": 2}, func(t *testing.T, w *world, code int) {
		w.hooked(obj{"PreToolUse": nativeHook(fmt.Sprint(noting("asked"), "; exit ", code))}, nil)
		w.plugin("judge").Watch("permission.decision")
		running, _ := w.correctsAhead()
		w.Run("stop", nil).OK()
		running.Wait().Fails(editor.Cancelled)
		has(t, w.note("asked"), "second")
		equal(t, w.onDisk("b"), code == 0)
	})
}

func TestACorrectionThatWasAcceptedAheadIsNeverLost(t *testing.T) {
	type ending struct {
		verdict string
		then    func(w *world, a wire.Proposal)
	}
	rejects := func(w *world, a wire.Proposal) { w.Run("reject", obj{"proposalId": a.ProposalID}).OK() }
	stops := func(w *world, _ wire.Proposal) { w.Run("stop", nil).OK() }
	each(t, map[string]ending{
		"it is denied":              {"deny", rejects},
		"it is denied after a stop": {"deny", stops},
		"a file is in its way": {"allow", func(w *world, a wire.Proposal) {
			w.write("b", "in the way\n")
			rejects(w, a)
		}},
		"the editor refuses it, and the turn is stopped": {"allow", func(w *world, a wire.Proposal) {
			w.refusedByTheEditor(a)
			stops(w, a)
		}},
	}, func(t *testing.T, w *world, c ending) {
		w.plugin("judge").On("permission.decision", puppet.Answer(obj{"decision": c.verdict}))
		running, a := w.correctsAhead()
		c.then(w, a)
		running.Wait()
		equal(t, w.keptCorrection(), "my own\n")
	})
}
