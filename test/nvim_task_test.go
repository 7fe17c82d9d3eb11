package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNvimCarriesOutATaskWithTwoAnswersAndTakesItBack(t *testing.T) {
	const (
		price   = "package m\n\nfunc Price(n int) int { return 10 * n }\n"
		mine    = "\n// My own work, which is not committed.\n"
		receipt = "package m\n\nfunc Receipt() int { return Price(1) }\n"
	)
	w := newWorld(t)
	gopls := w.withGopls()
	w.writesFiles("price.go", price, "cart.go", "package m\n\nfunc Cart() int { return Price(2) }\n", "receipt.go", receipt,
		"README.md", "Prices.\r\nNo final newline")
	w.write("notes.txt", "notes\n")
	w.commitsAll()
	w.write("price.go", price+mine)
	w.sharesTheGoCache()
	before := treeOf(t, w.path("."))

	signature := chatEdit("price.go", "Price(n int) int { return 10 * n }", "Price(n, off int) int { return 10*n - off }")
	failing, passing := chatBash("go test ./..."), chatBash("go test ./...")
	test := chatWrite("cart_test.go", "package m\n\nimport \"testing\"\n\nfunc TestCart(t *testing.T) {\n\tif Cart() != 15 {\n\t\tt.Fail()\n\t}\n}\n")
	cart, readme := chatEdit("cart.go", "Price(2)", "Price(2, 5)"), chatEdit("README.md", "Prices.", "Prices and discounts.")
	w.inOneMessage(signature, cart, readme, test)
	w.plans(failing, chatEdit("receipt.go", "Price(1)", "Price(1, 0)"), passing)
	w.says("The tests pass.")

	u := w.inNvim(gopls, "notes.txt", "price.go").connected()
	u.press("A, unsaved", `C-\`, "C-n", ":hide next", "Enter")
	u.is("#vim.lsp.get_clients({ name = 'gopls', bufnr = 0 })", "1")
	u.inChat().press("Add discounts", "C-s")
	u.sees("Change 4 files?", "g1 Accept the rest of this turn")
	u.decides("g1")
	u.sees("g1 Always allow")
	has(t, w.toldOf(signature)+w.toldOf(cart)+w.toldOf(readme)+w.toldOf(test), "receipt.go:3", "not enough arguments")
	u.decides("g1")
	u.sees("The tests pass.", "Changed 5 files:", "gz Undo")
	has(t, w.toldOf(failing), "FAIL", "not enough arguments")
	has(t, w.toldOf(passing), "ok  \texample.com/m")
	has(t, w.read("price.go"), "off int", mine)

	u.decides("gz")
	u.sees("Its changes were undone.")
	equal(t, treeOf(t, w.path(".")), before)
	u.holds("price.go", price+mine)
	u.holds("notes.txt", "notes, unsaved")
	equal(t, u.lua("#vim.fn.getbufinfo({ bufmodified = 1, buflisted = 1 })"), "1")
}

// commitsAll makes the workspace a git repository.
func (w *world) commitsAll() {
	w.t.Helper()
	for _, args := range []string{"init -q", "add .", "-c user.name=Test -c user.email=test@example.com commit -q -m Start"} {
		w.exec(tool(w.t, "git"), strings.Fields(args)...).ok(w.t)
	}
}

// sharesTheGoCache spares the workspace's go commands from building the standard library.
func (w *world) sharesTheGoCache() {
	w.t.Helper()
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(w.t, err)
	w.setenv("GOCACHE", strings.TrimSpace(string(cache)))
	w.setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -vet=off -buildvcs=false")
	build := exec.CommandContext(w.t.Context(), "go", "build", "testing", "testing/internal/testdeps")
	build.Dir, build.Env = w.opts.Dir, append(os.Environ(), "CGO_ENABLED=0")
	must(w.t, build.Run())
}

func TestNvimFollowsWhatACommandDoesToOpenFiles(t *testing.T) {
	w := newWorld(t)
	w.config("[permissions]\nbash = 'allow'")
	w.writesFiles("a.txt", "old\nsecond\n", "b.txt", "moves\n")
	w.commitsAll()
	reread, gone := chatRead("a.txt"), chatRead("b.txt")
	w.plans(chatBash("sed -i.bak s/old/sed/ a.txt && git mv b.txt c.txt"), reread, gone, chatRead("c.txt"))
	w.inOneMessage(chatEdit("a.txt", "second", "edited"), chatEdit("c.txt", "moves", "moved"))
	w.says("All done.")
	u := w.inNvim("", "-o", "a.txt", "b.txt").connected().inChat()
	u.press("go", "C-s")
	u.sees("Change 2 files?")
	u.holds("a.txt", "sed\nsecond")
	has(t, w.toldOf(reread), "sed")
	lacks(t, w.toldOf(gone), "moves")
	u.decides("ga")
	u.sees("All done.")
	u.command("wall")
	u.is("vim.fn.mode(1)", "n")
	equal(t, []string{w.read("a.txt"), w.read("c.txt")}, []string{"sed\nedited\n", "moved\n"})
	equal(t, w.onDisk("b.txt"), false)
	equal(t, u.lua("vim.fn.bufname()"), "reasonix://prompt")
}

func TestNvimsReleasedPluginWorksWithThisServer(t *testing.T) {
	w := newWorld(t)
	plugin := filepath.Join(releasedSource(t, "editors/neovim"), "editors", "neovim")
	w.writesFiles("a.txt", "old\n", "b.txt", "closed\n")
	w.inOneMessage(chatEdit("a.txt", "old", "new"), chatEdit("b.txt", "closed", "opened"))
	w.plans(chatBash("cat a.txt b.txt > ran"))
	w.says("All done.")
	u := newNvimUser(w)
	w.write(filepath.Join(w.dir, "home", ".config", "nvim", "init.lua"), "vim.opt.runtimepath:prepend([==["+plugin+"]==])")
	u.launch(u.nvim, "a.txt").connected().inChat()
	equal(t, u.lua("pcall(require, 'reasonix.controls')"), "false")
	u.press("go", "C-s")
	for _, added := range []string{"+new", "+opened"} {
		u.sees(added)
		u.press("ga")
	}
	u.sees("gs Save and run")
	u.command("Reasonix answer")
	u.sees("1: Save and run")
	u.press("1", "Enter")
	u.sees("All done.")
	equal(t, w.read("ran"), "new\nopened\n")

	w.says("```\nNEW\n```")
	u.press("C-w", "t", ":Reasonix edit shout", "Enter")
	u.sees("+NEW")
	u.command("Reasonix accept")
	u.holds("a.txt", "NEW")
}
