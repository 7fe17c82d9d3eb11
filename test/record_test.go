package test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

type recordedTurn struct {
	TurnID, Prompt, Outcome, Error string
	Attached                       []string
	Events                         []struct {
		Kind, Text string
		IsError    *bool
	}
}

func (w *world) recorded(conversationID string) []recordedTurn {
	w.t.Helper()
	var result struct{ Turns []recordedTurn }
	w.Run("history", obj{"do": "read", "conversationId": conversationID}).Into(&result)
	return result.Turns
}

// outline lists a stored turn's events, with each result's isError.
func (r recordedTurn) outline() string {
	var kinds []string
	for _, e := range r.Events {
		if e.IsError != nil {
			e.Kind += fmt.Sprint("=", *e.IsError)
		}
		kinds = append(kinds, e.Kind)
	}
	return strings.Join(kinds, " ")
}

func TestAResumedConversationShowsWhatWasShownLive(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	w.config("[permissions]\nbash = \"deny\"")
	b := w.start().open("a.txt", "error: only text\nmore\n")
	w.plans(chatRead("a.txt"), chatRead("missing.txt"), chatBash("true"))
	w.model.Script(mockmodel.Reply{Text: []string{"It goes"}, Finish: "length"})
	first := w.ask("look", about(b, b.Find("text\nmore")))
	w.WaitFor("reasonix/turn", `"start"`, `"attached":["a.txt:1-2"]`)
	w.plans(chatRead("a.txt"))
	w.model.Script(mockmodel.Reply{Status: 403, Body: `{"error":{"message":"no entry"}}`})
	w.try("again", following(first))
	var failed struct{ Text string }
	must(t, json.Unmarshal(w.WaitFor("reasonix/turn", `"kind":"error"`).Params, &failed))

	w.restart()
	w.ask("and again", following(first))
	turns := w.recorded(first.ConversationID)
	equal(t, turns[0].outline(), "tool toolResult=false tool toolResult=true tool toolResult=true text notice")
	has(t, turns[0].Events[7].Text, "cut off")
	equal(t, turns[0].Attached, []string{"a.txt:1-2"})
	equal(t, turns[0].TurnID, first.TurnID)
	equal(t, turns[1].Error, failed.Text)
	if turns[2].TurnID == first.TurnID {
		t.Errorf("the id %s came again after a restart", first.TurnID)
	}

	w.opts.Profile = editor.Plain
	w.restart()
	w.Run("chat", following(first)).OK()
	w.WaitShown("Attached: a.txt, lines 1-2", "file failed", "bash failed", "cut off", "no entry")
}

func TestAnOlderHistoryVouchesForNothing(t *testing.T) {
	w := newWorld(t)
	w.config(allowWrite)
	w.write(w.home+"/history/old.jsonl", `{"format":"reasonix-ls/history","version":1,"title":"read it"}
{"prompt":"read it","messages":[{"role":"user","content":"read it"},`+
		`{"role":"assistant","tool_calls":[{"id":"c1","name":"read_file","arguments":"{\"path\":\"a.txt\"}"}]},`+
		`{"role":"tool","tool_call_id":"c1","name":"read_file","content":"1→one\n2→two\n3→three\n"},{"role":"assistant","content":"Read."}]}
`)
	b := w.start().open("a.txt", "one\nthree\n")
	equal(t, w.recorded("old")[0].outline(), "tool toolResult text")
	old := turn{ConversationID: "old"}
	has(t, w.goesOn(old, chatWrite("a.txt", threeLines)), "read it again")
	w.goesOn(old, chatEdit("a.txt", "three", "3"))
	equal(t, b.Text(), "one\n3\n")
}

func TestAStoppedFirstAnswerGoesOnAfterARestart(t *testing.T) {
	each(t, map[string]func(*world){
		"stop": func(w *world) {
			w.Run("stop", nil).OK()
			w.WaitFor("reasonix/turn", `"stopped"`)
		},
		"the restart itself": func(*world) {},
	}, func(t *testing.T, w *world, stop func(*world)) {
		w.opts.Profile = editor.Rich
		w.start()
		defer w.stalls("Once upon", " a time")()
		first := turnOf(t, w.Run("ask", obj{"prompt": "tell a story"}))
		w.WaitFor("reasonix/turn", "Once upon")
		stop(w)
		w.restart()
		w.ask("continue", following(first))
		has(t, w.sent(), "tell a story", "Once upon", "continue")
		equal(t, w.recorded(first.ConversationID)[0].Outcome, "stopped")
	})
}

