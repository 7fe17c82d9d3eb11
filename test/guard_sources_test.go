package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const excludesNotes = "[privacy]\nexclude = ['notes/', 'AGENTS.md']"

// waysIn bring the text of notes/plan.txt, or of the rules, into a conversation.
var waysIn = map[string]func(*world) turn{
	"attachment": func(w *world) turn {
		return w.ask("look", obj{"uri": w.uri("notes/plan.txt"), "range": lineRange(0, 1)})
	},
	"mention": func(w *world) turn { return w.ask("look at @notes/plan.txt") },
	"read":    func(w *world) turn { w.plans(chatRead("notes/plan.txt")); return w.ask("look") },
	"grep":    func(w *world) turn { w.plans(chatCall("grep", obj{"pattern": "orchid"})); return w.ask("look") },
	"rules":   func(w *world) turn { w.write("AGENTS.md", "orchid\n"); return w.ask("look") },
	"link": func(w *world) turn {
		must(w.t, os.Symlink(w.path("notes/plan.txt"), w.path("alias")))
		return w.ask("look at @alias")
	},
}

// forgetSources rewrites a stored conversation as the first release wrote it.
func (w *world) forgetSources(t turn) {
	path := filepath.Join(w.home, "history", t.ConversationID+".jsonl")
	has(w.t, w.read(path), `"sources":[{"uri":`)
	w.write(path, regexp.MustCompile(`,"sources":\[[^\]]*\]`).ReplaceAllString(w.read(path), ""))
}

func TestAConversationIsRefusedOnceAFileOfItIsExcluded(t *testing.T) {
	each(t, waysIn, func(t *testing.T, w *world, takeIn func(*world) turn) {
		w.write("notes/plan.txt", "orchid\nmore\n")
		first := takeIn(w.start())
		has(t, w.sent(), "orchid")
		w.ask("go on", following(first))
		calls := len(w.model.Requests())

		w.config(excludesNotes)
		w.try("go on", following(first)).Refused("excluded", "start a new")
		w.start().try("after a restart", following(first)).Refused("excluded")
		w.forgetSources(first)
		w.start().try("with no record", following(first)).Refused("excluded")
		w.modelCalls(calls)

		w.ask("a new conversation")
		lacks(t, w.sent(), "orchid")
		w.config("")
		w.ask("no longer excluded", following(first))
	})
}

func TestASummaryKeepsTheSourcesOfWhatItFolds(t *testing.T) {
	w := newWorld(t)
	w.smallWindow()
	w.write("notes/plan.txt", strings.Repeat("orchid plan\n", 2500))
	first := w.start().ask("look at @notes/plan.txt")
	w.says("They spoke of an orchid.")
	w.ask("go on", following(first))
	lacks(t, w.sent(), "plan.txt")
	w.config(excludesNotes)
	w.start().try("go on", following(first)).Refused("notes/plan.txt", "excluded")
}

func TestAFileThatIsExcludedInMidTurnEndsTheTurn(t *testing.T) {
	w := newWorld(t)
	w.write("notes/plan.txt", "orchid\n")
	gate := make(chan struct{})
	w.plans(chatRead("notes/plan.txt"))
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatCall("ls", obj{})}, Hold: gate})
	pending := w.start().begin("look")
	w.model.Wait(t, 2)
	w.config(excludesNotes)
	equal(t, w.attachable("notes/other.txt"), false) // Any request has the config read again.
	close(gate)
	pending.Wait().Refused("notes/plan.txt", "excluded")
	w.modelCalls(2)
}

func TestAConversationIsRefusedOnceAPluginWithholdsAFileOfIt(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("guard").On(extension.PointResourcesChanged, puppet.When("saved", puppet.Block("now private")))
	b := w.start().open("a.txt", "orchid\n")
	first := w.ask("look", about(b))
	b.Save()
	p.Wait(extension.PointResourcesChanged, "saved")
	w.try("go on", following(first)).Refused("a.txt", "now private")
}

func TestAFileThatWasNeverSentDoesNotEndAConversation(t *testing.T) {
	w := newWorld(t)
	w.write(".env", "KEY=1\n")
	w.write("a.txt", "a\n")
	w.plans(chatRead(".env"), chatRead("a.txt"))
	first := w.start().ask("look at @.env")
	w.ask("go on", following(first))
	w.forgetSources(first)
	w.start().ask("go on", following(first))
}
