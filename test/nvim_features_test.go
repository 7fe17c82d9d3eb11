package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// requests hands the plugin a request as the server would, and returns the result as JSON.
func (u *nvimUser) requests(method string, params obj) string {
	u.w.t.Helper()
	encoded, err := json.Marshal(params)
	must(u.w.t, err)
	u.lua(fmt.Sprintf("request(%q, vim.json.decode([==[%s]==]))", method, encoded))
	u.is("answer ~= nil", "true")
	return u.lua("answer")
}

func (u *nvimUser) files(do string, names ...string) string {
	u.w.t.Helper()
	var uris []string
	for _, name := range names {
		uris = append(uris, u.w.uri(name))
	}
	return u.requests("reasonix/files", obj{"do": do, "uris": uris})
}

// change replaces the first line of a buffer.
func (u *nvimUser) change(name, line string) {
	u.w.t.Helper()
	u.lua(fmt.Sprintf("vim.fn.setbufline(%q, 1, %q)", name, line))
}

// place is all that nothing may move: the windows, the buffer, the alternate file, the cursor and the mode.
func (u *nvimUser) place() string {
	return u.lua("vim.inspect({ vim.fn.winlayout(), vim.fn.win_getid(), vim.fn.bufnr(), vim.fn.bufnr('#'), vim.fn.getcurpos(), vim.fn.mode() })")
}

func TestNvimLoadsSavesAndReloadsFiles(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "mine\n")
	w.write("b.txt", "one\nno final newline")
	w.write("../other/c.txt", "outside\n")
	w.folder("other/.git")
	u := w.inNvim("", "a.txt").connected()
	u.press("A wo")
	u.sees("mine wo")
	before := u.place()

	answer := u.files("load", "b.txt", "missing.txt", "../other/c.txt")
	has(t, answer, "missing.txt", "does not exist")
	lacks(t, answer, "b.txt", "c.txt")
	has(t, u.lua("table.concat(notified, ' ')"), "didOpen:b.txt", "didOpen:c.txt")
	equal(t, u.lua("#vim.lsp.get_clients()[1].workspace_folders"), "1")

	u.change("b.txt", "two")
	equal(t, u.files("save", "b.txt"), "{}")
	equal(t, w.read("b.txt"), "two\nno final newline")
	has(t, u.lua("table.concat(notified, ' ')"), "didChange:b.txt didSave:b.txt")

	w.write("b.txt", "from a command\n")
	w.write("a.txt", "from a command\n")
	answer = u.files("reload", "b.txt", "a.txt")
	has(t, answer, "a.txt", "unsaved text")
	lacks(t, answer, "b.txt")
	u.holds("b.txt", "from a command")
	equal(t, u.lua("notified[#notified]"), "didChange:b.txt")
	has(t, u.files("save", "a.txt"), "changed on disk")
	equal(t, w.read("a.txt"), "from a command\n")

	must(t, os.Remove(w.path("b.txt")))
	equal(t, u.files("reload", "b.txt"), "{}")
	equal(t, u.lua("notified[#notified]"), "didClose:b.txt")

	equal(t, u.place(), before)
	u.press("rd")
	u.holds("a.txt", "mine word")
}

func TestNvimFileOperationsLoseNothing(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		w.write(name, name+"\nend\n")
	}
	u := w.inNvim("", "-o", "a.txt", "c.txt").connected()
	apply := func(change obj) string {
		return u.requests("workspace/applyEdit", obj{"edit": obj{"documentChanges": []obj{change}}})
	}
	u.change("a.txt", "unsaved")
	u.press("j")
	u.is("vim.fn.line('.')", "2")
	before := u.place()
	has(t, apply(obj{"kind": "create", "uri": w.uri("b.txt")}), "already exists")
	has(t, apply(obj{"kind": "rename", "oldUri": w.uri("a.txt"), "newUri": w.uri("b.txt")}), "already exists")
	has(t, apply(obj{"kind": "rename", "oldUri": w.uri("missing"), "newUri": w.uri("d.txt")}), "ENOENT")
	has(t, apply(obj{"kind": "delete", "uri": w.uri("a.txt")}), "unsaved text")
	equal(t, w.read("b.txt"), "b.txt\nend\n")

	has(t, apply(obj{"kind": "delete", "uri": w.uri("c.txt")}), `"applied":true`)
	has(t, apply(obj{"kind": "rename", "oldUri": w.uri("a.txt"), "newUri": w.uri("sub/d.txt")}), `"applied":true`)
	equal(t, w.onDisk("a.txt") || w.onDisk("c.txt"), false)
	equal(t, w.read("sub/d.txt"), "a.txt\nend\n")
	equal(t, u.place(), before)
	equal(t, u.files("save", "sub/d.txt"), "{}")
	equal(t, w.read("sub/d.txt"), "unsaved\nend\n")
}

// withGopls makes the workspace a Go module, and returns the config that starts gopls for it, offline.
func (w *world) withGopls() string {
	w.t.Helper()
	gopls := tool(w.t, "gopls")
	w.write("go.mod", "module example.com/m\n\ngo 1.22\n")
	w.setenv("GOPROXY", "off")
	w.setenv("GOTOOLCHAIN", "local")
	w.setenv("CGO_ENABLED", "0")
	for _, config := range []string{".config", "Library/Application Support"} {
		w.write(filepath.Join(w.dir, "home", config, "go", "telemetry", "mode"), "off")
	}
	pidFile := w.write(filepath.Join(w.dir, "gopls.pid"), "")
	w.t.Cleanup(func() { // It ends after Neovim, and writes its cache until then.
		pid, err := strconv.Atoi(strings.TrimSpace(w.read(pidFile)))
		await.True(func() bool { return err != nil || !alive(pid) || nvimZombie(pid) })
	})
	return fmt.Sprintf(`vim.lsp.config('gopls', { cmd = { 'sh', '-c', 'echo $$ > "$1"; exec "$0"', %q, %q }, filetypes = { 'go' }, root_markers = { 'go.mod' } })
vim.lsp.enable('gopls')
`, gopls, pidFile)
}

