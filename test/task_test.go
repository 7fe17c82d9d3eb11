package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

var taskFiles = map[string]string{
	"agents/fixer.md":  "---\ndescription: Mends faults\nmodel: mock/small\n---\nYou are the FIXER.",
	"agents/critic.md": "---\ndescription: Finds faults\ntools: Read\n---\nYou are the CRITIC.",
	"agents/secret.md": "---\ndescription: Asked by hand\ninvocation: manual\n---\nYou are MANUAL.",
}

func chatTask(profile, prompt string) mockmodel.ToolCall {
	return chatCall("task", obj{"profile": profile, "prompt": prompt})
}

func TestTaskWorksWithinItsTurn(t *testing.T) {
	w := newWorld(t)
	w.contributor(taskFiles)
	guard := w.plugin("guard").Watch(extension.PointInferenceRequest, "tool.before")
	w.write("AGENTS.md", "Use tabs.")
	w.start()
	file := w.open("a.txt", "INNER old\n")
	task := chatCall("task", obj{"subagent_type": "kit:fixer", "description": "mend", "prompt": "Mend a.txt"})
	w.plans(task, chatRead("a.txt"), chatEdit("a.txt", "old", "new"), chatBash("touch ran"), chatTask("kit:fixer", "deeper"))
	w.says("REPORT")
	w.Choose("Deny")
	pending := w.begin("OUTER")
	w.reviews("Accept", "new")
	answer := pending.Wait()
	done := turnOf(t, answer)

	requests := w.model.Requests()
	has(t, string(requests[0].Body), "kit:fixer: Mends faults")
	lacks(t, string(requests[0].Body), "Asked by hand")
	inner := requests[len(requests)-2]
	equal(t, inner.Model, "small")
	has(t, inner.Text(), "You are the FIXER.", w.root, "Use tabs.", "Mend a.txt", "the user refused", `there is no tool "task"`)
	lacks(t, inner.Text(), "OUTER")
	equal(t, w.toldOf(task), "REPORT")
	lacks(t, w.sent(), "INNER")
	equal(t, done.Model, "mock/big")
	var counted struct{ Usage struct{ Requests int } }
	answer.Into(&counted)
	equal(t, counted.Usage.Requests, len(requests))
	equal(t, w.onDisk("ran"), false)
	equal(t, file.Text(), "INNER new\n")

	calls := guard.Calls(extension.PointInferenceRequest)
	equal(t, len(calls), len(requests))
	has(t, string(calls[len(calls)-1].Payload), w.uri("a.txt"))
	equal(t, len(guard.Calls("tool.before")), 4)
	w.Run("undo", following(done)).OK()
	equal(t, file.Text(), "INNER old\n")
}

func TestTaskShowsItsWorkAndStopsWithTheTurn(t *testing.T) {
	w := newWorld(t)
	w.contributor(taskFiles)
	w.write("a.txt", "text\n")
	w.plans(chatTask("critic", "look"))
	w.model.Script(mockmodel.Reply{Text: []string{"I will read it."}, ToolCalls: []mockmodel.ToolCall{chatRead("a.txt")}})
	w.says("REPORT")
	w.says("ANSWER")
	ran := w.cli("ask", "go")
	equal(t, ran.ok(t), "ANSWER\n")
	has(t, ran.stderr, "task critic: look", "I will read it.", "read_file a.txt (critic)")
	equal(t, toolsOffered(w.model.Requests()[1]), []string{"read_file"})

	w.plans(chatTask("general-purpose", "wait"))
	defer w.stalls("thinking", "more")()
	pending := w.start().begin("go")
	has(t, w.model.Wait(t, 6)[5].Text(), "You are a coding assistant", "wait")
	w.Run("stop", obj{}).OK()
	pending.Wait()
	w.hungUp()
	w.modelCalls(6)
}

func TestTaskHasBounds(t *testing.T) {
	w := newWorld(t)
	w.contributor(taskFiles)
	has(t, w.start().carriesOut(chatTask("kit:secret", "x")), "there is no agent")
	has(t, w.carriesOut(chatTask("faults", "x")), "kit:critic", "kit:fixer")
	has(t, w.carriesOut(chatTask("kit:critic", " ")), "prompt is required")
	var calls []mockmodel.ToolCall
	for range 33 {
		calls = append(calls, chatTask("explore", "look"))
	}
	w.model.Script(mockmodel.Reply{ToolCalls: calls})
	w.ask("go")
	lacks(t, w.toldOf(calls[31]), "error")
	has(t, w.toldOf(calls[32]), "at most 32 agents")
	requests := w.model.Requests()
	equal(t, slices.Contains(toolsOffered(requests[len(requests)-2]), "bash"), false)
}

func TestListOfSkillsHasABudget(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	files := map[string]string{}
	for i := range 150 {
		files[fmt.Sprintf("skills/skill-%03d.md", i)] = fmt.Sprintf("---\ndescription: topic%d %s\n---\nSTEPS-%[1]d", i, strings.Repeat("word ", 60))
	}
	w.contributor(files)
	has(t, w.start().carriesOut(chatCall("run_skill", obj{"name": "topic149"})), "kit:skill-149: topic149")
	first := string(w.model.Requests()[0].Body)
	has(t, first, "kit:skill-000", "more; give a keyword")
	lacks(t, first, "skill-149", "word word")
	has(t, w.carriesOut(chatCall("run_skill", obj{"name": "skill-149"})), "STEPS-149")
}

func TestTaskSpendsTheSameBudget(t *testing.T) {
	w := newWorld(t)
	w.config("[budget]\ndaily_tokens = 1")
	w.contributor(taskFiles)
	w.plans(chatTask("kit:critic", "look"))
	w.start().try("go").Refused("budget")
	w.modelCalls(1)
}

func TestAnAgentThatGivesNoAnswerLeavesTheNamesOfItsChanges(t *testing.T) {
	type ending struct{ typed, fails bool }
	each(t, map[string]ending{"stopped": {}, "typed and stopped": {typed: true}, "failed": {fails: true}}, func(t *testing.T, w *world, c ending) {
		w.contributor(taskFiles)
		w.start().open("a.txt", "old\n")
		w.open("b.txt", "other\n")
		prompt := "/kit:fixer go"
		if !c.typed {
			prompt = "go"
			w.plans(chatTask("kit:fixer", "mend"))
		}
		w.plans(chatRead("a.txt"), chatRead("b.txt"), chatEdit("a.txt", "old", "new"))
		if c.fails {
			w.model.Script(mockmodel.Reply{Status: 400})
		} else {
			w.plans(chatEdit("b.txt", "other", "second"))
		}
		pending := w.begin(prompt)
		w.reviews("Accept", "new")
		if !c.fails {
			w.WaitShown("second")
			w.Run("stop", obj{}).OK()
		}
		pending.Wait()
		w.cli("ask", "--continue", "next").ok(t)
		has(t, w.sent(), "it had changed: a.txt.")
		lacks(t, w.sent(), "b.txt")
	})
}
