package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// The user is in the middle of a word in another file when the edit lands.
func TestNvimChangesAFileThatIsNotOpen(t *testing.T) {
	type change struct{ text, old, next, want string }
	cases := map[string]change{
		"plain":            {"old\nend\n", "old", "new", "new\nend\n"},
		"no final newline": {"old\nend", "old", "new", "new\nend"},
		"CRLF":             {"old\r\nend\r\n", "old", "new", "new\r\nend\r\n"},
		"byte order mark":  {"\ufeffold\nend\n", "old", "new", "\ufeffnew\nend\n"},
		"lone CR":          {"printf 'a\rb'\nx=1\nkeep=7\n", "x=1\n", "", "printf 'a\rb'\nkeep=7\n"},
		"Latin-1":          {"caf\xe9\nold\n", "old", "old and new", "caf\xe9\nold and new\n"},
	}
	each(t, cases, func(t *testing.T, w *world, c change) {
		w.config("[permissions]\nwrite = \"allow\"")
		w.write("a.txt", c.text)
		w.write("mine.txt", "my\n")
		u := w.inNvim("", "mine.txt").connected()
		gate := make(chan struct{})
		w.model.Script(mockmodel.Reply{Hold: gate, ToolCalls: []mockmodel.ToolCall{chatRead("a.txt")}})
		w.plans(chatEdit("a.txt", c.old, c.next))
		w.says("All done.")
		u.command("Reasonix! ask go")
		u.sees("## You")
		u.press("A wo")
		u.sees("my wo")
		before := u.place()

		close(gate)
		u.sees("All done.", "✓ edit_file")
		equal(t, u.place(), before)
		u.press("rd")
		u.holds("mine.txt", "my word")
		equal(t, w.read("a.txt"), c.want)
	})
}

func TestNvimAnAcceptedEditToAnUnopenedFileMovesNothing(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "old\n")
	w.write("mine.txt", "my\n")
	u := w.inNvim("", "mine.txt").connected()
	w.plans(chatRead("a.txt"), chatEdit("a.txt", "old", "new"))
	w.says("All done.")
	u.command("Reasonix! ask go")
	u.sees("## You")
	u.sees("+new")
	u.press(":Reasonix accept", "Enter", "A wo")
	u.sees("All done.", "✓ edit_file")
	u.press("rd")
	u.holds("mine.txt", "my word")
	u.holds("a.txt", "new")
	equal(t, u.lua("vim.fn.winnr('$')"), "3") // with the chat's two
}

func TestNvimAcceptsASetWithOneKey(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = \"allow\"")
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		w.write(name, "old\n")
	}
	u := w.inNvim("", "a.txt").connected().inChat()
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatRead("a.txt"), chatRead("c.txt")}})
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{
		chatEdit("a.txt", "old", "new"), chatWrite("sub/made.txt", "made\n"),
		chatCall("move_file", obj{"source_path": "b.txt", "destination_path": "moved.txt"}), chatCall("delete_file", obj{"path": "c.txt"}),
	}})
	w.plans(chatBash("echo more >> a.txt"))
	w.says("All done.")
	u.press("go", "C-s")
	u.sees("Change 4 files?", "a.txt +1 -1", "sub/made.txt (created) +1", "moved.txt (moved from b.txt)", "c.txt (deleted) -1", "Move b.txt to moved.txt")
	u.decides("ga")
	u.sees("All done.")
	u.holds("a.txt", "new\nmore")
	equal(t, []string{w.read("a.txt"), w.read("sub/made.txt"), w.read("moved.txt")}, []string{"new\nmore\n", "made\n", "old\n"})
	equal(t, w.onDisk("b.txt") || w.onDisk("c.txt"), false)
	equal(t, u.lua("vim.fn.bufname()"), "reasonix://prompt")
}