func TestPromptsSentBackToBackStayInOrder(t *testing.T) {
	each(t, map[string]editor.Profile{"rich": editor.Rich, "plain": editor.Plain}, func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		first := w.start().ask("prompt 00")
		want := []string{"prompt 00"}
		for i := 1; i < 30; i++ {
			want = append(want, fmt.Sprintf("prompt %02d", i))
			w.Begin("ask", obj{"prompt": want[i], "conversationId": first.ConversationID})
		}
		w.ask("prompt 30", following(first))
		shown := fmt.Sprint(w.Received("reasonix/turn", `"start"`))
		if profile == editor.Plain {
			shown = w.WaitShown("prompt 30").Text()
		}
		for i, stored := range w.recorded(first.ConversationID)[:len(want)] {
			equal(t, stored.Prompt, want[i])
			_, rest, found := strings.Cut(shown, want[i])
			shown = rest
			if !found {
				t.Fatalf("%q is shown out of order", want[i])
			}
		}
	})
}

func TestStoppingAQueuedPromptLetsNoLaterOneOvertake(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	release := w.start().stalls("Once upon", " a time")
	first := turnOf(t, w.Run("ask", obj{"prompt": "first"}))
	second := turnOf(t, w.Run("ask", obj{"prompt": "second", "conversationId": first.ConversationID}))
	third := w.begin("third", following(first))
	w.Run("stop", obj{"turnId": second.TurnID}).OK()
	w.WaitFor("reasonix/turn", `"stopped"`, second.TurnID)
	release()
	third.Wait().OK()
	turns := w.recorded(first.ConversationID)
	equal(t, []string{turns[0].Prompt, turns[1].Prompt}, []string{"first", "third"})
}

func TestANewChatDoesNotWaitForARunningTurn(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	first := w.start().ask("hello")
	release := w.stalls("Once upon", " a time")
	running := w.begin("tell a story", following(first))
	w.WaitFor("reasonix/turn", "Once upon")
	fresh := turnOf(t, w.Run("chat", obj{"new": true}))
	w.ask("meanwhile", following(fresh))
	lacks(t, w.sent(), "tell a story")
	release()
	equal(t, turnOf(t, running.Wait()).Text, "Once upon a time")
}

func TestAStopDuringAnApplyRecordsTheEdit(t *testing.T) {
	each(t, map[string]string{"reviewed": "", "allowed": allowWrite}, func(t *testing.T, w *world, config string) {
		w.opts.Profile = editor.Rich
		w.config(config)
		w.plugin("guard").Watch(extension.PointToolAfter)
		b := w.start().open("a.txt", threeLines)
		applying, stopped := make(chan struct{}), make(chan struct{})
		w.Handle("workspace/applyEdit", func(params json.RawMessage) (any, error) {
			close(applying)
			<-stopped
			return w.ApplyEdit(params)
		})
		edit := chatEdit("a.txt", "two", "2")
		w.plans(chatRead("a.txt"), edit)
		first := turnOf(t, w.Run("ask", obj{"prompt": "change it"}))
		if config == "" {
			w.WaitFor("reasonix/proposal", `"pending"`)
			w.Begin("accept", nil)
		}
		<-applying
		w.Run("stop", nil).OK()
		close(stopped)
		w.WaitFor("reasonix/turn", `"stopped"`)
		equal(t, b.Text(), "one\n2\nthree\n")
		equal(t, len(w.Received("reasonix/proposal", `"withdrawn"`)), 0)
		equal(t, w.recorded(first.ConversationID)[0].outline(), "tool toolResult=false tool toolResult=false")

		w.plans(chatBash("cat a.txt"))
		w.Handle("reasonix/question", func(json.RawMessage) (any, error) { return obj{"cancelled": true}, nil })
		w.ask("run it", following(first))
		has(t, w.toldOf(edit), "applied")
		w.WaitFor("reasonix/question", "saveAndRun")
	})
}

func TestAnEditThatLandsAfterItWasGivenUpOnIsRecorded(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	w.config(allowWrite)
	b := w.start().open("a.txt", threeLines)
	w.Handle("workspace/applyEdit", func(json.RawMessage) (any, error) { return obj{"applied": true}, nil })
	w.plans(chatRead("a.txt"), chatEdit("a.txt", "two", "2"))
	first := turnOf(t, w.Run("ask", obj{"prompt": "change it"}))
	w.WaitFor("reasonix/proposal", `"pending"`)
	_, err := w.ApplyEdit(w.WaitFor("workspace/applyEdit").Params)
	must(t, err)
	w.Run("stop", nil).OK()
	w.WaitFor("reasonix/turn", `"stopped"`)
	equal(t, b.Text(), "one\n2\nthree\n")
	w.WaitFor("reasonix/proposal", `"accepted"`)
	equal(t, w.recorded(first.ConversationID)[0].outline(), "tool toolResult=false tool toolResult=false")
}
