package test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// inChat opens the chat, with the cursor in its prompt.
func (u *nvimUser) inChat() *nvimUser {
	u.w.t.Helper()
	u.command("Reasonix chat")
	u.sees("INSERT")
	return u
}

func TestNvimNothingThatArrivesTakesTheKeyboard(t *testing.T) {
	for mode, keys := range map[string][2]string{"Normal": {"", "A word"}, "Insert": {"A wo", "rd"}} {
		t.Run(mode, func(t *testing.T) {
			w := newWorld(t).fimConfig(`trigger = "off"`)
			p := w.plugin("asker")
			w.write("a.txt", "mine\n"+numberedLines("far", 60)+"old\n")
			u := w.inNvim("", "a.txt").connected()
			release := w.stalls("```\n", "new\n```")
			u.command("$Reasonix edit renew")
			w.model.Wait(t, 1)
			u.press(keys[0])
			u.sees("mine" + strings.TrimPrefix(keys[0], "A"))
			const where = "vim.inspect({ vim.fn.win_getid(), vim.fn.getcurpos(), vim.fn.mode(1) })"
			before := u.lua(where)

			release()
			u.sees("+new")
			process := p.Running()
			go func() {
				_, _ = process.Ask("input", extension.Form{Fields: []extension.FormField{{Key: "key", Kind: "input", Label: "Your key"}}})
			}()
			u.isAskedBy("asker")
			must(t, process.Toast(strings.Repeat("long ", 40)+"indeed"))
			u.sees("indeed")
			lacks(t, u.screen(), "Press ENTER", "Your key")
			equal(t, u.lua(where), before)
			u.press(keys[1])
			u.is("vim.fn.getline(1)", "mine word")
			equal(t, u.told("indeed"), 1)
		})
	}
}

func TestNvimAWithdrawnQuestionKeepsWhatIsBeingTyped(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("asker")
	w.write("a.txt", "mine\n")
	u := w.inNvim("", "a.txt").connected()
	must(t, p.Running().Publish("f", "form", obj{"fields": []obj{{"key": "name", "kind": "input", "label": "Name"}}}))
	u.isAskedBy("asker")
	u.press(":Reasonix answer", "Enter", "a")
	u.sees("Name: a")
	p.Running().Exit(1)
	u.is("require('reasonix.questions').first()", "nil")
	u.press("dd", "Enter")
	u.until("the message", func() bool { return u.told("the question was withdrawn") == 1 })
	u.holds("a.txt", "mine")
}

func TestNvimACodeActionMayAskAtOnce(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "old\n")
	u := w.inNvim("", "a.txt").connected()
	w.says("```\nnew\n```")
	u.press("0v$gra")
	u.sees("5: Edit by instruction")
	u.press("5", "Enter")
	u.is("vim.fn.getcmdtype()", "@")
	u.press("renew it", "Enter")
	u.sees("+new")
	has(t, w.sent(), "renew it")
}

func TestNvimADoublePressAnswersOnce(t *testing.T) {
	w := newWorld(t)
	// The second press comes the moment that the second approval is drawn.
	u := w.inNvim(`vim.api.nvim_create_autocmd('User', { pattern = 'ReasonixStatus', callback = function()
  local question = require('reasonix.questions').first()
  if question and question.approval.detail:find('second') then
    vim.api.nvim_input('ga')
    return true
  end
end })`).inChat()
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatBash("touch first"), chatBash("cat <<E > second\né\u200b \nE")}})
	w.says("All done.")
	u.press("go", "C-s")
	u.sees("touch first", "ga Allow")
	u.decides("ga")
	u.sees("é<U+200B><U+0020>")
	u.decides("gr")
	u.sees("All done.")
	equal(t, []bool{w.onDisk("first"), w.onDisk("second")}, []bool{true, false})
}

