package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestNvimKeepsARealCarriageReturn(t *testing.T) {
	cases := map[string]struct{ text, answer, want string }{
		"indented":      {"say 'a\rb'\nend\n", "if x\n  say 'a␍b' # why\nfi", "if x\n  say 'a\rb' # why\nfi\nend\n"},
		"in a DOS file": {"a\rb\r\nend\r\n", "(a␍b)", "(a\rb)\r\nend\r\n"},
		"the sign too":  {"a␍b\nc\rd\n", "(a␍b)", "(a␍b)\nc\rd\n"},
	}
	each(t, cases, func(t *testing.T, w *world, c struct{ text, answer, want string }) {
		w.write("a.txt", c.text)
		u := w.inNvim("", "a.txt").connected()
		w.says("```\n" + c.answer + "\n```")
		u.command("1Reasonix edit change it")
		u.sees("ga accept")
		u.command("Reasonix accept")
		u.seesNo("ga accept")
		u.command("write")
		u.is("vim.bo.modified", "false")
		equal(t, w.read("a.txt"), c.want)
	})
}

func TestNvimAcceptsAnEditOnADriveLetter(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("", "/C:/p/a.go").connected() // The buffer is never written.
	equal(t, u.lua("vim.uri_from_bufnr(0)"), "file:///C:/p/a.go")
	u.press("iold", `C-\`, "C-n")
	w.says("```\nnew\n```")
	u.command("Reasonix edit renew")
	u.sees("+new")
	u.command("Reasonix accept")
	u.is("vim.fn.getline(1)", "new")
	equal(t, u.lua("require('reasonix.documents').buffer('file:///c%3A/p/a.go')"), "1")
}

// killServer waits for the server that takes its place.
func (u *nvimUser) killServer() {
	u.w.t.Helper()
	const child = "vim.api.nvim_get_proc_children(vim.fn.getpid())[1]"
	pid, err := strconv.Atoi(u.lua(child))
	must(u.w.t, err)
	process, err := os.FindProcess(pid)
	must(u.w.t, err)
	must(u.w.t, process.Kill())
	u.sees("is restarting")
	u.is(fmt.Sprintf("(%s or %d) ~= %[2]d and require('reasonix').statusline() ~= ''", child, pid), "true")
}

func TestNvimContinuesAStoppedAnswerAfterARestart(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.stalls("the first half", "never")
	u.press("tell me", "C-s")
	u.sees("the first half")
	u.press("C-c")
	u.sees("Stopped.")
	u.killServer()
	w.says("the second half")
	u.press("icontinue", "C-s")
	u.sees("the second half")
	has(t, u.screen(), "the first half")
	has(t, w.sent(), "tell me", "the first half", "continue")
}

func TestNvimMarksStoredToolCalls(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	has(t, u.lua(`table.concat(require('reasonix.transcript').page({ turns = { require('reasonix.turns').stored({ prompt = 'p', outcome = 'done', events = {
  { kind = 'tool', callId = '1', name = 'old' }, { kind = 'toolResult', callId = '1' },
  { kind = 'tool', callId = '2', name = 'good' }, { kind = 'toolResult', callId = '2', isError = false },
  { kind = 'tool', callId = '3', name = 'bad' }, { kind = 'toolResult', callId = '3', isError = true },
} }) } }, {}).lines, ' ')`), "· old", "✓ good", "✗ bad")
}

func TestNvimShowsARefusedToolAfterAResume(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.plans(chatBash("touch refused"))
	w.says("As you wish.")
	u.press("go", "C-s")
	u.sees("gr Deny")
	u.decides("gr")
	u.sees("✗ bash", "As you wish.", "<C-s> send")
	u.restart().command("Reasonix history")
	u.sees("Resume:")
	u.press("1", "Enter")
	u.sees("As you wish.", "✗ bash touch refused")
	lacks(t, u.screen(), "✓")
}

func TestNvimEditsEqualStringSplicing(t *testing.T) {
	w := newWorld(t)
	script := filepath.Join(repo, "test", "testdata", "nvim", "edits.lua")
	has(t, w.exec(newNvimUser(w).nvim, "--clean", "-n", "--headless", "-l", script, nvimPlugin()).ok(t), "reached the end")
}
