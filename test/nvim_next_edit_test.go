package test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// inNvimWithNextEditKeys has the keys that docs/neovim.md gives.
func (w *world) inNvimWithNextEditKeys(file string) *nvimUser {
	page := w.read(filepath.Join(repo, "docs", "neovim.md"))
	keys := regexp.MustCompile("(?s)## Ghost text.*?```lua\n(.*?)```").FindStringSubmatch(page)[1]
	return w.inNvim(keys, file).connected()
}

func TestNvimFinishesARenameWithTab(t *testing.T) {
	text := func(third, fourth, last string) string {
		return "é total 0\né total 1\né " + third + " 2\né " + fourth + " 3\n" + strings.Repeat("\n", 80) + "é " + last + " 4"
	}
	w := newWorld(t)
	w.write("a.txt", strings.ReplaceAll(text("count", "count", "count"), "total", "count")+"\n")
	u := w.inNvimWithNextEditKeys("a.txt")
	u.press("wcwtotal")
	u.normal()
	u.press("j0w.")
	u.sees("é counttotal 2", "next edit at line 3")
	u.press("Tab")
	u.seesNo("next edit at")
	u.holds("a.txt", text("count", "count", "count"))
	u.press("Tab")
	u.sees("é total 2", "é counttotal 3")
	u.press("a", "Tab")
	u.sees("é total 3", "next edit at line 85")
	u.press("Tab")
	u.sees("é counttotal 4")
	u.press("Tab", "!")
	u.holds("a.txt", text("total", "total", "total!"))
	u.normal()
	u.press("uu")
	u.holds("a.txt", text("total", "total", "count"))
	w.modelCalls(0)
}

func TestNvimRepeatsLinesThatWereTypedKeyByKey(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "a(self):\r\n  x\r\nb(self):\r\n  y\r\nc(self):\r\n  z\r\n")
	u := w.inNvimWithNextEditKeys("a.txt")
	for _, keys := range []string{"o", "jjo"} {
		u.press(keys, "log()", "Enter", "check()")
		u.normal()
	}
	u.sees("next edit at line 10")
	u.seesNo("⏎")
	u.press("Tab", "Tab")
	u.holds("a.txt", strings.ReplaceAll("a(self):\n  x\nb(self):\n  y\nc(self):\n  z", ":", ":\nlog()\ncheck()"))
}

func TestNvimRejectsANextEditAndTabIndentsAgain(t *testing.T) {
	w := newWorld(t)
	w.write("a.txt", "count 0\ncount 1\ncount 2\ntotally\n")
	u := w.inNvimWithNextEditKeys("a.txt")
	u.press("cwtotal")
	u.normal()
	u.press("j0cwtotal")
	u.sees("counttotal 2")
	u.is("require('reasonix').has_next_edit()", "true")
	u.press("M-r")
	u.seesNo("counttotal")
	u.press("Tab")
	u.holds("a.txt", "total 0\ntotal\t 1\ncount 2\ntotally")
}
