package test

import (
	"strings"
	"testing"
)

func TestNvimShowsAChangeInItsBuffer(t *testing.T) {
	const source = "one\n\ttwo\nthree\nfour\nfive\nsix\n"
	long := "\tTWO " + strings.Repeat("wide ", 25) + "its end"
	w := newWorld(t)
	w.write("a.txt", source)
	u := w.inNvim("vim.keymap.set('n', 'gr', '<Cmd>let g:mine = 1<CR>')", "a.txt").connected()
	release := w.stalls("```\n", "one\n"+long+"\nthree\nfour\nsix\n```")
	u.command("Reasonix edit change it")
	w.model.Wait(t, 1)
	u.press("Otyped", `C-\`, "C-n")
	u.sees("typed")
	release()
	u.sees("typed\none\n-       two\n+       TWO wide", "its end\nga accept · :Reasonix reject · ]c next · gC correct · do accept hunk · dx reject hunk\nthree\nfour\n-five\nsix")
	equal(t, u.lua("vim.fn.winnr('$')"), "1")
	u.holds("a.txt", "typed\n"+source)

	u.press("yyp")
	for _, step := range [][2]string{{"]c", "4"}, {"]c", "7"}, {"]c", "4"}, {"[c", "7"}} {
		u.press(step[0])
		u.is("vim.fn.line('.')", step[1])
	}
	u.decides("gr")
	u.is("vim.g.mine", "1")
	u.decides("ga")
	u.holds("a.txt", "typed\ntyped\none\n"+long+"\nthree\nfour\nsix")
	u.seesNo("ga accept")
	u.is("vim.fn.maparg('ga', 'n') .. vim.fn.maparg(']c', 'n')", "")
}

func TestNvimGoesToAChangeThatIsOffScreen(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", numberedLines("far", 80)+"old\n")
	u := w.inNvim("", "a.txt").connected()
	w.says("```\nnew\n```")
	u.command("$Reasonix edit renew")
	u.sees("@@", "+new")
	equal(t, u.lua("vim.fn.line('.')"), "1")
	u.press("]c")
	u.is("vim.fn.bufname() .. vim.fn.line('.')", "a.txt81")
	u.decides("gr")
	u.seesNo("+new")
	u.is("vim.fn.winnr('$') .. vim.fn.getline('$')", "1old")
}

func TestNvimShowsLinesAddedAtTheTop(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "one\ntwo\n")
	u := w.inNvim("", "a.txt").connected()
	w.says("```\nzero\none\ntwo\n```")
	u.command("Reasonix edit count from zero")
	u.sees("+zero")
	u.decides("ga")
	u.holds("a.txt", "zero\none\ntwo")
}

func TestNvimGoesThroughSeveralWaitingChanges(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "one\n")
	w.write("b.txt", "top\ntwo\n")
	u := w.inNvim("", "a.txt").connected()
	w.says("```\nONE\n```")
	u.command("Reasonix edit shout")
	u.sees("+ONE")
	w.says("```\nTWO\n```")
	u.press(":edit b.txt", "Enter", ":2Reasonix edit shout", "Enter")
	u.sees("+TWO", "a.txt (1 more)")
	for _, place := range []string{"b.txt2", "a.txt1", "b.txt2"} {
		u.press("]c")
		u.is("vim.fn.bufname() .. vim.fn.line('.')", place)
	}
	u.decides("ga")
	u.holds("b.txt", "top\nTWO")
	u.seesNo("(1 more)")
	u.holds("a.txt", "one")
	u.decides("ga") // With no change of its own, this buffer's key is about the diff on screen.
	u.holds("a.txt", "ONE")
}
