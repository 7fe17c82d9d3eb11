package test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const (
	filterRefusal   = `{"error":{"message":"The response was filtered.","code":"content_filter"}}`
	overflowRefusal = `{"error":{"message":"No.","code":"context_length_exceeded"}}`
)

func (w *world) refusesAllWith(text, body string) {
	w.answersAllWith(text, mockmodel.Reply{Status: http.StatusBadRequest, Body: body})
}

// answersAllWith gives the reply to each request that holds text, once the model's script has run out.
func (w *world) answersAllWith(text string, reply mockmodel.Reply) {
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		if strings.Contains(r.Text(), text) {
			return reply
		}
		return mockmodel.Reply{Text: []string{"ok"}}
	})
}

func (w *world) startRich() *world {
	w.opts.Profile = editor.Rich
	return w.start()
}

func TestAFilteredToolResultIsLeftOut(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "POISON\n")
	w.refusesAllWith("POISON", filterRefusal)
	first := w.startRich().ask("hello")
	w.plans(chatRead("a.txt"))
	w.try("read it", following(first)).Refused("filtered")
	w.WaitFor("reasonix/turn", `"kind":"error"`, `"cause":"filtered"`, `"provider":"mock"`)
	equal(t, len(w.turnNotices("content filter", "read_file", "left out")), 1)
	w.ask("never mind", following(first))
	has(t, w.sent(), "hello", "read it", "dropped")
}

func TestAToolResultThatOverflowsIsLeftOutAndTheTurnGoesOn(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "POISON\n")
	w.refusesAllWith("POISON", overflowRefusal)
	has(t, w.startRich().carriesOut(chatRead("a.txt")), "dropped", "too long")
	equal(t, len(w.turnNotices("too long", "the latest tool results")), 1)
}

func TestResultsTooLargeForAGuardAreLeftOut(t *testing.T) {
	w := newWorld(t)
	w.config(allowsEverything)
	w.plugin("guard").Watch("provider.request").Tool("big", puppet.Answer(obj{"content": strings.Repeat("a line\n", 70_000)}))
	var calls []mockmodel.ToolCall
	for range 17 {
		calls = append(calls, chatCall("ext__guard__big", obj{}))
	}
	w.model.Script(mockmodel.Reply{ToolCalls: calls})
	first := w.startRich().ask("fetch them all")
	has(t, w.toldOf(calls[0]), "dropped")
	equal(t, len(w.turnNotices("too long", "tool results")), 1)
	equal(t, w.ask("and now", following(first)).Text, "ok")
}

func TestTextDeepInTheHistoryDoesNotEndAConversation(t *testing.T) {
	each(t, map[string]func(*world, *puppet.Puppet){
		"filter":      func(w *world, _ *puppet.Puppet) { w.refusesAllWith("POISON", filterRefusal) },
		"any refusal": func(w *world, _ *puppet.Puppet) { w.refusesAllWith("POISON", `{"error":{"message":"No."}}`) },
		"guard": func(_ *world, p *puppet.Puppet) {
			p.Handle("provider.request", puppet.When("POISON", puppet.Block("no")))
		},
	}, func(t *testing.T, w *world, turnAgainst func(*world, *puppet.Puppet)) {
		guard := w.plugin("guard").Watch("provider.request")
		w.write("AGENTS.md", "Use tabs.\n")
		next := following(w.startRich().ask("POISON"))
		for _, prompt := range []string{"two", "three", "RECENT"} {
			w.ask(prompt, next)
		}
		turnAgainst(w, guard)
		w.try("once", next).Refused()
		equal(t, w.ask("twice", next).Text, "ok")
		equal(t, len(w.turnNotices("no longer sees the older half")), 1)
		w.Quit()
		w.start().ask("after a restart", next)
		has(t, w.sent(), "Use tabs.", "RECENT", "twice")
		lacks(t, w.sent(), "POISON")
	})
}

func TestARefusedPromptCostsNoHistory(t *testing.T) {
	each(t, map[string]string{"filter": filterRefusal, "overflow": overflowRefusal}, func(t *testing.T, w *world, refusal string) {
		w.refusesAllWith("POISON", refusal)
		next := following(w.startRich().ask("remember 42"))
		w.try("POISON", next).Refused("HTTP 400")
		w.try("POISON again", next).Refused("HTTP 400")
		w.ask("which number?", next)
		has(t, w.sent(), "remember 42")
		equal(t, len(w.turnNotices("no longer sees")), 0)
	})
}

func TestAnOverflowWithNoSummaryStillGetsAnAnswer(t *testing.T) {
	w := newWorld(t)
	w.plugin("keeper").On("compaction.prepare", puppet.Block("no summaries"))
	next := following(w.startRich().ask("EARLY"))
	w.refusesAllWith("EARLY", overflowRefusal)
	equal(t, w.ask("later", next).Text, "ok")
	equal(t, len(w.turnNotices("too long", "all earlier messages")), 1)
}

func TestRulesThatNeverFitAreLeftOut(t *testing.T) {
	w := newWorld(t)
	w.write("AGENTS.md", "HUGE\n")
	w.refusesAllWith("HUGE", overflowRefusal)
	first := w.startRich().ask("hello")
	w.ask("again", following(first))
	equal(t, len(w.turnNotices("the project's rules")), 1)
}

func TestTheWindowIsThatOfTheModelThatARouterChooses(t *testing.T) {
	each(t, map[string][2]string{"smaller": {"wide", "narrow"}, "larger": {"narrow", "wide"}}, func(t *testing.T, w *world, route [2]string) {
		table := func(name, window string) string {
			return "[[providers]]\nname = '" + name + "'\nmodel = 'm'\nbase_url = '" + w.model.URL + "'\ncontext_window = " + window + "\n"
		}
		w.rawConfig("default_model = '" + route[0] + "'\n" + table("wide", "1000000") + table("narrow", "10000"))
		w.plugin("router").On("InferenceRequest", puppet.Patch(obj{"model": route[1] + "/m"}))
		first := w.start().ask("EARLY " + strings.Repeat("word ", 3500))
		w.ask(strings.Repeat("word ", 3500), following(first))
		equal(t, strings.Contains(w.sent(), "EARLY"), route[1] == "wide")
	})
}

func TestTheWindowComesFromARefusal(t *testing.T) {
	w := newWorld(t)
	next := following(w.startRich().ask("one"))
	w.model.Script(mockmodel.Reply{Status: 400, Body: "This model's maximum context length is 10000 tokens."},
		mockmodel.Reply{Text: []string{"a summary"}}, mockmodel.Reply{Text: []string{"ok"}, Usage: mockmodel.Usage{PromptTokens: 8990, CompletionTokens: 10}})
	w.ask("EARLY", next)
	w.WaitFor("reasonix/turn", `"kind":"done"`, `"context":{"used":9000,"window":10000}`)
	w.ask("three", next)
	lacks(t, w.sent(), "EARLY")
}

func TestASidecarsModelThatOverflowsGetsASummary(t *testing.T) {
	w := newWorld(t)
	ref := w.plugin("local").Provide(func(s *puppet.Stream) {
		if s.Open.Request.Messages[1].Content == "EARLY" && len(s.Open.Request.Messages) > 2 {
			s.End(obj{"error": "prompt is too long"})
			return
		}
		s.Text("ok")
	})
	model := obj{"model": ref}
	first := w.startRich().ask("EARLY", model)
	equal(t, w.ask("LATE", following(first), model).Text, "ok")
	equal(t, len(w.turnNotices("summarised")), 1)
}
