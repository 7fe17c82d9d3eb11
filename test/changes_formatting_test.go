package test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

const unformatted = "x = 0\n\ny=0\n"

// changesAndFormats has a turn change a file in an editor that puts spaces around each = as it saves.
func changesAndFormats(t *testing.T, whileSaving func(*editor.Buffer)) (*world, *editor.Buffer) {
	t.Helper()
	w := newWorld(t)
	w.config(writesAllowed)
	w.writesFiles("a", unformatted)
	w.startWithFiles().Handle("reasonix/files", func(params json.RawMessage) (any, error) {
		if b := w.Buffer(w.uri("a")); strings.Contains(string(params), `"save"`) {
			b.SetText(strings.NewReplacer(" = ", " = ", "=", " = ").Replace(b.Text()))
			whileSaving(b)
		}
		return w.Files(params)
	})
	has(t, w.carriesOut(chatEdit("a", "x = 0", "x=1")), "x = 1")
	equal(t, w.read("a"), "x = 1\n\ny = 0\n")
	return w, w.Buffer(w.uri("a"))
}

func TestUndoTakesBackTheFormattingOfBothSaves(t *testing.T) {
	w, b := changesAndFormats(t, func(*editor.Buffer) {})
	w.undoes(nil)
	equal(t, []string{w.read("a"), b.Text()}, []string{unformatted, unformatted})
}

func TestUndoKeepsWhatIsTypedDuringItsSave(t *testing.T) {
	w, b := changesAndFormats(t, func(b *editor.Buffer) {
		if strings.HasPrefix(b.Text(), "x = 0") {
			b.SetText("mine\n" + b.Text())
		}
	})
	w.undoes(nil)
	equal(t, []string{w.read("a"), b.Text()}, []string{"mine\n" + unformatted, "mine\n" + unformatted})
}

func TestUndoFinishesWhatTheEditorsUndoBegan(t *testing.T) {
	for name, text := range map[string]string{"the formatting": "x=1\n\ny=0\n", "all": unformatted} {
		t.Run(name, func(t *testing.T) {
			w, b := changesAndFormats(t, func(*editor.Buffer) {})
			b.SetText(text)
			equal(t, w.undoes(nil).Message, "Undid the changes to a.")
			equal(t, []string{w.read("a"), b.Text()}, []string{unformatted, unformatted})
		})
	}
}
