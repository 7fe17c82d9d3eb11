package test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func (w *world) retry(args obj) turn {
	w.t.Helper()
	args["wait"] = true
	return turnOf(w.t, w.Run("retry", args))
}

func (w *world) promptsStored(of turn) (prompts []string) {
	var read struct{ Turns []struct{ Prompt string } }
	w.Run("history", obj{"do": "read", "conversationId": of.ConversationID}).Into(&read)
	for _, t := range read.Turns {
		prompts = append(prompts, t.Prompt)
	}
	return prompts
}

func TestRetryDropsTheTurnAndWhatFollowed(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	b := w.open("a.txt", "one\nchosen\nthree\n")
	second := w.ask("beta", following(first), about(b, b.Find("chosen")))
	w.ask("gamma", following(first))

	w.start() // another window, which has only the history
	w.retry(obj{"conversationId": first.ConversationID, "turnId": second.TurnID, "prompt": "delta", "model": "mock/small"})
	has(t, w.sent(), "alpha", "delta", "chosen")
	lacks(t, w.sent(), "beta", "gamma", "three")
	equal(t, w.lastRequest().Model, "small")
	equal(t, w.promptsStored(first), []string{"alpha", "delta"})

	w.start().ask("epsilon", following(first))
	has(t, w.sent(), "alpha", "delta")
	lacks(t, w.sent(), "beta", "gamma")
	w.retry(obj{"conversationId": first.ConversationID})
	equal(t, w.promptsStored(first), []string{"alpha", "delta", "epsilon"})
	w.Run("retry", obj{"conversationId": first.ConversationID, "turnId": "none"}).Refused("no turn")
}

func TestRetryOfAFailedTurnKeepsItsAttachments(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	b := w.open("a.txt", "one\nchosen\n")
	w.model.Script(mockmodel.Reply{Status: 401})
	w.try("beta", following(first), about(b, b.Find("chosen")), obj{"attach": []obj{{"name": "Terminal output", "text": "exit 3"}}}).Refused()
	b.Edit(editor.Range{}, "moved\n")
	w.retry(obj{})
	has(t, w.lastPrompt(), "beta", "chosen", "Terminal output", "exit 3")
	equal(t, w.promptsStored(first), []string{"alpha", "beta"})
}

func TestARetryThatFailsLosesNothing(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	w.model.Script(mockmodel.Reply{Status: 401})
	w.Run("retry", obj{"prompt": "beta", "wait": true}).Refused()
	w.ask("gamma", following(first))
	has(t, w.sent(), "alpha", "gamma")
	equal(t, w.promptsStored(first), []string{"alpha", "gamma"})
}

func TestRetryTellsWhichFilesStayedChanged(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nwrite = \"allow\"\n")
	w.opts.Profile, w.opts.Features = editor.Rich, editor.AllFeatures
	w.start().carriesOut(chatWrite("made.txt", "first try\n"))
	for range 2 {
		w.retry(obj{})
		has(t, w.lastPrompt(), "made.txt", "still in place")
		lacks(t, w.sent(), "first try")
	}
	equal(t, w.read("made.txt"), "first try\n")
}

func TestSteeringJoinsBeforeTheNextCall(t *testing.T) {
	each(t, map[string][]mockmodel.ToolCall{"after a tool": {chatRead("a.txt")}, "after an answer": nil}, func(t *testing.T, w *world, calls []mockmodel.ToolCall) {
		w.opts.Profile = editor.Rich
		w.plugin("guard").On("input.receive", puppet.Rewrite("hunter2", "MASK"))
		w.write("a.txt", "text\n")
		hold := make(chan struct{})
		w.model.Script(mockmodel.Reply{Text: []string{"Looking."}, ToolCalls: calls, Hold: hold})
		w.says("Steered.")
		running := turnOf(t, w.start().Run("ask", obj{"prompt": "alpha"}))
		w.model.Wait(t, 1)
		equal(t, turnOf(t, w.Run("ask", obj{"prompt": "use tabs", "conversationId": running.ConversationID, "steer": true})).TurnID, running.TurnID)
		waiting := w.begin("and hunter2", following(running), obj{"steer": true})
		w.Status() // Both have been read.
		close(hold)
		equal(t, turnOf(t, waiting.Wait()).Text, "Steered.")
		w.modelCalls(2)
		has(t, w.sent(), "use tabs", "and MASK")
		w.WaitFor("reasonix/turn", `"steer"`, "use tabs", running.TurnID)
		equal(t, w.promptsStored(running), []string{"alpha"})
		var stored json.RawMessage
		w.Run("history", obj{"do": "read", "conversationId": running.ConversationID}).Into(&stored)
		has(t, string(stored), `"steer"`, "use tabs")
		lacks(t, string(stored), "hunter2")
	})
}

