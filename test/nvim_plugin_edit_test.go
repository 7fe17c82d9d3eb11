package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func TestNvimPluginEdit(t *testing.T) {
	for name, eol := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		t.Run(name, func(t *testing.T) {
			const source = "one 😀\ntwo\nthree\nfour\nfive\n"
			w := newWorld(t)
			w.write("a.txt", strings.ReplaceAll(source, "\n", eol))
			u := w.inNvim("", "a.txt").connected()

			w.says("```\nwrong\n```")
			u.command("2Reasonix edit spoil it")
			u.sees("-two", "+wrong", "ga accept")
			u.decides("gr")
			u.seesNo("+wrong")
			u.holds("a.txt", source)

			release := w.stalls("```\n", "TWO\nthree\nFOUR\n```")
			u.press("2GVjj", "F5")
			u.sees("What should change?")
			u.press("shout", "Enter")
			u.sees("is editing…")
			u.press("ggOtyp")
			u.sees("typ")
			release()
			u.sees("+FOUR")
			u.press("ed", `C-\`, "C-n", ":Reasonix accept", "Enter")
			u.holds("a.txt", "typed\none 😀\nTWO\nthree\nFOUR\nfive\n")
			u.seesNo("ga accept")
			lacks(t, u.screen(), "is editing…")
			u.press("u")
			u.holds("a.txt", "typed\n"+source)
			equal(t, w.read("a.txt"), strings.ReplaceAll(source, "\n", eol))
		})
	}
}

func TestNvimPluginRefusesAStaleEdit(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "one\ntwo\n")
	// A key arrives just as the edit does.
	u := w.inNvim(`vim.api.nvim_create_autocmd('LspAttach', { once = true, callback = function(event)
  local handlers = vim.lsp.get_client_by_id(event.data.client_id).handlers
  local apply = handlers['workspace/applyEdit']
  handlers['workspace/applyEdit'] = function(...)
    vim.api.nvim_buf_set_lines(event.buf, 1, 2, false, { 'mine' })
    return apply(...)
  end
end })`, "a.txt").connected()
	w.says("```\nTWO\n```")
	u.command("2Reasonix edit shout")
	u.sees("+TWO")
	u.decides("ga")
	u.sees("Reasonix: ")
	u.press("Enter")
	u.holds("a.txt", "one\nmine\n")
}

func TestNvimPluginUnnamedAndRenamedBuffers(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	u.press("ialpha", `C-\`, "C-n", ":new", "Enter", "ibeta", `C-\`, "C-n")
	u.connected()
	w.says("```\nBETA\n```")
	u.command("Reasonix edit shout")
	u.sees("+BETA")
	lacks(t, w.sent(), "alpha")
	u.decides("ga")
	u.holds(2, "BETA")
	u.holds(1, "alpha")
	u.seesNo("ga accept")
	u.is("vim.fn.bufnr()", "2")

	for i, step := range []struct{ command, name string }{{"write one.txt", "one.txt"}, {"file two.txt", "two.txt"}, {"saveas three.txt", "three.txt"}} {
		u.command(step.command)
		u.press("ggdGiin "+step.name, `C-\`, "C-n", ":Reasonix ask what", "Enter")
		w.model.Wait(t, i+2)
		has(t, w.lastPrompt(), "in "+step.name)
		equal(t, strings.Count(w.lastPrompt(), step.name) > 1, true)
	}
	u.is("#vim.lsp.get_clients()", "1")
}

func TestNvimPluginGhostText(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.write("a.txt", "é = \n")
	u := w.inNvim("", "a.txt").connected()
	w.says("first(second)\nthird\nfourth")
	u.press("A", "F1")
	u.sees("é = first(second)")
	u.holds("a.txt", "é = ")
	u.press("F2")
	u.holds("a.txt", "é = first")
	u.press("(s", "F3")
	u.holds("a.txt", "é = first(second)")
	u.press("Tab")
	u.holds("a.txt", "é = first(second)\nthird\nfourth")
	w.modelCalls(1)
}

func TestNvimPluginAutomaticGhostText(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.write("a.txt", "x =\n")
	u := w.inNvim("", "a.txt").connected()
	u.press("A ")
	u.sees("question>")
	u.normal()
	u.sees("an offer is waiting")
	w.modelCalls(0)
	u.command("Reasonix answer")
	u.sees("Turn on automatic completion?")
	u.press("1", "Enter")
	u.is("require('reasonix.status').current.completion.trigger", "auto")
	w.says("answer")
	u.press("A1 + ")
	u.sees("x = 1 + answer")
	u.normal()
	u.seesNo("+ answer")
	u.holds("a.txt", "x = 1 + ")
	u.command("Reasonix completion off")
	u.sees("completion is off")
}

func TestNvimPluginKeepsTheServersCopyExact(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("spy").Watch(extension.PointResourceLoad)
	w.write("a.txt", numberedLines("é😀", 300))
	u := w.inNvim("", "a.txt").connected()
	for i, keys := range []string{"ggddjJyyGp", ":%s/compute/a\\rb/\r", "uu", "Gdd:2,5m$\r", "ggdGu", ":edit!\r", "ggdGione\rtwo"} {
		u.press(keys, `C-\`, "C-n", ":Reasonix ask look", "Enter")
		sent := p.WaitN(i+1, extension.PointResourceLoad, "a.txt")[i].Get("text")
		u.holds("a.txt", sent)
		w.model.Wait(t, i+1)
	}
}

func TestNvimPluginCodeActionInAnUnnamedBuffer(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	u.press("isome draft", `C-\`, "C-n")
	u.connected()
	w.says("It is a draft.")
	u.press("0v$gra")
	u.sees("2: Explain")
	u.press("2", "Enter")
	u.sees("It is a draft.")
	has(t, w.sent(), "some draft")
}

func TestNvimPluginWithNeovimsOwnGhostText(t *testing.T) {
	w := newWorld(t).fimAuto()
	w.write("a.txt", "x = \n")
	u := w.inNvim("if vim.lsp.inline_completion then vim.lsp.inline_completion.enable() end", "a.txt").connected()
	if u.lua("vim.lsp.inline_completion") == "nil" {
		t.Skip("this Neovim has no inline completion")
	}
	w.says("first second")
	u.press("A")
	u.sees("x = first second")
	u.is("require('reasonix').has_suggestion()", "true")
	u.press("F2")
	u.holds("a.txt", "x = first")
}