func TestNvimTellsWhatGoplsKnows(t *testing.T) {
	w := newWorld(t)
	w.write("notes.txt", "notes\n")
	w.write("a.go", "package m\n\n// Double is twice n.\nfunc Double(n int) int { return 2 * n }\n")
	w.write("b.go", "package m\n\nvar é, n = \"😀\", Double(2)\n")
	u := w.inNvim(w.withGopls(), "notes.txt").connected()
	before := u.place()
	type item struct {
		URI, Message, Text, Source string
		Severity                   int
		Range                      struct{ Start struct{ Line, Character int } }
	}
	items := func(method string, params obj) []item {
		var result struct{ Items []item }
		must(t, json.Unmarshal([]byte(u.requests(method, params)), &result))
		return result.Items
	}
	const call = 17 // in UTF-16
	symbols := func(kind string) []item {
		return items("reasonix/symbols", obj{"kind": kind, "uri": w.uri("b.go"), "position": obj{"line": 2, "character": call + 5}})
	}

	var found []item
	u.until("gopls to load the module", func() bool { found = symbols("definition"); return len(found) == 1 })
	equal(t, []any{found[0].URI, found[0].Range.Start.Line, found[0].Range.Start.Character}, []any{w.uri("a.go"), 3, 5})
	found = symbols("references")
	equal(t, len(found), 2)
	equal(t, []any{found[1].URI, found[1].Range.Start.Character}, []any{w.uri("b.go"), call})
	has(t, symbols("hover")[0].Text, "func Double(n int) int", "twice n")
	equal(t, items("reasonix/symbols", obj{"kind": "search", "query": "Double"})[0].Text, "function Double")

	equal(t, len(items("reasonix/diagnostics", obj{"uris": []string{w.uri("a.go")}})), 0)
	u.lua("vim.fn.setbufline('a.go', 4, 'func Triple(n int) int { return missing }')")
	found = items("reasonix/diagnostics", obj{"uris": []string{w.uri("a.go")}})
	equal(t, len(found), 1)
	equal(t, []any{found[0].Message, found[0].Severity, found[0].Source}, []any{"undefined: missing", 1, "compiler"})
	found = items("reasonix/diagnostics", obj{})
	equal(t, len(found), 2)
	equal(t, []any{found[0].URI, found[0].Message, found[0].Range.Start.Character}, []any{w.uri("b.go"), "undefined: Double", call})
	equal(t, u.place(), before)
}

func TestNvimAsksAServerThatDoesNotPublish(t *testing.T) {
	w := newWorld(t)
	w.write("hidden.txt", "text\n")
	u := w.inNvim(fmt.Sprintf("dofile(%q)", filepath.Join(repo, "test", "testdata", "nvim", "pull.lua")), "a.md").connected()
	has(t, u.requests("reasonix/diagnostics", obj{"uris": []string{w.uri("hidden.txt")}}), "hidden.txt", "only when asked", `"code":"7"`)
}

func TestNvimFixesAnotherServersError(t *testing.T) {
	w := newWorld(t)
	w.write("a.go", "package m\n\nvar n int = missing\n")
	u := w.inNvim(w.withGopls(), "a.go").connected()
	u.is("#vim.diagnostic.get(0)", "1")
	w.says("```go\nvar n int = 1\n```")
	u.press("Ggra")
	u.sees(": Fix with the model")
	before, _, _ := strings.Cut(u.screen(), ": Fix with the model")
	u.press(before[strings.LastIndex(before, "\n")+1:], "Enter")
	u.sees("var n int = 1")
	has(t, w.sent(), "undefined: missing")
	u.command("Reasonix accept")
	u.holds("a.go", "package m\n\nvar n int = 1")
}

func TestNvimAsksNothingAboutAwkwardFiles(t *testing.T) {
	w := newWorld(t)
	w.write("swapped.txt", "text\n")
	w.write("latin.txt", "caf\xe9\n")
	u := w.inNvim("vim.o.confirm = true vim.o.updatecount = 200 vim.o.directory = '.'", "a.txt").connected()
	w.write(".swapped.txt.swp", "left by a crash")
	equal(t, u.files("load", "swapped.txt", "latin.txt"), "{}")
	u.change("swapped.txt", "changed")
	u.lua("vim.fn.setbufvar('swapped.txt', '&readonly', 1)")
	has(t, u.files("save", "swapped.txt"), "readonly")

	at := obj{"line": 0, "character": 4}
	insert := func(text string) string {
		return u.requests("workspace/applyEdit", obj{"edit": obj{"documentChanges": []obj{{
			"textDocument": obj{"uri": w.uri("latin.txt"), "version": 1},
			"edits":        []obj{{"range": obj{"start": at, "end": at}, "newText": text}},
		}}}})
	}
	has(t, insert(" →"), `"applied":false`, "latin1")
	has(t, insert(" crème"), `"applied":true`)
	equal(t, u.files("save", "latin.txt"), "{}")
	equal(t, w.read("latin.txt"), "caf\xe9 cr\xe8me\n")

	w.write("a.txt", "made by a command\n")
	equal(t, u.files("reload", "a.txt"), "{}")
	u.holds("a.txt", "made by a command")
	lacks(t, u.screen(), "Press ENTER")
}
