package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestTypingInABufferThatIsBehindIsKept(t *testing.T) {
	type steps struct {
		command string
		call    mockmodel.ToolCall
		told    string
	}
	each(t, map[string]steps{
		"delete":    {"echo new > a", chatDelete("a"), "unsaved"},
		"move":      {"echo new > a", chatMove("a", "z"), "unsaved"},
		"move onto": {"rm a", chatMove("b", "a"), "already exists"},
	}, func(t *testing.T, w *world, c steps) {
		w.config(writesAllowed)
		w.write("b", "other\n")
		a := w.start().open("a", "old\n")
		w.carriesOut(chatBash(c.command))
		a.Append("mine\n")
		before := treeOf(t, w.path("."))
		has(t, w.carriesOut(c.call), c.told)
		equal(t, treeOf(t, w.path(".")), before)
	})
}

// The editor would carry the old text to the new name, and save it there.
func TestABufferThatIsBehindIsNotMoved(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.start().open("a", "old\n")
	has(t, w.carriesOut(chatBash("echo new > a"), chatMove("a", "z")), "reload")
	equal(t, w.read("a"), "new\n")
}

func TestACommandThatChangesOnlyLineEndingsIsNotReverted(t *testing.T) {
	type texts struct{ before, after, want string }
	cases := map[string]texts{
		"to LF":           {"old\r\nrest\r\n", `old\nrest\n`, "new\nrest\n"},
		"to CRLF":         {"old\nrest\n", `old\r\nrest\r\n`, "new\r\nrest\r\n"},
		"a final newline": {"old\nrest", `old\nrest\n`, "new\nrest\n"},
	}
	for editor, work := range map[string]func(*world){
		"files": func(w *world) {
			w.startWithFiles().OpenFile(w.path("a.txt"))
			w.ask("go")
		},
		"Neovim": func(w *world) {
			u := w.inNvim("", "a.txt").connected().inChat()
			u.press("go", "C-s")
			u.sees("All done.")
		},
	} {
		t.Run(editor, func(t *testing.T) {
			each(t, cases, func(t *testing.T, w *world, c texts) {
				w.config(writesAllowed)
				w.writesFiles("a.txt", c.before)
				w.plans(chatBash("printf '"+c.after+"' > a.txt"), chatEdit("a.txt", "old", "new"))
				w.says("All done.")
				work(w)
				equal(t, w.read("a.txt"), c.want)
			})
		})
	}
}

func TestTheTerminalUndoesTheLineEndingsThatAHookChanged(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a.txt", "old\r\nrest\r\n")
	w.hooked(nil, obj{"PostToolUse": claudeHook("Edit", `printf 'new\nrest\n' > a.txt`)})
	w.plans(chatEdit("a.txt", "old", "new"))
	w.cli("ask", "--write", "go on").ok(t)
	equal(t, w.read("a.txt"), "new\nrest\n")
	w.cli("undo").ok(t)
	equal(t, w.read("a.txt"), "old\r\nrest\r\n")
}
