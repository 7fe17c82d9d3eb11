package test

import (
	"strings"
	"testing"
)

const (
	nvimWhere    = "vim.fn.bufname() .. ':' .. vim.fn.line('.')"
	nvimQuickfix = "vim.iter(vim.fn.getqflist()):map(function(e) return e.module .. ' ' .. e.text end):join(', ')"
)

// reviewsThreeFiles leaves the user in a.txt, with two hunks there, one in b.txt, and a new file waiting.
func reviewsThreeFiles(t *testing.T, init string) (*world, *nvimUser) {
	t.Helper()
	w := newWorld(t)
	w.writesFiles("a.txt", "one\n2\n3\n4\nfive\n", "b.txt", "top\nold\n")
	w.inOneMessage(chatEdit("a.txt", "one", "ONE"), chatEdit("a.txt", "five", "FIVE\nSIX"), chatEdit("b.txt", "old", "new"), chatWrite("c.txt", "made\n"))
	u := w.inNvim(init, "a.txt").connected()
	u.command("Reasonix! ask go")
	u.sees("Change 3 files?", "a.txt +3 -2", "+SIX")
	return w, u
}

func TestNvimDecidesOnHunksAndFiles(t *testing.T) {
	w, u := reviewsThreeFiles(t, "")
	w.says("All done.")
	equal(t, u.lua(nvimWhere), "a.txt:1")
	u.is(nvimQuickfix, "a.txt +3 -2, b.txt +1 -1, c.txt (created) +1")
	u.press("]c")
	u.is(nvimWhere, "a.txt:5")
	u.decides("do")
	u.holds("a.txt", "one\n2\n3\n4\nFIVE\nSIX")
	u.is(nvimQuickfix, "a.txt +1 -1, b.txt +1 -1, c.txt (created) +1")
	u.press("gg")
	u.decides("dx")
	u.sees("Change 2 files?")
	u.press("]c")
	u.is(nvimWhere, "b.txt:2")
	u.press("]c")
	u.is("vim.fn.getline('.')", "Create c.txt +1")
	u.decides("gr")
	u.sees("Change b.txt?")
	u.decides("ga")
	u.sees("All done.", "Changed 2 files:")
	equal(t, []string{w.read("a.txt"), w.read("b.txt")}, []string{"one\n2\n3\n4\nFIVE\nSIX\n", "top\nnew\n"})
	equal(t, w.onDisk("c.txt"), false)
	equal(t, u.lua(nvimQuickfix), "")

	u.command("Reasonix diff")
	u.sees("Changed files", "+SIX")
	u.press("]c", "]c", "Enter")
	u.is(nvimWhere, "b.txt:2")
	u.command("Reasonix changes")
	u.is(nvimQuickfix, "a.txt +2 -1, b.txt +1 -1")
	u.press("Enter")
	u.is(nvimWhere, "a.txt:5")
}

func TestNvimDecidesOnAHunkInTheDiff(t *testing.T) {
	w, u := reviewsThreeFiles(t, "")
	w.says("All done.")
	u.command("Reasonix diff")
	u.press("]c", "]c")
	u.is("vim.fn.getline('.')", "-five")
	u.decides("dx")
	u.sees("a.txt +1 -1")
	u.decides("gA")
	u.sees("All done.")
	equal(t, []string{w.read("a.txt"), w.read("b.txt"), w.read("c.txt")}, []string{"ONE\n2\n3\n4\nfive\n", "top\nnew\n", "made\n"})
}

func TestNvimLeavesTheUsersQuickfixListUntilAsked(t *testing.T) {
	w, u := reviewsThreeFiles(t, "vim.fn.setqflist({ { module = 'make', text = 'mine' } })")
	w.says("All done.")
	equal(t, u.lua(nvimQuickfix), "make mine")
	u.command("Reasonix changes")
	u.sees("c.txt|")
	u.press("j", "Enter")
	u.is(nvimWhere, "b.txt:2")
	u.command("cnext")
	u.is("vim.fn.getline('.')", "Create c.txt +1")
	u.command("Reasonix accept all")
	u.sees("All done.")
	u.is("vim.fn.winnr('$') .. vim.fn.bufname()", "3b.txt")
	u.command("colder")
	u.is(nvimQuickfix, "make mine")
}

