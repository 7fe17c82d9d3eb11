package test

import (
	"os"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestAFileThatIsOpenThroughALinkIsMovedAndDeleted(t *testing.T) {
	each(t, map[string][]mockmodel.ToolCall{
		"delete":        {chatDelete("a")},
		"move":          {chatMove("a", "b")},
		"edit and move": {chatEdit("a", "old", "new"), chatMove("a", "b")},
	}, func(t *testing.T, w *world, calls []mockmodel.ToolCall) {
		w.config(writesAllowed)
		w.writesFiles("a", "old\n")
		must(t, os.Symlink("a", w.path("link")))
		before := treeOf(t, w.path("."))
		link := w.startWithFiles().OpenFile(w.path("link"))
		link.Append("mine\n")
		has(t, w.carriesOut(calls[len(calls)-1]), "unsaved")

		link.SetText("old\n")
		w.plans(chatRead("a"))
		w.inOneMessage(calls...)
		w.ask("go on")
		lacks(t, w.sent(), "error:")
		equal(t, w.onDisk("a"), false)
		equal(t, len(w.undoes(nil).Kept), 0)
		equal(t, treeOf(t, w.path(".")), before)
	})
}