func TestSteeringOutlivesATurnThatFails(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha", obj{"steer": true})
	hold := make(chan struct{})
	w.model.Script(mockmodel.Reply{Status: 401, Hold: hold})
	failing := w.begin("beta", following(first))
	w.model.Wait(t, 2)
	steering := w.begin("gamma", following(first), obj{"steer": true})
	w.Status()
	close(hold)
	failing.Wait().Refused()
	steering.Wait().OK()
	equal(t, w.promptsStored(first), []string{"alpha", "gamma"})
}

func TestAStopRightBehindARetryStopsIt(t *testing.T) {
	w := newWorld(t)
	w.start().ask("alpha")
	defer w.stalls("never", " ends")()
	retry := w.Begin("retry", obj{"wait": true})
	w.Begin("stop", nil)
	retry.Wait().Fails(editor.Cancelled)
}

func TestARetryRightBehindAPromptTakesItsPlace(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	w.begin("beta", following(first))
	w.retry(obj{"prompt": "gamma"})
	equal(t, w.promptsStored(first), []string{"alpha", "gamma"})
}

func TestARetryTellsOfAnUndoThatTheDroppedTurnWasTold(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.plans(chatWrite("made.txt", "A\n"))
	first := w.startWithFiles().ask("alpha")
	w.undoes(nil)
	w.ask("beta", following(first))
	for range 2 {
		w.retry(obj{})
		has(t, w.lastPrompt(), "undone", "made.txt")
	}
	w.ask("gamma", following(first))
	lacks(t, w.lastPrompt(), "undone")
}

func TestSteeringThatBecameATurnCanBeSteered(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	hold := make(chan struct{})
	w.model.Script(mockmodel.Reply{Status: 401, Hold: hold})
	release := w.stalls("one", " moment")
	w.begin("beta", following(first))
	w.model.Wait(t, 2)
	w.begin("gamma", following(first), obj{"steer": true})
	w.Status()
	close(hold)
	w.model.Wait(t, 3)
	last := w.begin("delta", following(first), obj{"steer": true})
	w.Status()
	release()
	last.Wait().OK()
	equal(t, w.promptsStored(first), []string{"alpha", "gamma"})
}

// Another window has only the stored prompt, which a guard has rewritten.
func TestARetryFromTheHistoryAsksWhatWasTyped(t *testing.T) {
	type prompt struct{ typed, stored, sent string }
	each(t, map[string]prompt{
		"a command":  {"/check hunter2 twice", "/check [HIDDEN] twice", "and @diary.txt"},
		"an agent":   {"/agent:critic look at hunter2", "/agent:critic look at [HIDDEN]", "CRITIC"},
		"paragraphs": {"hunter2 is wrong.\n\nFile uploads fail. @a.txt", "MASK is wrong.\n\nFile uploads fail. @a.txt", "uploads"},
	}, func(t *testing.T, w *world, c prompt) {
		w.plugin("guard").On("input.receive", puppet.Rewrite("hunter2", "MASK"))
		w.write("a.txt", "text\n")
		w.write("diary.txt", "PRIVATE\n")
		w.write(".claude/commands/check.md", "Check $ARGUMENTS and @diary.txt\n")
		w.write(".claude/agents/critic.md", "---\ndescription: Finds faults\n---\nYou are the CRITIC.")
		first := w.start().ask(c.typed)
		equal(t, w.promptsStored(first), []string{c.stored})
		w.start().retry(following(first))
		has(t, w.sent(), c.sent)
		lacks(t, w.sent(), "PRIVATE", "hunter2")
	})
}

func TestARetryKeepsWhatASessionsHookSaidInTheDroppedTurn(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha")
	w.hooked(nil, obj{"SessionStart": claudeHook("", "echo CONTEXT")}).start().ask("beta", following(first))
	w.retry(following(first))
	has(t, w.lastPrompt(), "beta", "CONTEXT")
}

func TestARetryIsTheLastTurnThoughItStoppedSteering(t *testing.T) {
	w := newWorld(t)
	defer w.stalls("never", " ends")()
	running := turnOf(t, w.start().Run("ask", obj{"prompt": "alpha"}))
	w.model.Wait(t, 1)
	steering := w.begin("beta", following(running), obj{"steer": true})
	w.retry(obj{"prompt": "gamma"})
	steering.Wait().Fails(editor.Cancelled)
	w.retry(obj{})
	equal(t, w.promptsStored(running), []string{"gamma"})
}

func TestASummaryKeepsSteeringWordForWord(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	hold := make(chan struct{})
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatCall("ls", obj{})}, Hold: hold},
		mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatCall("ls", obj{})}, Usage: mockmodel.Usage{PromptTokens: 7500}})
	w.says("SUMMARY")
	running := turnOf(t, w.start().Run("ask", obj{"prompt": "alpha"}))
	w.model.Wait(t, 1)
	steering := w.begin("leave the tests alone", following(running), obj{"steer": true})
	w.Status()
	close(hold)
	steering.Wait().OK()
	has(t, w.sent(), "SUMMARY", "alpha", "leave the tests alone")
}

