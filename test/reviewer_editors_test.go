package test

import (
	"path/filepath"
	"strings"
	"testing"
)

const reviewerFinding = `{"findings": [{"quote": "n / 0", "severity": "error", "message": "Division by zero", "fix": "n / 2"}]}`

// useReviewer adds the example, and queues the model's finding.
func (w *world) useReviewer() {
	tool(w.t, "node")
	w.use(filepath.Join(repo, "examples", "reviewer"))
	w.says(reviewerFinding)
}

func TestHelixShowsTheReviewersFindingOnSaveAndFixesIt(t *testing.T) {
	h := newHelix(t)
	h.useReviewer()
	h.edit("a.js", "// é\nn / 0\n")
	h.menu("reviewer: Review")
	h.dismiss()
	h.types("j")
	h.insert("half = ")
	h.saves("a.js", "// é\nhalf = n / 0\n")
	h.sees("call your model")
	h.pick("Allow")
	h.sees("Division by zero")
	h.pick("Change to: n / 2")
	h.sees("half = n / 2")
	h.until("the diagnostic to go", func(screen string) bool { return !strings.Contains(screen, "Division by zero") })
}

func TestNvimShowsTheReviewersFindingAndFixesIt(t *testing.T) {
	w := newWorld(t)
	w.useReviewer()
	w.write("a.js", "n / 0\n")
	u := w.inNvim("", "a.js").connected()
	picks := func(title string) {
		u.press("gra")
		u.sees(": " + title)
		before, _, _ := strings.Cut(u.screen(), ": "+title)
		u.press(before[strings.LastIndex(before, "\n")+1:], "Enter")
	}
	const shown = "vim.iter(vim.diagnostic.get(0)):map(function(d) return ('%d:%d %s'):format(d.lnum, d.col, d.message) end):join()"
	u.is("#(require('reasonix.status').current.plugins[1].actions or {})", "2")
	u.press("Ié = ")
	u.normal()
	picks("reviewer: Review the changed lines")
	u.is(shown, "0:5 Division by zero")
	u.press("O// half")
	u.normal()
	u.is(shown, "1:5 Division by zero")
	u.press("j")
	picks("Change to: n / 2")
	u.holds("a.js", "// half\né = n / 2")
	u.is(shown, "")

	w.write(".husky/b.js", "n / 0\n") // A fix there is reviewed, outside any turn.
	w.says(reviewerFinding)
	u.command("split .husky/b.js")
	u.is("vim.fn.expand('%:t') .. #vim.lsp.get_clients({ bufnr = 0 })", "b.js1") // What is typed before this is no change.
	u.press("Ib = ")
	u.normal()
	picks("reviewer: Review the changed lines")
	u.is(shown, "0:4 Division by zero")
	picks("Change to: n / 2")
	u.sees("b = n / 2")
	u.holds(".husky/b.js", "b = n / 0")
	u.command("Reasonix accept")
	u.holds(".husky/b.js", "b = n / 2")
}
