package test

import "testing"

func TestNvimUndoRestoresEveryByte(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("open.txt", "old\nrest\n", "dos.txt", "\ufeffold\r\nrest\r\n", "bare.txt", "rest\nold", "empty.txt", "", "moved.txt", "old\n", "gone.txt", "old")
	w.write("logo.png", "\x89PNG\x00\xff")
	before := treeOf(t, w.path("."))
	u := w.inNvim("", "open.txt").connected().inChat()
	check := chatBash("cat open.txt dos.txt bare.txt empty.txt sub/* | grep -c old")
	w.inOneMessage(chatEdit("open.txt", "old", "new"), chatEdit("dos.txt", "old", "new"), chatEdit("bare.txt", "old", "new\nmore"),
		chatWrite("empty.txt", "filled\n"), chatWrite("sub/made.txt", "no final newline"), chatMove("moved.txt", "sub/there.txt"),
		chatEdit("sub/there.txt", "old", "new"), chatDelete("gone.txt"), chatMove("logo.png", "icon.png"), check)
	w.says("All done.")
	u.press("go", "C-s")
	u.sees("All done.")
	lacks(t, w.sent(), "not saved", "no edit was made", "not applied")
	has(t, w.toldOf(check), "\n0")
	equal(t, []string{w.read("dos.txt"), w.read("bare.txt"), w.read("icon.png")}, []string{"\ufeffnew\r\nrest\r\n", "rest\nnew\nmore", "\x89PNG\x00\xff"})

	u.lua("require('reasonix.client').execute('undo', {}, function(result) vim.g.undone = result.message end) or ''")
	u.until("the undo", func() bool { return u.lua("vim.g.undone ~= nil") == "true" })
	lacks(t, u.lua("vim.g.undone"), "Kept", "Not saved")
	equal(t, treeOf(t, w.path(".")), before)
	u.holds("open.txt", "old\nrest")
}
