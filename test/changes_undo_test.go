package test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func (w *world) journalFiles() []string {
	files, err := filepath.Glob(filepath.Join(w.home, "journal", "*", "*"))
	must(w.t, err)
	return files
}

func TestUndoRestoresEveryByteAfterARestart(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "one\r\ntwo", "b", "bee\n", "run.sh", "\ufeff#!/bin/sh\r\n")
	must(t, os.Chmod(w.path("run.sh"), 0o755))
	w.write("logo.png", "\x89PNG\x00\xff")
	w.write("icon.png", "\x00\x01")
	before := treeOf(t, w.path("."))
	w.inOneMessage(chatEdit("a", "one", "1"), chatWrite("x/y/n", "fresh\n"), chatMove("b", "x/z/b"), chatDelete("run.sh"), chatDelete("logo.png"), chatMove("icon.png", "i.png"))
	w.inOneMessage(chatEdit("a", "two", "2"), chatEdit("x/y/n", "fresh", "fresher"), chatEdit("x/z/b", "bee", "b"), chatBash("true"))
	first := w.startWithFiles().ask("go on")
	w.killAndRestart()

	var changes wire.ChangesResult
	w.Run("changes", nil).Into(&changes)
	equal(t, summariesOf(changes.Files), []string{"changed a +2 -2", "created x/y/n +1 -0", "moved bx/z/b +1 -1",
		"deleted run.sh +0 -1", "deleted logo.png +0 -0", "moved icon.pngi.png +0 -0"})
	has(t, changes.Files[0].Diff, "-one", "+2")
	undone := w.undoes(obj{"conversationId": first.ConversationID, "turnId": first.TurnID})
	equal(t, []int{len(undone.Restored), len(undone.Kept)}, []int{6, 0})
	equal(t, treeOf(t, w.path(".")), before)
	w.WaitPopup("command also ran")
	w.Run("undo", nil).Refused("nothing to undo")

	w.killAndRestart()
	w.ask("and now?", following(first))
	has(t, w.lastPrompt(), "undone", "run.sh")
	w.ask("again", following(first))
	lacks(t, w.lastPrompt(), "undone")
}

func TestUndoKeepsWhatTheUserTyped(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "above\nold\nbelow\n", "b", "old\n")
	w.inOneMessage(chatEdit("a", "old", "new"), chatEdit("b", "old", "new"), chatWrite("c", "new\n"))
	w.startWithFiles().ask("go on")
	a, b, c := w.Buffer(w.uri("a")), w.Buffer(w.uri("b")), w.Buffer(w.uri("c"))
	a.Replace("above", "over")
	a.Replace("below", "under")
	b.Replace("new", "newest")
	c.Append("mine\n")
	undone := w.undoes(nil)
	equal(t, []string{a.Text(), w.read("a"), b.Text(), c.Text()}, []string{"over\nold\nunder\n", "above\nnew\nbelow\n", "newest\n", "new\nmine\n"})
	equal(t, len(undone.Kept), 2)
	has(t, undone.Message, "Kept b: line 1", "Kept c", "Not saved: a")

	b.Replace("newest", "new")
	equal(t, len(w.undoes(nil).Restored), 1)
	equal(t, w.read("b"), "old\n")
}

func TestUndoIsRefusedWhileItsTurnRuns(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.plans(chatWrite("a", "A\n"))
	release := w.stalls("done")
	pending := w.startWithFiles().begin("go on")
	w.model.Wait(t, 2)
	w.Run("undo", nil).Refused("still running")
	w.cli("undo").fails(t, "still running")
	release()
	pending.Wait().OK()
}

func TestUndoAfterAKillInMidApply(t *testing.T) {
	each(t, map[string]bool{"before the edit": false, "after the edit": true}, func(t *testing.T, w *world, made bool) {
		w.config(writesAllowed)
		w.writesFiles("a", "old a\n", "b", "top\nold b\nend\n", "c", "old c\n")
		w.inOneMessage(chatEdit("a", "old", "new"), chatEdit("b", "old b\n", ""), chatEdit("c", "old", "new"))
		first := w.startWithFiles().Editor
		reached := make(chan struct{})
		w.Handle("workspace/applyEdit", func(params json.RawMessage) (any, error) {
			if !strings.Contains(string(params), w.uri("b")) {
				return first.ApplyEdit(params)
			}
			first.Kill()
			close(reached)
			return nil, errors.New("killed")
		})
		w.begin("go on")
		<-reached
		w.WaitExit()
		w.write("a", "new a\n")
		w.write("b", map[bool]string{false: "top\nold b\nend\nmine\n", true: "top\nend\nmine\n"}[made])

		equal(t, len(w.start().undoes(nil).Kept), 0)
		equal(t, w.read("a")+w.read("b")+w.read("c"), "old a\ntop\nold b\nend\nmine\nold c\n")
	})
}

func TestUndoInAPlainClientSavesNothing(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.opts.Profile = editor.Helix
	w.writesFiles("a", "old\n")
	w.inOneMessage(chatEdit("a", "old", "new"), chatWrite("n", "fresh\n"))
	w.start().ask("go on")
	w.Buffer(w.uri("a")).Save()
	has(t, w.undoes(nil).Message, "Not saved: a", "Close without saving: n")
	equal(t, []any{w.Buffer(w.uri("a")).Text(), w.read("a"), w.onDisk("n")}, []any{"old\n", "new\n", false})
	has(t, w.carriesOut(chatRead("n")), "error")
}

func TestJournalIsPrivateAndGoesWithItsConversation(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.plans(chatWrite("a", "A\n"))
	first := w.startWithFiles().ask("go on")
	files := w.journalFiles()
	equal(t, len(files), 2) // with its lock
	for _, file := range files {
		if info, err := os.Stat(file); runtime.GOOS != "windows" {
			must(t, err)
			equal(t, info.Mode().Perm(), fs.FileMode(0o600))
		}
	}
	w.try("what is this?", obj{"uri": editor.URI(files[0])}).Refused("withheld")
	w.Run("history", obj{"do": "delete", "conversationId": first.ConversationID}).OK()
	equal(t, len(w.journalFiles()), 0)
}

func TestAChangeTooLargeToKeepSaysSo(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	must(t, os.Truncate(w.write("big.bin", ""), 17<<20))
	w.plans(chatDelete("big.bin"))
	w.startWithFiles().Handle("reasonix/files", func(json.RawMessage) (any, error) {
		return obj{"failed": []obj{{"uri": w.uri("big.bin"), "why": "binary"}}}, nil
	})
	pending := w.begin("go on")
	has(t, w.waitProposals(1)[0].Warnings[0], "can't be undone")
	w.Run("accept", nil).OK()
	pending.Wait().OK()
	has(t, w.undoes(nil).Kept[0].Why, "too large")
}

func TestAPlainClientUndoesFromAChangedFile(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	a := w.start().open("a", "old\n")
	w.carriesOut(chatRead("a"), chatEdit("a", "old", "new"))
	a.Pick("Show the latest changes")
	w.WaitShown("-old", "+new")
	a.Pick("Undo the latest changes")
	a.WaitText("old")
}

func TestUndoSaysThatTheFileStillHasWhatTheEditorUndid(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", "old\n\nrest\n")
	w.startWithFiles().carriesOut(chatEdit("a", "old", "new"))
	w.Buffer(w.uri("a")).SetText("old\n\nrest\nmine\n")
	has(t, w.undoes(nil).Message, "Not saved: a")
	equal(t, w.read("a"), "new\n\nrest\n")
}