func TestARetryFromTheHistoryAsksTheModelThatWasChosen(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("alpha", obj{"model": "mock/small"})
	w.start().retry(following(first))
	equal(t, w.lastRequest().Model, "small")
}

// steersWith sends a steering prompt while the first turn waits for the model, and returns its answer.
func (w *world) steersWith(more obj) turn {
	w.t.Helper()
	release := w.stalls("one", " moment")
	running := turnOf(w.t, w.Run("ask", obj{"prompt": "alpha"}))
	w.model.Wait(w.t, 1)
	steering := w.begin("beta", following(running), obj{"steer": true}, more)
	w.Status()
	release()
	return turnOf(w.t, steering.Wait())
}

func TestSteeringGoesOnlyToTheModelThatItNames(t *testing.T) {
	each(t, map[string][]string{"big": {"alpha"}, "small": {"alpha", "beta"}}, func(t *testing.T, w *world, prompts []string) {
		model := path.Base(t.Name())
		equal(t, w.promptsStored(w.start().steersWith(obj{"model": "mock/" + model})), prompts)
		w.modelCalls(2)
		equal(t, w.lastRequest().Model, model)
	})
}

// A router that knows no sources goes by the subject.
func TestAFileThatSteeringAttachesBecomesTheSubject(t *testing.T) {
	w := newWorld(t)
	router := w.plugin("router").Watch(extension.PointInferenceRequest)
	b := w.start().open("a.txt", "text\n")
	w.ask("gamma", following(w.steersWith(about(b))))
	calls := router.Calls(extension.PointInferenceRequest)
	equal(t, []string{calls[1].Get("uri"), calls[2].Get("uri")}, []string{b.URI, b.URI})
}

func TestARetrySendsTheSteeringAgain(t *testing.T) {
	each(t, map[string]bool{"from memory": false, "from the history": true}, func(t *testing.T, w *world, restart bool) {
		w.plugin("guard").On("input.receive", puppet.Rewrite("hunter2", "MASK"))
		w.write("a.txt", "one\nchosen hunter2\nthree\n")
		b := w.start().open("a.txt", w.read("a.txt"))
		first := w.steersWith(about(b, b.Find("chosen")))
		for _, args := range []obj{{}, {"prompt": "alpha", "model": "mock/small"}} {
			if restart {
				w.start()
			}
			args["conversationId"] = first.ConversationID
			w.retry(args)
			has(t, w.sent(), "alpha", "chosen MASK")
			lacks(t, w.sent(), "one moment", "three")
			equal(t, strings.Count(w.sent(), "beta"), 1)
		}
		w.modelCalls(4)
		w.retry(obj{"conversationId": first.ConversationID, "prompt": "gamma"})
		lacks(t, w.sent(), "alpha", "beta")
		w.retry(following(first))
		lacks(t, w.sent(), "beta")
	})
}

func TestARetryKeepsTheSteeringOfATurnThatWasNotStored(t *testing.T) {
	w := newWorld(t)
	first := w.start().steersWith(obj{})
	w.model.Script(mockmodel.Reply{Status: 401})
	w.Run("retry", obj{"wait": true}).Refused()
	w.retry(following(first))
	has(t, w.sent(), "alpha", "beta")
}

func TestARetryOfARunningTurnKeepsItsSteering(t *testing.T) {
	w := newWorld(t)
	release := w.stalls("one", " moment")
	defer w.stalls("never", " ends")()
	running := turnOf(t, w.start().Run("ask", obj{"prompt": "alpha"}))
	w.model.Wait(t, 1)
	w.Run("ask", obj{"prompt": "beta", "conversationId": running.ConversationID, "steer": true}).OK()
	release()
	w.model.Wait(t, 2)
	w.retry(obj{})
	has(t, w.sent(), "alpha", "beta")
}

func TestARetryReplacesSteeringThatWaits(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	defer w.stalls("never", " ends")()
	running := turnOf(t, w.start().Run("ask", obj{"prompt": "alpha"}))
	w.model.Wait(t, 1)
	steering := w.begin("beta", following(running), obj{"steer": true})
	retry := w.retry(obj{"turnId": running.TurnID, "prompt": "gamma"})
	steering.Wait().Fails(editor.Cancelled)
	var shown []string
	for _, m := range w.Received("reasonix/turn", `"kind":"start"`) {
		var start struct {
			TurnID   string
			Replaces []string
		}
		must(t, json.Unmarshal(m.Params, &start))
		shown = append(slices.DeleteFunc(shown, func(id string) bool { return slices.Contains(start.Replaces, id) }), start.TurnID)
	}
	equal(t, shown, []string{retry.TurnID})
}
