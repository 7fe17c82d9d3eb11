package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestNvimChatShowsItsWork(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(w.configText("") + "context_window = 100000\n[permissions]\nbash = 'allow'\n")
	u := w.inNvim("", "a.txt").connected().inChat()
	todos := []obj{{"content": "Look", "status": "completed"}, {"content": "Build", "status": "in_progress"}, {"content": "Ship", "status": "pending"}}
	w.plans(chatCall("todo_write", obj{"todos": todos}), chatBash("seq 101 120; until [ -e go ]; do sleep 0.1; done"))
	w.says("Steered.")
	w.model.Script(mockmodel.Reply{Text: []string{"Second answer."}, Usage: mockmodel.Usage{PromptTokens: 24000, CompletionTokens: 1000, TotalTokens: 25000}})
	u.press("go", "C-s")
	u.sees("✓ Look", "● Build", "○ Ship", "│119\n", "<C-t> steer")
	lacks(t, u.screen(), "│105\n")
	u.press("iuse tabs", "C-t", "ithen this", "C-s")
	u.sees("before its next step", "Queued.")
	w.write("go", "")
	u.sees("Second answer.", "Context 25% full")
	has(t, w.model.Requests()[2].Text(), "use tabs")
	lacks(t, w.model.Requests()[2].Text(), "then this")
	chat := u.lua("table.concat(vim.fn.getbufline('reasonix://chat', 1, '$'), ' ')")
	has(t, chat, "use tabs  ## Reasonix  Steered.")
	lacks(t, chat, "Queued.", "before its next step")
}

func TestNvimStopGivesBackASteeringPrompt(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("").inChat()
	w.stalls("half", "never")
	u.press("first", "C-s")
	u.sees("half")
	u.press("isecond", "C-t")
	u.sees("before its next step")
	u.press("C-c")
	u.holds("reasonix://prompt", "second")
	u.seesNo("before its next step")
}

func TestNvimRetriesAndResendsAnEditedPrompt(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "attached text\n")
	u := w.inNvim("", "a.txt").connected()
	w.model.Script(mockmodel.Reply{Status: 400, Body: `{"error":{"message":"nope"}}`})
	u.press(":Reasonix ask", "Enter", "first", "C-s")
	u.sees("Failed:", "g. Retry", "With a.txt")
	w.says("Answer A.")
	u.decides("g.")
	u.sees("Answer A.")
	lacks(t, u.screen(), "Failed:", "With a.txt")
	has(t, w.lastPrompt(), "first", "attached text")
	u.holds("reasonix://prompt", "")

	w.says("Answer B.")
	u.press("isecond", "C-s")
	u.sees("Answer B.")
	w.says("Answer C.")
	u.press("ia draft", `C-\`, "C-n", "C-w", "k", "gg", "gE")
	u.sees("Replaces 2 turns", "INSERT")
	u.press(" again", "C-s")
	u.sees("Answer C.", "first again")
	lacks(t, u.screen()+w.sent(), "Answer A.", "Answer B.")
	has(t, w.lastPrompt(), "first again", "attached text")
	u.holds("reasonix://prompt", "a draft")
}

func TestNvimAttachesTerminalOutputAndFolders(t *testing.T) {
	w := newWorld(t)
	long := strings.Repeat("wide", 40)
	w.write("out", "skipped\n"+long+"\nlast\n")
	w.write("my docs/guide.md", "text\n")
	u := w.inNvim("", "a.txt").connected()
	u.command("terminal cat out")
	u.sees("last")
	u.press(":2,4Reasonix attach", "Enter", ":Reasonix attach my", "Tab", "Enter")
	u.inChat().sees("With terminal output, my docs/")
	w.says("I see.")
	u.press("why", "C-s")
	u.sees("I see.", "You · terminal output, my docs")
	has(t, w.lastPrompt(), long+"\nlast", "guide.md")
	lacks(t, w.lastPrompt(), "skipped")

	u.press("C-w", "h", ":Reasonix ask and all of it", "Enter")
	w.model.Wait(t, 2)
	has(t, w.lastPrompt(), "skipped")
}

func TestNvimOffersWhatMendsAFailure(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "old\n")
	u := w.inNvim("", "a.txt").connected()
	refusal := mockmodel.Reply{Status: 401, Body: `{"error":{"message":"nope"}}`}
	w.model.Script(refusal, refusal)
	u.command("Reasonix edit renew")
	u.sees("nope")
	equal(t, u.told("(see :Reasonix connect)"), 1)
	lacks(t, u.screen(), "Press ENTER")
	u.inChat().press("go", "C-s")
	u.sees("Failed:", "g2 Enter a key for mock")
	u.decides("g2")
	u.sees("The API key for mock")
	u.press("Escape")
	u.is("vim.fn.mode()", "n")
}
