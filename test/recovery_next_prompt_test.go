package test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// failsWith is a reply that is not tried again.
func failsWith(status int, body string) mockmodel.Reply {
	return mockmodel.Reply{Status: status, Body: body, Header: http.Header{"X-Should-Retry": {"false"}}}
}

func TestThePromptAfterAnyFailureForGoodIsAnswered(t *testing.T) {
	each(t, map[string]mockmodel.Reply{
		"a fault":                failsWith(http.StatusInternalServerError, "oops"),
		"a firewall":             failsWith(http.StatusForbidden, "<html>Blocked</html>"),
		"an odd status":          failsWith(http.StatusConflict, "no"),
		"an overflow in Chinese": failsWith(http.StatusBadRequest, `{"error":{"message":"输入长度超过模型的最大限制"}}`),
		"words in a stream":      {Raw: []string{`{"error":"Error rendering prompt"}`}},
		"a filter in mid-answer": {Text: []string{"Sure, "}, Finish: "content_filter"},
	}, func(t *testing.T, w *world, failure mockmodel.Reply) {
		next := following(w.startRich().ask("remember 42"))
		w.ask("POISON", next)
		w.answersAllWith("POISON", failure)
		w.try("once", next).Refused()
		equal(t, w.ask("twice", next).Text, "ok")
		has(t, w.sent(), "remember 42")
		equal(t, len(w.turnNotices("no longer sees the latest exchange")), 1)
		equal(t, len(w.Received("reasonix/turn", `"kind":"replace"`)) > 0, len(failure.Text) > 0)
	})
}

func TestAnOutageCostsNoHistory(t *testing.T) {
	each(t, map[string]int{"over at the probe": 2, "over later": 3}, func(t *testing.T, w *world, failures int) {
		next := following(w.startRich().ask("remember 42"))
		for range failures {
			w.model.Script(failsWith(http.StatusServiceUnavailable, "down"))
		}
		w.try("once", next).Refused("503")
		w.try("twice", next)
		w.ask("which number?", next)
		has(t, w.sent(), "remember 42")
		equal(t, len(w.turnNotices("no longer sees")), 0)
	})
}

func TestABlockedHistoryIsLeftOutByTheNextProcess(t *testing.T) {
	w := newWorld(t)
	guard := w.plugin("guard").Watch("provider.request")
	first := w.start().ask("POISON")
	guard.Handle("provider.request", puppet.When("POISON", puppet.Block("no")))
	w.try("once", following(first)).Refused("blocked")
	w.Quit()
	equal(t, w.start().ask("twice", following(first)).Text, "ok")
	lacks(t, w.sent(), "POISON")
}

func TestOneRefusalAfterARestartCostsNoHistory(t *testing.T) {
	w := newWorld(t)
	first := w.start().ask("remember 42")
	w.Quit()
	w.model.Script(failsWith(http.StatusBadRequest, "No."))
	w.start().try("once", following(first)).Refused("400")
	w.Run("history", obj{"do": "delete", "conversationId": first.ConversationID}).OK()
	left, _ := filepath.Glob(w.historyFile(first) + "*")
	equal(t, len(left), 0)
}

func TestAModelThatReadsAFilteredFileAgainStillAnswers(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "POISON\n")
	w.refusesAllWith("POISON", filterRefusal)
	next := following(w.startRich().ask("hello"))
	w.plans(chatRead("a.txt"))
	w.try("read it", next).Refused("filtered")
	w.plans(chatRead("a.txt"))
	equal(t, w.ask("try again", next).Text, "ok")
}

func TestAConversationThatAnOlderReleaseLeftStuckGoesOnAtOnce(t *testing.T) {
	w := newWorld(t)
	stuck := turn{ConversationID: "stuck"}
	w.write(w.historyFile(stuck), `{"format":"reasonix-ls/history","version":1,"title":"read it"}`+"\n"+
		`{"prompt":"read it","outcome":"failed","messages":[{"role":"user","content":"read it"},`+
		`{"role":"assistant","tool_calls":[{"id":"a","name":"read_file","arguments":"{}"}]},{"role":"tool","tool_call_id":"a","content":"POISON"}]}`+"\n")
	w.refusesAllWith("POISON", filterRefusal)
	equal(t, w.startRich().ask("go on", following(stuck)).Text, "ok")
	has(t, w.sent(), "read it", "dropped")
}
