package test

import (
	"strings"
	"testing"
)

func TestHelixCarriesOutATaskAndTakesItBack(t *testing.T) {
	h := newHelix(t)
	h.config("[permissions]\nbash = 'allow'")
	h.write("a.go", "package a\n\nvar n = 0\n")
	h.writesFiles("b.go", "package a\n\nvar m = 0\n", "gone.go", "package a\n")
	before := treeOf(t, h.path("."))
	check := chatBash("cat moved.go b.go new.go; ls")
	h.inOneMessage(chatRead("a.go"))
	h.inOneMessage(chatMove("a.go", "moved.go"), chatEdit("moved.go", "n = 0", "n = 1"), chatEdit("b.go", "m = 0", "m = 1"),
		chatWrite("new.go", "package a // fresh\n"), chatDelete("gone.go"), check)
	h.says("All done.")
	h.edit("a.go", "package a\n\nvar n = 0\n")
	h.pick("Open chat")
	h.sees("## Next prompt")
	h.insert("Go on")
	h.pick("Send")
	h.sees("Changes to 4 files")
	h.pick("Accept all")
	has(t, h.menu("Run anyway")[0], "Run once I have saved")
	h.dismiss()
	h.command("write-all")
	h.model.Wait(t, 4)
	has(t, h.toldOf(check), "n = 1", "m = 1", "fresh")
	lacks(t, h.toldOf(check), "gone.go", "a.go")

	h.pick("Open chat")
	h.until("the end of the turn", func(screen string) bool {
		h.press("g", "e") // Helix scrolls only at a key.
		return strings.Contains(screen, "All done.") && strings.Contains(screen, "Changed: gone.go, deleted")
	})
	h.pick("Undo the latest changes")
	h.sees("Undid the changes")
	h.quits("write-quit-all")
	equal(t, treeOf(t, h.path(".")), before)
}
