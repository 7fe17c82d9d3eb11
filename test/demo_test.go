package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (w *world) demo() outcome {
	w.t.Helper()
	w.opts.Dir = built
	return w.exec(program("demo"))
}

func TestTheDemoNeedsNoSetUp(t *testing.T) {
	w := newWorld(t)
	w.rawConfig("the user's own config is not read")
	out := w.demo().ok(t)
	before, answer, _ := strings.Cut(out, "You ask")
	has(t, before, fakeSecret, "TODOs", "Rescan", "Mute", "forecast.js:7", "units.js:1")
	has(t, answer, "not a model", "const API_KEY = ", "toFahrenheit")
	lacks(t, answer, fakeSecret)
	lacks(t, out, "config.toml")
	w.modelCalls(0)
	left, err := os.ReadDir(w.folder("tmp"))
	must(t, err)
	equal(t, len(left), 0)
}

func TestTheDemoTakesTheUsersFileAndModel(t *testing.T) {
	w := newWorld(t)
	w.setenv("FILE", w.write("my notes.txt", "my key is "+fakeSecret+"\n"))
	w.setenv("PROMPT", `What's "$HOME"?`)
	w.setenv("MODEL", "mock/small")
	w.says("A folder.\x1b[2J")
	out := w.demo().ok(t)
	has(t, out, "A folder.")
	lacks(t, out, "\x1b", fakeSecret)
	equal(t, w.lastRequest().Model, "small")
	has(t, w.sent(), `What's "$HOME"?`, "my key is")
	lacks(t, w.sent(), fakeSecret)
}

func TestTheDemoNamesAMistake(t *testing.T) {
	each(t, map[string]string{"FILE": "ghost.go", "MODEL": "absent/model"}, func(t *testing.T, w *world, value string) {
		w.setenv(filepath.Base(t.Name()), value)
		w.demo().fails(t, value)
	})
}
