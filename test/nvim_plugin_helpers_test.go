package test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// nvimUser sits at a real Neovim in tmux. Keys go in through the terminal.
type nvimUser struct {
	w          *world
	nvim, tmux string
	sockets    string // a short path, as sockets need
}

// newNvimUser starts nothing. REASONIX_TEST_NVIM names another Neovim to test.
func newNvimUser(w *world) *nvimUser {
	w.t.Helper()
	u := &nvimUser{w: w, nvim: cmp.Or(os.Getenv("REASONIX_TEST_NVIM"), tool(w.t, "nvim")), tmux: tool(w.t, "tmux")}
	// Listing the plugin makes the test cache depend on it.
	must(w.t, filepath.WalkDir(nvimPlugin(), func(_ string, _ fs.DirEntry, err error) error { return err }))
	sockets, err := os.MkdirTemp("/tmp", "nvim")
	must(w.t, err)
	u.sockets = sockets
	w.t.Cleanup(func() { _ = os.RemoveAll(sockets) })
	w.setenv("LANG", "C.UTF-8")
	w.setenv("PATH", filepath.Dir(server)+":"+filepath.Dir(u.nvim)+":"+os.Getenv("PATH"))
	return u
}

func nvimPlugin() string { return filepath.Join(repo, "editors", "neovim") }

// inNvim opens files with the plugin on the runtime path. init is more of the user's config.
func (w *world) inNvim(init string, files ...string) *nvimUser {
	w.t.Helper()
	config := fmt.Sprintf("vim.opt.runtimepath:prepend(%q)\n", nvimPlugin())
	if len(w.args) > 0 {
		cmd, _ := json.Marshal(append([]string{"reasonix-ls"}, w.args...))
		config += fmt.Sprintf("vim.lsp.config('reasonix', { cmd = vim.json.decode([==[%s]==]) })\n", cmd)
	}
	u := newNvimUser(w)
	w.write(filepath.Join(w.dir, "home", ".config", "nvim", "init.lua"), config+init)
	return u.launch(u.nvim, files...)
}

func (u *nvimUser) launch(program string, args ...string) *nvimUser {
	u.w.t.Helper()
	u.w.install()
	u.w.t.Cleanup(u.quit)
	return u.open(program, args...)
}

// restart quits Neovim, and starts it again with no file.
func (u *nvimUser) restart() *nvimUser {
	u.w.t.Helper()
	u.quit()
	u.sockets = filepath.Join(u.sockets, "2")
	must(u.w.t, os.Mkdir(u.sockets, 0o700))
	return u.open(u.nvim)
}

func (u *nvimUser) open(program string, args ...string) *nvimUser {
	u.w.t.Helper()
	u.terminal(append([]string{"new", "-d", "-x", "100", "-y", "30", program, "-n", "--listen", filepath.Join(u.sockets, "nvim"),
		"--cmd", "luafile " + filepath.Join(repo, "test", "testdata", "nvim", "user.lua")}, args...)...)
	u.until("Neovim to start", func() bool {
		screen := u.screen()
		return strings.Contains(screen, "All") || strings.Contains(screen, "Top")
	})
	return u
}

