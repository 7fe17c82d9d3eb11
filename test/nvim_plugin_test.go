package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestNvimPluginMissingBinary(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("vim.lsp.config('reasonix', { cmd = { 'no-such-ls' } })", "a.txt")
	u.sees("no-such-ls was not found")
	u.press(":edit b.txt", "Enter", "itext")
	u.holds("b.txt", "text")
	u.normal()
	equal(t, u.told("Reasonix:"), 1)
	u.command("checkhealth reasonix")
	u.sees("is not an executable command", "make install")
}

func TestNvimPluginServerThatDoesNotStart(t *testing.T) {
	w := newWorld(t)
	w.args = []string{"--no-such-flag"}
	u := w.inNvim("", "a.txt")
	u.sees("the server did not start")
	u.press("itext")
	u.holds("a.txt", "text")
	equal(t, u.told("Reasonix:")+u.told("quit with"), 1)
}

func TestNvimPluginCrash(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "before\n")
	u := w.inNvim("", "a.txt").connected()
	const child = "vim.api.nvim_get_proc_children(vim.fn.getpid())[1]"
	crash := func() {
		pid, err := strconv.Atoi(u.lua(child))
		must(t, err)
		process, err := os.FindProcess(pid)
		must(t, err)
		must(t, process.Kill())
		u.is(fmt.Sprintf("%s ~= %d", child, pid), "true")
	}
	back := func() {
		u.is(child+" ~= nil and require('reasonix').statusline() ~= ''", "true")
	}
	w.stalls("half", "never")
	u.command("Reasonix ask one")
	u.sees("half")
	crash()
	u.sees("the server crashed (signal 9)", "Failed: the server stopped")
	back()
	crash()
	back()
	equal(t, u.told("Reasonix:")+u.told("quit with"), 1)
	crash()
	u.sees("keeps crashing")

	u.press("ccwhile down", `C-\`, "C-n", ":Reasonix reload", "Enter")
	u.sees("reloaded")
	w.says("Back again.")
	u.press("A and after", `C-\`, "C-n", ":Reasonix ask two", "Enter")
	u.sees("Back again.")
	has(t, w.sent(), "while down and after")
}

func TestNvimPluginWorkspaceFolders(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("spy")
	w.opts.Dir = w.folder("home")
	for _, dir := range []string{"home/.git", "home/one/.git", "home/two/.git"} {
		w.folder(dir)
	}
	u := w.inNvim("vim.lsp.enable('reasonix')", "loose.txt").connected()
	equal(t, p.Running().Init().Session.WorkspaceRoot == w.opts.Dir, false)
	u.command("edit one/a.txt | edit two/b.txt | edit one/c.txt")
	u.is("vim.iter(vim.lsp.get_clients()[1].workspace_folders or {}):map(function(f) return vim.fs.basename(f.name) end):join(' ')", "one two")
	u.is("#vim.lsp.get_clients()", "1")
}

func TestNvimPluginSmallCommands(t *testing.T) {
	w := newWorld(t)
	u := w.inNvim("")
	equal(t, u.lua("package.loaded['reasonix.client']"), "nil")
	u.press(":Reasonix mod", "Tab", "Enter")
	u.sees("2: mock/small")
	u.press("2", "Enter")
	u.sees("the model is now mock/small", "<mock/small>")
	u.press("i.", `C-\`, "C-n") // :checkhealth would take over an empty window.
	for command, want := range map[string]string{
		"Reasonix status": "- Model: mock/small", "Reasonix log": "The server's log",
		"checkhealth reasonix": "is running, with the model", "help :Reasonix": "[range]Reasonix",
	} {
		u.command(command)
		u.sees(want)
		u.command("quit")
		u.seesNo(want)
	}
	u.command("Reasonix nonsense")
	u.sees(`no subcommand "nonsense"`)
}

func TestNvimPluginInstallsWithPack(t *testing.T) {
	w := newWorld(t)
	u := newNvimUser(w)
	if w.exec(u.nvim, "--clean", "--headless", "-c", "lua io.write(type(vim.pack))", "-c", "quit").ok(t) == "nil" {
		t.Skip("this Neovim has no vim.pack")
	}
	clone := w.folder("clone")
	must(t, os.CopyFS(filepath.Join(clone, "editors", "neovim"), os.DirFS(nvimPlugin())))
	for _, args := range []string{"init", "add .", "-c user.name=test -c user.email=test@example.com commit -m plugin"} {
		w.exec(tool(t, "git"), append([]string{"-C", clone}, strings.Fields(args)...)...).ok(t)
	}
	_, lines, _ := strings.Cut(w.read(filepath.Join(repo, "docs", "neovim.md")), "```lua\nvim.pack")
	lines, _, _ = strings.Cut("vim.pack"+lines, "```")
	w.write(filepath.Join(w.dir, "home", ".config", "nvim", "init.lua"), strings.ReplaceAll(lines, "/path/to/reasonix-ls", clone))
	w.exec(u.nvim, "--headless", "--cmd", "lua vim.fn.confirm = function() return 1 end", "-c", "quit").ok(t)
	u.launch(u.nvim, "a.txt").connected()
	u.command("help reasonix")
	u.sees("reasonix.txt")
}

func TestNvimPluginTry(t *testing.T) {
	w := newWorld(t)
	must(t, os.Remove(filepath.Join(w.home, "config.toml")))
	checkout := w.folder("check out")
	for link, target := range map[string]string{
		"bin": filepath.Dir(server), "examples": filepath.Join(built, "examples"),
		"editors": filepath.Join(repo, "editors"), "scripts/try": filepath.Join(repo, "scripts", "try"),
	} {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(checkout, link)), 0o700))
		must(t, os.Symlink(target, filepath.Join(checkout, link)))
	}
	w.write(filepath.Join(w.dir, "home", ".config", "nvim", "init.lua"), "vim.g.mine = 'kept'; vim.o.statusline = '%P'")
	u := newNvimUser(w).launch(filepath.Join(checkout, "scripts", "try"))
	u.sees("With forecast.js", "API_KEY")
	u.press("hello", "C-s")
	u.sees("— plugin/dry-run")
	chat := u.lua("table.concat(vim.fn.getbufline('reasonix://chat', 1, '$'))")
	has(t, chat, "dry-run is not a model", "const API_KEY")
	lacks(t, chat, fakeSecret)
	equal(t, u.lua("vim.g.mine"), "kept")
	left, err := os.ReadDir(w.home)
	must(t, err)
	equal(t, len(left), 0)
}