func TestNvimASecondPressDoesNotLandInTheFile(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "old\nend\n")
	u := w.inNvim(`vim.api.nvim_create_autocmd('WinClosed', { once = true, callback = function() vim.api.nvim_input('grj') end })`, "a.txt").connected()
	w.says("```\nnew\n```")
	u.command("1Reasonix edit renew")
	u.sees("+new")
	u.command("Reasonix diff")
	u.sees("@@")
	u.decides("gr")
	u.is("vim.fn.bufname() .. vim.fn.line('.')", "a.txt2")
	u.holds("a.txt", "old\nend")
	u.is("vim.fn.maparg('gr', 'n')", "")
}

func TestNvimAFailureGivesBackWhatWasTyped(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "one\ntwo\n")
	u := w.inNvim("", "a.txt").connected()
	refusal := mockmodel.Reply{Status: 401, Body: `{"error":{"message":"nope"}}`}
	w.model.Script(refusal)
	u.command("2Reasonix edit a long instruction")
	u.sees("nope")
	u.command("2Reasonix edit")
	u.sees("What should change? a long instruction")
	u.press("C-c")
	u.is("vim.fn.mode()", "n")

	w.model.Script(refusal)
	u.command("2Reasonix ask")
	u.sees("With a.txt:2-2", "INSERT")
	u.press("first", "C-s")
	u.sees("Failed:", "With a.txt:2-2")
	u.holds("reasonix://prompt", "first")

	gate := make(chan struct{})
	refusal.Hold = gate
	w.model.Script(refusal)
	u.press("Enter", "isecond")
	u.holds("reasonix://prompt", "second")
	close(gate)
	u.sees("<Up> brings the prompt back")
	has(t, w.lastPrompt(), "first", "two")
	u.holds("reasonix://prompt", "second")
	u.press("Up")
	u.holds("reasonix://prompt", "first")
	u.press("Down")
	u.holds("reasonix://prompt", "second")
}

func TestNvimStopGivesBackAQueuedPrompt(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.stalls("half", "never")
	u.press("first", "C-s", "isecond", "C-s") // before the conversation has an id
	u.sees("half")
	u.is("#require('reasonix.chat').turns()", "2")
	u.press("C-c")
	u.holds("reasonix://prompt", "second")
	w.modelCalls(1)
}

func TestNvimKeepsAPromptWithNoServerAndAcrossARestart(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("vim.lsp.config('reasonix', { cmd = { 'no-such-ls' } })").inChat()
	u.press("one", "Enter", "two", "C-s")
	u.until("the second try", func() bool { return u.told("was not found") == 2 })
	u.holds("reasonix://prompt", "one\ntwo")
	u.restart().inChat().holds("reasonix://prompt", "one\ntwo")
	left, err := filepath.Glob(filepath.Join(w.dir, "home", ".local", "state", "nvim", "reasonix", "*"))
	must(t, err)
	equal(t, len(left), 0)
}

func TestNvimRecallsPrompts(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.says("Answer A.")
	w.says("Answer B.")
	u.press("first", "C-s", "itwo", "Enter", "lines", "C-s")
	u.sees("Answer A.", "Answer B.")
	for _, step := range [][2]string{{"Up", "two\nlines"}, {"Up", "first"}, {"Up", "first"}, {"Down", "two\nlines"}} {
		if u.lua("vim.fn.mode()") == "n" {
			u.press("idraft")
		}
		u.press(step[0])
		u.holds("reasonix://prompt", step[1])
	}
	u.press("Up", "!", "C-s") // Inside a prompt, Up is a movement.
	w.model.Wait(t, 3)
	has(t, w.lastPrompt(), "two!\nlines")
	u.holds("reasonix://prompt", "draft")
}

func TestNvimANewChatStaysApart(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.stalls("half", "never")
	u.press("the last topic", "C-s")
	u.sees("half")
	w.says("Fresh answer.")
	u.press("gnnewer", "C-s")
	u.sees("Fresh answer.")
	lacks(t, w.sent()+u.screen(), "the last topic")
}

