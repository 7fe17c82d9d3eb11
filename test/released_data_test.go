package test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// withReleasedData makes the folder that the released build wrote this world's
// data folder. testdata/released/README.md describes it.
func (w *world) withReleasedData() *world {
	w.t.Helper()
	if runtime.GOOS == "windows" {
		w.t.Skip("the data folder holds Unix paths")
	}
	local := strings.NewReplacer("/home/user", w.dir, "http://127.0.0.1:1/v1", w.model.URL)
	data := os.DirFS(filepath.Join(repo, "test", "testdata", "released", "data"))
	must(w.t, fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(data, name)
		if filepath.Dir(name) == "usage" {
			name = filepath.Join("usage", time.Now().Format(time.DateOnly)+".v1.jsonl")
		}
		w.write(filepath.Join(w.home, name), local.Replace(string(text)))
		return err
	}))
	guard := filepath.Join(releasedExamples(w.t, "secret-guard"), "secret-guard", "bin")
	must(w.t, os.CopyFS(filepath.Join(w.home, "plugins", "secret-guard-3684867533", "bin"), os.DirFS(guard)))
	w.write("AGENTS.md", "Use tabs.\n")
	return w
}

// releasedConversation is what the released build stored of one conversation.
type releasedConversation struct {
	id, title string
	outcomes  []string
	shown     []string // in its transcript
	sent      []string // to the model when it goes on
	notSent   []string
}

var releasedConversations = []releasedConversation{{
	id: "20261226-ji2pvshzlyrt", title: "How long is a mile?", outcomes: []string{"done", "done"},
	shown: []string{"The file will say.", "read_file", "1 mile = 1.609 km", "A mile is 1.609 km.", "Delete the file.", "rm units.txt", "denied", "I may not run that."},
	sent:  []string{"Use tabs.", "Zürich to Bern: 78 miles 🚆", "1 mile = 1.609 km", "A mile is 1.609 km.", "denied", "I may not run that."},
}, {
	id: "20261226-whoftrqmzclk", title: "Start a poem.", outcomes: []string{"done", "stopped"},
	shown: []string{"Roses are red.", "Write the next line.", "Violets are"},
	sent:  []string{"Start a poem.", "Roses are red.", "Write the next line.", "Violets are"},
}, {
	id: "20261226-ttngho36xzwp", title: "Call the project Heron.", outcomes: []string{"done", "done", "done"},
	shown:   []string{"Heron it is.", "MIT it is.", "Write it in Go.", "Noted."},
	sent:    []string{"Use tabs.", "The user chose the name Heron.", "Write it in Go.", "Noted."},
	notSent: []string{"Heron it is.", "MIT it is."},
}}

func TestReleasedDataOpensWhole(t *testing.T) {
	w := newWorld(t).withReleasedData()
	w.model.Enforce(mockmodel.OpenAI)
	w.start()
	w.checkReleasedStatus()
	w.checkReleasedConversations()

	equal(t, w.ask("/kit:explain "+fakeSecret).Model, "mock/small")
	has(t, w.sent(), "Explain [REDACTED] in one sentence.")
	w.try("hi", about(w.open("private/a.txt", "text\n"))).Refused("private/a.txt")
}

func (w *world) checkReleasedStatus() {
	w.t.Helper()
	for name, state := range map[string]string{"secret-guard": "running", "kit": "static", "unused": "disabled"} {
		equal(w.t, w.Status().Plugin(name).State, state)
	}
	var status struct {
		Problem    string
		Completion struct{ Trigger string }
		Usage      struct {
			Today  struct{ Requests, TotalTokens, Estimated int }
			Budget struct{ Daily float64 }
		}
	}
	w.Run("status", nil).Into(&status)
	equal(w.t, status.Problem, "")
	equal(w.t, status.Completion.Trigger, "off")
	equal(w.t, status.Usage.Budget.Daily, 5)
	today := status.Usage.Today
	equal(w.t, []int{today.Requests, today.TotalTokens, today.Estimated}, []int{10, 8537, 1})
}

func (w *world) checkReleasedConversations() {
	w.t.Helper()
	titles := w.storedTitles()
	equal(w.t, len(titles), len(releasedConversations))
	for _, c := range releasedConversations {
		equal(w.t, slices.Contains(titles, c.title), true)
		transcript, outcomes := w.storedTurns(c.id)
		has(w.t, transcript, c.shown...)
		equal(w.t, outcomes, c.outcomes)

		w.says("Going on.")
		w.ask("And then?", obj{"conversationId": c.id})
		has(w.t, w.sent(), c.sent...)
		lacks(w.t, w.sent(), c.notSent...)
	}
	w.killAndRestart()
	for _, c := range releasedConversations {
		transcript, outcomes := w.storedTurns(c.id)
		has(w.t, transcript, slices.Concat(c.shown, []string{"And then?", "Going on."})...)
		equal(w.t, outcomes, slices.Concat(c.outcomes, []string{"done"}))
	}
}

// storedTurns returns a conversation as the JSON that a client reads, and each turn's outcome.
func (w *world) storedTurns(id string) (transcript string, outcomes []string) {
	w.t.Helper()
	result := w.Run("history", obj{"do": "read", "conversationId": id}).OK().Result
	var read struct{ Turns []struct{ Outcome string } }
	must(w.t, json.Unmarshal(result, &read))
	for _, turn := range read.Turns {
		outcomes = append(outcomes, turn.Outcome)
	}
	return string(result), outcomes
}
