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
		u := w.inNvim("vim.o.fixendofline = false", "mine.txt").connected()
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
		u.press("rd", `C-\`, "C-n", ":wall", "Enter")
		u.until("the save", func() bool { return w.read("mine.txt") == "my word\n" })
		u.is("vim.fn.getbufvar('a.txt', '&modified')", "0")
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