// quit also holds that Neovim still answers, and met no Lua error on the way.
func (u *nvimUser) quit() {
	defer func() { _, _ = u.run(u.tmux, "-S", filepath.Join(u.sockets, "tmux"), "kill-server") }() // It may have ended.
	if u.w.t.Failed() {
		return
	}
	lacks(u.w.t, u.lua("vim.fn.execute('messages')"), "stack traceback", "Error", "deprecated")
	pid, err := strconv.Atoi(u.lua("vim.fn.getpid()"))
	must(u.w.t, err)
	u.terminal("send-keys", `C-\`, "C-n", ":qa!", "Enter")
	if !await.True(func() bool { return !alive(pid) || nvimZombie(pid) }) {
		u.w.t.Error("Neovim did not quit")
	}
}

func nvimZombie(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return strings.Contains(string(stat), ") Z ")
}

// run is world.exec for clean-ups too, when the test's context has ended.
func (u *nvimUser) run(name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), await.Limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = u.w.opts.Dir, u.w.opts.Env, await.Limit
	out, err := cmd.Output()
	return string(out), err
}

func (u *nvimUser) terminal(args ...string) string {
	u.w.t.Helper()
	out, err := u.run(u.tmux, append([]string{"-u", "-f", os.DevNull, "-S", filepath.Join(u.sockets, "tmux")}, args...)...)
	must(u.w.t, err)
	return out
}

// screen leaves out the rows past a buffer's end.
func (u *nvimUser) screen() string {
	return strings.ReplaceAll(u.terminal("capture-pane", "-p"), "~\n", "")
}

// press sends keys by their names in tmux; any other word is typed.
func (u *nvimUser) press(keys ...string) {
	u.w.t.Helper()
	u.terminal(append([]string{"send-keys", "--"}, keys...)...)
}

// decides presses a key that answers something, after the moment that it takes to read it.
func (u *nvimUser) decides(keys ...string) {
	u.w.t.Helper()
	u.is("require('reasonix.controls').ready()", "true")
	u.press(keys...)
}

// normal leaves Insert mode.
func (u *nvimUser) normal() {
	u.w.t.Helper()
	u.press(`C-\`, "C-n")
	u.is("vim.fn.mode()", "n")
}

func (u *nvimUser) command(line string) { u.press(":"+line, "Enter") }

// lua returns the value of an expression.
func (u *nvimUser) lua(expression string) string {
	u.w.t.Helper()
	call := "luaeval('tostring(" + strings.ReplaceAll(expression, "'", "''") + ")')"
	out, err := u.run(u.nvim, "--clean", "--headless", "--server", filepath.Join(u.sockets, "nvim"), "--remote-expr", call)
	if err != nil {
		u.w.t.Fatalf("%s: %v\n%s", expression, err, u.screen())
	}
	return strings.ReplaceAll(out, "\r\n", "\n")
}

func (u *nvimUser) until(what string, cond func() bool) {
	u.w.t.Helper()
	if !await.True(cond) {
		u.w.t.Fatalf("gave up waiting for %s:\n%s", what, u.screen())
	}
}

// is waits until an expression has a value.
func (u *nvimUser) is(expression, want string) {
	u.w.t.Helper()
	var got string
	if !await.True(func() bool { got = u.lua(expression); return got == want }) {
		u.w.t.Fatalf("%s is %q, want %q:\n%s", expression, got, want, u.screen())
	}
}

func (u *nvimUser) sees(parts ...string) {
	u.w.t.Helper()
	for _, part := range parts {
		u.until(strconv.Quote(part), func() bool { return strings.Contains(u.screen(), part) })
	}
}

func (u *nvimUser) seesNo(part string) {
	u.w.t.Helper()
	u.until(strconv.Quote(part)+" to go", func() bool { return !strings.Contains(u.screen(), part) })
}

// holds waits until a buffer, given by name or number, has exactly this text.
func (u *nvimUser) holds(buffer any, text string) {
	u.w.t.Helper()
	u.is(fmt.Sprintf("table.concat(vim.fn.getbufline(%#v, 1, '$'), '\\n')", buffer), strings.TrimSuffix(text, "\n"))
}

// connected waits until the status line names the model.
func (u *nvimUser) connected() *nvimUser {
	u.w.t.Helper()
	u.sees("<mock/big")
	return u
}

// isAskedBy waits until a plugin's question is the first that waits. The status line
// alone can't tell: it says the same of an offer, or of a question just answered.
func (u *nvimUser) isAskedBy(plugin string) {
	u.w.t.Helper()
	u.is("(require('reasonix.questions').first() or {}).plugin", plugin)
	u.sees("question>")
}

// told counts the messages that hold part.
func (u *nvimUser) told(part string) int {
	u.w.t.Helper()
	return strings.Count(u.lua("vim.fn.execute('messages')"), part)
}
