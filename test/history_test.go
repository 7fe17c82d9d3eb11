package test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func resuming(earlier turn) obj { return obj{"conversationId": earlier.ConversationID} }

func (w *world) historyFile(of turn) string {
	return filepath.Join(w.home, "history", of.ConversationID+".jsonl")
}

// storedTitles lists the stored conversations.
func (w *world) storedTitles() (titles []string) {
	w.t.Helper()
	var list struct {
		Conversations []struct {
			ConversationID, Title, Root string
			Updated                     time.Time
		}
	}
	w.Run("history", obj{"do": "list"}).Into(&list)
	for _, c := range list.Conversations {
		equal(w.t, c.ConversationID != "" && !c.Updated.IsZero(), true)
		titles = append(titles, c.Title)
	}
	return titles
}

// killAndRestart gives the server no chance to write anything more.
func (w *world) killAndRestart() {
	w.Kill()
	w.WaitExit()
	w.start()
}

func TestHistoryResumesInANewServer(t *testing.T) {
	each(t, map[string]func(*world){
		"after shutdown": func(w *world) { w.Quit(); w.start() },
		"after SIGKILL":  (*world).killAndRestart,
	}, func(t *testing.T, w *world, restart func(*world)) {
		w.write("AGENTS.md", "Use tabs.\n")
		w.write("a.txt", "<é>\r\n\x1b😀\n")
		w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{{ID: "c1", Name: "read_file", Arguments: `{"path": "a.txt"}`}}})
		w.says("first answer")
		first := w.start().ask("first prompt")
		before := w.lastRequest().Messages
		restart(w)
		equal(t, w.ask("second prompt", resuming(first)).ConversationID, first.ConversationID)
		after := w.lastRequest().Messages
		equal(t, len(after), len(before)+2)
		equal(t, after[:min(len(before), len(after))], before)
		has(t, w.sent(), "Use tabs.", "😀", "first answer", "second prompt")
	})
}

func TestHistoryLosesOnlyTheRunningTurnToSIGKILL(t *testing.T) {
	w := newWorld(t).start()
	first := w.ask("first prompt")
	w.stalls("half", " never")
	w.begin("doomed prompt", resuming(first))
	w.model.Wait(t, 2)
	w.killAndRestart()
	w.ask("third prompt", resuming(first))
	has(t, w.sent(), "first prompt", "third prompt")
	lacks(t, w.sent(), "doomed")
}

func TestHistoryLosesOnlyATornTurn(t *testing.T) {
	w := newWorld(t).start()
	first := w.ask("first prompt")
	w.ask("torn prompt", resuming(first))
	file := w.historyFile(first)
	must(t, os.Truncate(file, int64(len(w.read(file))-20)))
	for _, prompt := range []string{"third prompt", "fourth prompt"} {
		w.killAndRestart()
		w.ask(prompt, resuming(first))
	}
	has(t, w.sent(), "first prompt", "third prompt", "fourth prompt")
	lacks(t, w.sent(), "torn prompt")
}

func TestHistoryIsSharedByTwoWindowsAtOnce(t *testing.T) {
	w := newWorld(t).start()
	first, left := w.ask("first prompt"), w.Editor
	right := w.start().Editor
	const rounds = 5
	for round := range rounds {
		var running []*editor.Pending
		for i, window := range []*editor.Editor{left, right} {
			w.Editor = window
			running = append(running, w.begin(fmt.Sprintf("window %d round %d", i, round), resuming(first)))
		}
		for _, p := range running {
			p.Wait().OK()
		}
	}
	w.start().ask("last prompt", resuming(first))
	equal(t, strings.Count(w.sent(), " round "), 2*rounds)
	requests := w.model.Requests()
	for i := 1; i < len(requests); i++ {
		equal(t, strings.HasPrefix(requests[i].Text(), requests[i-1].Text()), true)
	}
}

func TestHistoryIsValidAfterAStopDuringAToolCall(t *testing.T) {
	w := newWorld(t)
	w.model.Enforce(mockmodel.OpenAI)
	w.opts.Profile = editor.Helix // leaves the approval open
	w.write("a.txt", "already read\n")
	first := w.start().ask("first prompt")
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{
		{ID: "c1", Name: "read_file", Arguments: `{"path":"a.txt"}`},
		{ID: "c2", Name: "bash", Arguments: `{"command":"echo unapproved"}`},
		{ID: "c3", Name: "ls", Arguments: `{}`},
	}})
	running := w.begin("stopped prompt", resuming(first))
	w.WaitPopup("echo unapproved")
	running.Cancel()
	running.Wait().Fails(editor.Cancelled)
	w.Quit()
	has(t, w.read(w.historyFile(first)), `"outcome":"stopped"`)
	w.start().ask("next prompt", resuming(first))
	has(t, w.sent(), "stopped prompt", "already read")
	var answered []string
	for _, m := range w.lastRequest().Messages {
		if m.Role == "tool" {
			answered = append(answered, m.ToolCallID)
		}
	}
	equal(t, answered, []string{"c1", "c2", "c3"})
}

func TestHistoryIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no mode bits")
	}
	w := newWorld(t).start()
	file := w.historyFile(w.ask("hi"))
	for path, want := range map[string]fs.FileMode{file: 0o600, file + ".lock": 0o600, filepath.Dir(file): 0o700} {
		info, err := os.Stat(path)
		must(t, err)
		equal(t, info.Mode().Perm(), want)
	}
}

func TestHistoryListsReadsAndDeletes(t *testing.T) {
	w := newWorld(t).start()
	equal(t, w.storedTitles(), nil)
	w.says("old answer")
	old, owner := w.ask("old prompt"), w.Editor
	yesterday := time.Now().Add(-24 * time.Hour)
	must(t, os.Chtimes(w.historyFile(old), yesterday, yesterday))
	w.start().ask("new prompt")
	equal(t, w.storedTitles(), []string{"new prompt", "old prompt"})
	has(t, string(w.Run("history", obj{"do": "read", "conversationId": old.ConversationID}).OK().Result), "old prompt", "old answer")

	w.Run("history", obj{"do": "delete", "conversationId": old.ConversationID}).OK()
	w.Editor = owner
	w.try("again", resuming(old)).Refused(old.ConversationID)
	equal(t, w.storedTitles(), []string{"new prompt"})
	left, _ := filepath.Glob(w.historyFile(old) + "*")
	equal(t, left, nil)
}

func TestHistoryFromALaterReleaseIsLeftAlone(t *testing.T) {
	w := newWorld(t).start()
	later, text := turn{ConversationID: "later"}, `{"format":"reasonix-ls/history","version":2,"title":"T"}`+"\n"
	file := w.write(w.historyFile(later), text)
	w.try("hi", resuming(later)).Refused("format 2", "update")
	equal(t, w.read(file), text)
	w.modelCalls(0)
}