func TestNvimAKeyShowsAnApprovalThatIsOffScreen(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	gate := make(chan struct{})
	w.model.Script(mockmodel.Reply{Text: []string{numberedLines("talk", 60)}, HoldAfter: gate, ToolCalls: []mockmodel.ToolCall{chatBash("touch ran")}})
	u.press("go", "C-s")
	u.sees("talk")
	u.press("C-w", "k", "gg")
	u.sees("## You")
	close(gate)
	u.sees("ga yes")
	u.decides("ga")
	u.sees("touch ran", "ga Allow")
	equal(t, w.onDisk("ran"), false)
	u.decides("ga")
	u.until("the command to run", func() bool { return w.onDisk("ran") })
}

func TestNvimWaitsForTheCommandLineWindow(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	gate := make(chan struct{})
	w.model.Script(mockmodel.Reply{Hold: gate, ToolCalls: []mockmodel.ToolCall{chatWrite("b.txt", "made\n")}})
	u.press(":Reasonix ask go", "Enter", "q:")
	u.sees("[Command Line]")
	close(gate)
	u.sees("review>")
	u.command("quit")
	u.sees("+made", "Create b.txt?")
}

func TestNvimKeepsTheAnswersToARefusedForm(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("asker").Handle(extension.MethodUISubmit, func(*puppet.Call) any { return obj{"accepted": false} })
	u := w.inNvim("", "a.txt").connected()
	form := obj{"fields": []obj{{"key": "name", "kind": "input", "label": "Name"}}}
	must(t, p.Running().Publish("f", "form", form))
	u.isAskedBy("asker")
	u.press(":Reasonix answer", "Enter", "a long answer", "Enter")
	u.sees("did not accept the form")
	must(t, p.Running().Publish("f", "form", form))
	u.isAskedBy("asker")
	u.command("Reasonix answer")
	u.sees("Name: a long answer")
	u.press("C-c")
}

func TestNvimKeepsAHalfFilledFormInMemoryOnly(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("asker")
	u := w.inNvim("", "a.txt").connected()
	form := extension.Form{Fields: []extension.FormField{{Key: "token", Kind: "input", Label: "Token"}, {Key: "name", Kind: "input", Label: "Name"}}}
	opens := func(prompt string) {
		askInBackground(p, "input", form)
		u.isAskedBy("asker")
		u.command("Reasonix answer")
		u.is("vim.fn.getcmdprompt() .. vim.fn.getcmdline()", prompt)
	}
	leavesAfterTheFirstField := func() {
		u.press("Enter")
		u.sees("Name:")
		u.press("C-c")
		u.is("vim.fn.mode()", "n")
	}
	opens("asker: Token: ")
	u.press(typedKey)
	leavesAfterTheFirstField()
	u.command("Reasonix stop")
	u.until("the message", func() bool { return u.told("your answers are kept") == 1 })
	opens("asker: Token: " + typedKey)
	leavesAfterTheFirstField()

	u.restart().inChat()
	u.until("the message", func() bool { return u.told("your answers to asker's form were dropped") == 1 })
	equal(t, w.exec("sh", "-c", `grep -rlF -D skip "$0" "$1"; find "$1" -name 'lost-*'`, typedKey, w.dir).stdout, "")
}

func TestNvimShowsTheWaitForARetry(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.model.Script(mockmodel.Reply{Status: 429, Header: http.Header{"Retry-After": {"15"}}, Body: `{"error":{"message":"slow down"}}`})
	u.press("my prompt", "C-s")
	u.until("the wait", func() bool {
		return strings.Contains(u.lua("table.concat(vim.fn.getbufline('reasonix://chat', 1, '$'))"), "again in")
	})
	u.press("C-c")
	u.holds("reasonix://prompt", "my prompt")
}

func TestNvimKeepsUnansweredPromptsWhenItQuits(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.says("Answered.")
	u.press("early", "C-s")
	u.sees("Answered.", "Retry")
	w.stalls("half", "never")
	u.press("irunning", "C-s", "iqueued", "C-s")
	u.sees("half")
	u.is("#require('reasonix.chat').turns()", "3")
	u.restart().inChat().holds("reasonix://prompt", "running\n\nqueued")
}
