package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestNvimPluginAsk(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("") + `price = { input = 1000.0, output = 1000.0, currency = "USD" }` + "\n")
	w.write("notes", "first\nsecond\nthird\n") // It has no file type.
	u := w.inNvim("", "notes").connected()
	u.is("#vim.lsp.get_clients({ bufnr = 0 })", "1")

	w.model.Script(mockmodel.Reply{Reasoning: []string{"private musing"}, Text: []string{"It is a **list**."},
		Usage: mockmodel.Usage{PromptTokens: 100, CompletionTokens: 20, TotalTokens: 120}})
	u.press("jA unsaved", `C-\`, "C-n", "V:Reasonix ask what is 100% | this?", "Enter")
	u.sees("You · notes:2\n", "It is a **list**.", "▸ Reasoning", "— mock/big · 100 in", "120 tokens · 0.1200 USD")
	lacks(t, u.screen(), "private musing")
	has(t, w.sent(), "second unsaved", "what is 100% | this?")
	equal(t, u.lua("vim.fn.bufname()"), "notes")

	u.press("C-w", "l", "/Reasoning", "Enter")
	u.sees("private musing")
	u.press("i", "and @no")
	u.until("the menu of files", func() bool { return u.lua("vim.fn.pumvisible()") == "1" })
	w.says("Another answer.")
	u.press("C-n", "C-s")
	u.sees("Another answer.")
	has(t, w.sent(), "It is a **list**.", "and @notes", "third")

	u.press("gn")
	u.seesNo("Another answer.")
	u.normal()
	u.press("gh")
	u.sees("Resume:")
	u.press("1", "Enter")
	u.sees("Another answer.")
	u.normal()
	u.press("q")
	u.is("vim.fn.winnr('$')", "1")
}

func TestNvimPluginAskWithABangAttachesNothing(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "not for the model\n")
	u := w.inNvim("", "a.txt")
	u.command("Reasonix ask")
	u.sees("With a.txt", "INSERT")
	u.normal()
	u.command("Reasonix! ask hello")
	has(t, w.sent(), "hello")
	lacks(t, w.sent(), "not for the model")
}

func TestNvimPluginStreamLeavesTheUserAlone(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	release := w.stalls(numberedLines("early", 60), numberedLines("late", 60))
	u.command("Reasonix chat")
	u.sees("INSERT")
	u.press("go", "C-s")
	u.sees("early", "<C-c> stop")
	u.is("vim.fn.line('w$', vim.fn.bufwinid('reasonix://chat')) > 60", "true")
	u.press("C-w", "k", "gg", "i", "half a tho")
	u.sees("half a tho", "## You")
	release()
	u.sees("<C-s> send")
	u.press("ught")
	u.holds("reasonix://prompt", "half a thought")
	has(t, u.screen(), "## You")
	lacks(t, u.screen(), "late")

	w.stalls("```go\nunfinished", "never")
	u.press("C-s")
	u.sees("unfinished")
	u.press("C-c")
	u.sees("Stopped.")
	w.hungUp()
}

func TestNvimPluginTools(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "old\n")
	u := w.inNvim("", "a.txt").connected()
	refused := chatBash("touch refused")
	w.plans(refused, chatRead("a.txt"), chatEdit("a.txt", "old", "new"), chatWrite("sub/b.txt", "made\n"), chatBash("cat a.txt sub/b.txt > ran"))
	w.says("All done.")
	u.press("omine", `C-\`, "C-n") // A file with the user's unsaved text is saved only when they say so.
	u.command("Reasonix chat")
	u.sees("INSERT")
	u.press("go", "C-s")
	u.sees("touch refused", "ga Allow", "g1 Always allow", "gr Deny")
	u.decides("gr")
	u.sees("Change a.txt?", "-old", "+new")
	u.decides("ga")
	u.holds("a.txt", "new\nmine")
	u.sees("+made")
	u.decides("ga")
	u.sees("ga Save and run")
	equal(t, w.read("a.txt"), "old\n")
	u.decides("ga")
	u.sees("All done.", "✓ bash cat")
	equal(t, w.read("ran"), "new\nmine\nmade\n")
	equal(t, w.onDisk("refused"), false)
}

func TestNvimPluginApprovalWithTheChatClosed(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	gate := make(chan struct{})
	w.model.Script(mockmodel.Reply{Hold: gate, ToolCalls: []mockmodel.ToolCall{chatBash("touch ran")}})
	u.command("Reasonix ask go")
	u.sees("## You")
	u.command("Reasonix chat")
	u.seesNo("## You")
	close(gate)
	u.sees("a tool call is waiting")
	u.command("Reasonix answer")
	u.sees("touch ran", "1: Allow")
	u.press("1", "Enter")
	u.until("the command to run", func() bool { return w.onDisk("ran") })
}

func TestNvimPluginFailedTurnKeepsThePrompt(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	w.model.Script(mockmodel.Reply{Status: 400, Body: `{"error":{"message":"nope"}}`})
	u.command("Reasonix chat")
	u.sees("INSERT")
	u.press("my long prompt", "C-s")
	u.sees("Failed:", "nope")
	u.holds("reasonix://prompt", "my long prompt")
	equal(t, u.told("nope"), 0)
}

func TestNvimPluginOutsideTextIsOnlyText(t *testing.T) {
	const modeline, escape = "vim: set tabstop=3:", "%{setreg('z','ran')}"
	w := newWorld(t)
	p := w.plugin("loud")
	u := w.inNvim("")
	w.says("hello\n" + modeline)
	u.command("Reasonix ask " + modeline)
	u.sees("hello", "— mock/big")
	must(t, p.Running().Publish("s", "status", obj{"label": escape}))
	must(t, p.Running().Publish("c", "card", obj{"title": escape, "markdown": modeline}))
	u.command("Reasonix chat")
	u.sees("· " + escape + ">")
	for _, name := range []string{"panels", "request", "chat"} {
		u.command("Reasonix " + name)
		u.is("vim.bo.buftype", "nofile")
		u.until("the text", func() bool { return strings.Contains(u.screen(), "tabstop=3") || name == "request" })
		u.normal()
		equal(t, u.lua("(vim.cmd('silent doautoall BufEnter') or true) and vim.bo.modeline"), "false")
		u.press("q")
		u.is("vim.fn.winnr('$')", "1")
	}
	equal(t, u.lua("vim.iter(vim.api.nvim_list_bufs()):any(function(b) return vim.bo[b].tabstop == 3 end)"), "false")
	equal(t, u.lua("vim.fn.getreg('z')"), "")
}

func TestNvimPluginAlwaysAllow(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("", "a.txt").inChat()
	w.plans(chatBash("mktemp ran.XXX"), chatBash("mktemp ran.XXX"))
	w.says("All done.")
	u.press("go", "C-s")
	u.sees("g1 Always allow")
	u.decides("g1")
	u.sees("All done.")
	equal(t, strings.Count(u.screen(), "✓ bash"), 2)
}
