package test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
)

// helix is the real editor, in a tmux server of its own.
type helix struct {
	*pane
	hx string
}

// helixSlots keeps the editors, which are heavy, from starving each other.
var helixSlots = make(chan struct{}, 3)

func newHelix(t *testing.T) *helix {
	h := &helix{pane: newPane(t), hx: tool(t, "hx")}
	// Typing would bring an offer of completion, which can take the one status line from a message that a test awaits.
	h.config("[completion]\ntrigger = 'off'")
	helixSlots <- struct{}{}
	t.Cleanup(func() { <-helixSlots })
	return h
}

// edit writes a file and opens it in Helix, set up as docs/editors.md says.
// It returns once the server is attached.
func (h *helix) edit(name, text string) {
	h.t.Helper()
	h.write(name, text)
	h.setUp()
	h.run(h.hx, "--log", filepath.Join(h.dir, "editor.log"), name)
	h.sees("NOR", name)
	h.menu("Open chat")
	h.dismiss()
}

func (h *helix) setUp() {
	page, err := os.ReadFile(filepath.Join(repo, "docs", "editors.md"))
	must(h.t, err)
	blocks := regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	for i, name := range []string{"languages.toml", "config.toml"} {
		h.write(filepath.Join(h.dir, "home", ".config", "helix", name), blocks[i][1])
	}
}

// escape sends Escape as a whole sequence, which can't run into the next key and be read as Alt.
func (h *helix) escape() { h.types("\x1b[27u") }

func (h *helix) command(line string) { h.types(":" + line + "\r") }

// insert types text before the cursor, and returns to normal mode.
func (h *helix) insert(text string) {
	h.t.Helper()
	h.types("i" + text)
	h.sees("INS", text)
	h.normal()
}

// normal leaves insert mode.
func (h *helix) normal() {
	h.t.Helper()
	h.escape()
	h.escape() // A popup may have taken the first.
	h.sees("NOR")
}

// menu opens the code actions, again and again until title is among them, and
// returns them as listed. The menu stays open.
func (h *helix) menu(title string) (items []string) {
	h.t.Helper()
	answered := func(screen string) bool {
		return helixMenu(screen) != nil || strings.Contains(screen, "No configured language server") || strings.Contains(screen, "No code actions")
	}
	h.types(" a")
	h.until("the code action "+title, func(screen string) bool {
		items = helixMenu(screen)
		if slices.ContainsFunc(items, func(item string) bool { return strings.HasPrefix(item, title) }) {
			return true
		}
		if answered(screen) {
			h.escape()
			h.until("the menu to close", func(screen string) bool { return !answered(screen) })
			h.types(" a")
		}
		return false
	})
	return items
}

// helixMenu reads the entries of the bordered menu on a screen, if it is whole.
func helixMenu(screen string) (items []string) {
	_, box, _ := strings.Cut(screen, "┌─") // The help for Space has a title there.
	box, _, whole := strings.Cut(box, "┘")
	if !whole {
		return nil
	}
	for line := range strings.Lines(box) {
		if cells := strings.Split(line, "│"); len(cells) > 1 {
			items = append(items, strings.TrimSpace(cells[1]))
		}
	}
	return items
}

func (h *helix) dismiss() {
	h.t.Helper()
	h.escape()
	h.until("the menu to close", func(screen string) bool { return helixMenu(screen) == nil })
}

// pick runs the first code action that starts with title.
func (h *helix) pick(title string) {
	h.t.Helper()
	i := slices.IndexFunc(h.menu(title), func(item string) bool { return strings.HasPrefix(item, title) })
	h.press(append(slices.Repeat([]string{"Down"}, i), "Enter")...)
	h.until("the menu to close", func(screen string) bool { return helixMenu(screen) == nil })
}

// saves writes the current buffer, and expects the file to hold want.
func (h *helix) saves(name, want string) {
	h.t.Helper()
	h.command("write")
	h.until(name+" to be saved as "+strconv.Quote(want), func(string) bool {
		data, _ := os.ReadFile(h.path(name))
		return string(data) == want
	})
	// Until Helix has noted the time of its own write, it takes that for another program's, and refuses the next.
	h.until("Helix to finish the save", func(screen string) bool { return !strings.Contains(screen, "[+]") })
}

// quits expects the command to end Helix, and the server with it.
func (h *helix) quits(command string) {
	h.t.Helper()
	h.command(command)
	if !await.True(func() bool { _, err := h.tmux("has-session"); return err != nil && !alive(h.serverPID()) }) {
		h.t.Fatalf("Helix or the server still runs:\n%s", h.screen())
	}
}
