package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

func TestNvimFromAnEmptyHomeToAnAnswerAndAPlugin(t *testing.T) {
	const key = "sk-typed-in-neovim-0123456789"
	w := newWorld(t)
	must(t, os.RemoveAll(w.home))
	w.write("my kit/commands/greet.md", "Say hello to everyone.\n")
	w.write("my kit/reasonix-plugin.json", `{"apiVersion": "reasonix.io/plugin/v2", "name": "kit", "contributes": {"commands": "commands"}}`)
	listed := make(chan struct{})
	w.model.List(mockmodel.Reply{Hold: listed, Status: 200, Body: `{"data": [{"id": "big"}]}`})
	u := w.inNvim("", "a.txt").inChat()
	u.sees("g1 Connect a model", "<no model>")
	u.normal()
	u.decides("g1")
	u.sees("11: Another server, with OpenAI's API")
	u.press("11", "Enter")
	u.sees("The server's address")
	u.press(w.model.URL, "Enter")
	u.sees("The API key for")
	u.press(key)
	u.sees("*****")
	lacks(t, u.screen(), key[3:10])
	u.press("Enter")
	u.sees("Listing the models…")
	u.press("l") // A step that comes after another key waits its turn.
	u.is("require('reasonix.focus').awaits_step()", "false")
	close(listed)
	u.sees("the next step is waiting")
	u.command("Reasonix answer")
	u.sees("1: big")
	w.says("OK")
	u.press("1", "Enter")
	u.sees("<custom/big>")
	u.seesNo("g1 Connect a model")
	w.says("A first answer.")
	u.press("ihello", "C-s")
	u.sees("A first answer.")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+key)

	u.command("Reasonix plugin")
	u.sees("1: Install a plugin")
	u.press("1", "Enter")
	u.sees("Give the folder")
	u.press("my kit", "Enter")
	u.sees("Trust the plugin kit?", "ga yes · q no")
	u.decides("ga")
	u.sees("kit was installed")
	w.says("Hello, everyone.")
	u.press("i/kit:greet", "C-s")
	u.sees("Hello, everyone.")
	has(t, w.lastPrompt(), "Say hello to everyone.")
	u.command("Reasonix plugin disable kit")
	u.sees("kit was disabled")
	u.command("Reasonix plugin list")
	u.sees("- kit (disabled)")

	lacks(t, u.lua("vim.fn.execute('history all') .. vim.fn.execute('registers') .. vim.fn.execute('messages')"), key)
	u.restart()
	for _, content := range treeOf(t, filepath.Join(w.dir, "home", ".local", "state", "nvim")) {
		lacks(t, content, key)
	}
}

func TestNvimInstallsNoPluginWithoutAgreement(t *testing.T) {
	w := newWorld(t)
	w.write("kit/reasonix-plugin.json", `{"apiVersion": "reasonix.io/plugin/v2", "name": "kit"}`)
	u := w.inNvim("", "a.txt").connected()
	u.command("Reasonix plugin install kit")
	u.sees("Trust the plugin kit?")
	u.press("q")
	u.is("require('reasonix.questions').first()", "nil")
	u.command("Reasonix plugin list")
	u.sees("There are none")
}

func TestNvimTakesNoFolderForAPluginsURL(t *testing.T) {
	w := newWorld(t)
	w.fakeGit("echo it was fetched >&2")
	w.skillsPackage("git@git.example:o/r", "6.6.6")
	u := w.inNvim("", "a.txt").connected()
	u.command("Reasonix plugin install git@git.example:o/r")
	u.sees("can't fetch")
}