func TestNvimRejectsWithAReason(t *testing.T) {
	w, u := reviewsThreeFiles(t, "")
	w.says("As you wish.")
	u.decides("gR")
	u.sees("What should the model do instead?")
	u.press("keep it lower case", "Enter")
	u.sees("As you wish.")
	has(t, w.sent(), "keep it lower case")
	equal(t, w.read("b.txt"), "top\nold\n")
}

func TestNvimCorrectsAChangeBeforeAcceptingIt(t *testing.T) {
	w, u := reviewsThreeFiles(t, "")
	w.says("All done.")
	u.press("G", "gC")
	u.sees("Correct a.txt")
	u.press("ggdG", ":edit!", "Enter", "5G", "ccmy five", `C-\`, "C-n")
	u.sees("my five")
	u.command("quit")
	u.command("Reasonix accept all")
	u.sees("you are correcting", "my five")
	u.command("wq")
	u.holds("a.txt", "ONE\n2\n3\n4\nmy five\nSIX")
	u.sees("Change 2 files?")

	u.press("]c", "gC")
	u.sees("Correct b.txt")
	u.press("ccunsent", `C-\`, "C-n", ":Reasonix reject all", "Enter")
	u.sees("All done.", "your text is still in buffer")
	u.holds("%", "top\nunsent")
	has(t, w.sent(), "my five")
	equal(t, []string{w.read("a.txt"), w.read("b.txt")}, []string{"ONE\n2\n3\n4\nmy five\nSIX\n", "top\nold\n"})
}

func TestNvimForgetsRulesAndStopsJobs(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("", "a.txt").connected().inChat()
	w.plans(chatCall("bash", obj{"command": "sleep 600", "run_in_background": true}))
	w.says("All done.")
	u.press("go", "C-s")
	u.sees("g1 Always allow")
	u.decides("g1")
	u.sees("All done.", "1 job>")
	for _, name := range []string{"jobs", "permissions"} {
		u.command("Reasonix " + name)
		u.sees("Type number")
		_, list, _ := strings.Cut(u.screen(), "\n2: ")
		has(t, list, "sleep 600")
		u.press("2", "Enter")
		u.seesNo("Type number")
		u.seesNo("1 job>")
	}
	w.plans(chatBash("sleep 600"))
	u.press("iagain", "C-s")
	u.sees("ga Allow")
}

func TestNvimShowsAProposalsWarnings(t *testing.T) {
	w := newWorld(t)
	w.writesFiles("a.json", "{\"n\": 1}\n")
	w.plans(chatEdit("a.json", "1}", "2"))
	u := w.inNvim("", "a.json").connected()
	u.command("Reasonix! ask go")
	u.sees("Change a.json?")
	u.until("a warning in the chat and in the diff", func() bool { return strings.Count(u.screen(), "Warning: ") == 2 })
}

// The next server gives its first proposal the same id.
func TestNvimKeepsACorrectionApartFromTheNextServersChange(t *testing.T) {
	w := newWorld(t)
	w.plans(chatWrite("a.txt", "first\n"), chatWrite("b.txt", "second\n"))
	w.says("All done.")
	u := w.inNvim("", "front.txt").connected()
	u.command("Reasonix! ask go")
	u.sees("Create a.txt?")
	u.command("Reasonix correct")
	u.sees("Correct a.txt")
	u.press("Amine", `C-\`, "C-n")
	u.sees("firstmine")
	u.lua("vim.uv.kill(vim.api.nvim_get_proc_children(vim.fn.getpid())[1], 'sigkill')")
	u.sees("Failed: the server stopped")
	u.is("require('reasonix').statusline() ~= ''", "true")
	u.command("Reasonix! ask again")
	u.sees("Create b.txt?")
	u.command("write")
	u.until("the refusal", func() bool { return u.told("that change no longer waits") == 1 })
	u.command("Reasonix accept")
	u.sees("All done.")
	equal(t, w.read("b.txt"), "second\n")
	u.holds("%", "firstmine")
}
