package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func TestEditActionsAreListedWithoutAModelCall(t *testing.T) {
	each(t, questionEditors(), func(t *testing.T, w *world, profile editor.Profile) {
		w.opts.Profile = profile
		b := w.start().open("a.go", editSource)
		has(t, strings.Join(editor.Titles(b.Bulb(b.Find("x := 0"))), "\n"), "Explain", "Document", "Write tests", "Edit")
		if profile == editor.Rich {
			equal(t, len(b.Bulb(editor.At(1, 1))), 0)
		}
		w.modelCalls(0)
	})
}

func TestEditActionsThatAnswerInTheChat(t *testing.T) {
	each(t, map[string]string{"explain": "Explain", "tests": "Write tests"}, func(t *testing.T, w *world, title string) {
		b := w.start().open("a.go", editSource)
		w.says("Here is the answer.")
		b.PickAt(b.Find("x := 0"), title)
		has(t, w.sent(), "x := 0")
		w.WaitShown("Here is the answer.")
		equal(t, b.Text(), editSource)
	})
}

func TestEditActionDocument(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	w.says("// f uses x.\n" + editSource)
	b.PickAt(b.Find(editSource), "Document")
	w.WaitShown("+// f uses x.").Pick("Accept")
	b.WaitText("// f uses x.\n" + editSource)
}

func TestEditActionFixGivesTheModelTheDiagnostics(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	r := b.Find("\tuse(x)\n")
	var actions []editor.Action
	w.Call("textDocument/codeAction", obj{"textDocument": b.ID(), "range": r, "context": obj{"diagnostics": []obj{
		{"range": b.Find("use"), "message": "undefined: use", "source": "compiler"},
		{"range": b.Find("(x)"), "message": "too few arguments"},
	}}}).Into(&actions)
	w.says("\tprintln(x)\n")
	for _, a := range actions {
		if strings.Contains(a.Title, "Fix") {
			w.RunAction(a).OK()
		}
	}
	has(t, w.sent(), "undefined: use", "too few arguments")
	w.WaitShown("+\tprintln(x)").Pick("Accept")
	b.WaitText("\tx := 0\n\tprintln(x)\n}\n")
}

func TestEditActionAsksForTheInstruction(t *testing.T) {
	each(t, map[string]editor.Profile{"plain": editor.Plain, "helix": editor.Helix}, func(t *testing.T, w *world, p editor.Profile) {
		w.opts.Profile = p
		b := w.start().open("a.go", editSource)
		w.says("x := 1")
		b.PickAt(b.Find("x := 0"), "Edit")
		form := w.WaitShown()
		b.Edit(editor.At(0, 0), "// typed\n// meanwhile\n")
		form.Append("start at one\n")
		form.Pick("Submit")
		has(t, w.sent(), "start at one")
		w.WaitShown("+\tx := 1").Pick("Accept")
		b.WaitText("// typed\n// meanwhile\nfunc f() {\n\tx := 1\n\tuse(x)\n}\n")
	})
}

func TestEditUsesTheChosenModel(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	w.Run("model", obj{"ref": "nobody/none"}).Refused("nobody")
	w.Choose("mock/small")
	w.Run("model", nil).OK()
	w.Until("the choice to hold", func() bool {
		w.proposeEdit(b, "0", "1")
		return w.lastRequest().Model == "small"
	})
	w.Run("edit", obj{"instruction": "improve it", "uri": b.URI, "range": b.Find("0"), "model": "mock/big", "wait": true}).OK()
	equal(t, w.lastRequest().Model, "big")

	w.proposeEdit(w.start().open("a.go", editSource), "0", "1") // in another window
	equal(t, w.lastRequest().Model, "small")
}

func TestEditUsesASetKeyAndLastRequestHidesIt(t *testing.T) {
	const key = "key-typed-in-the-editor"
	w := newWorld(t)
	w.rawConfig(w.configText("") + "api_key_env = \"MOCK_KEY\"\n")
	b := w.start().open("a.go", editSource)
	w.Run("setKey", obj{"provider": "mock", "key": key}).OK()
	w.proposeEdit(b, "0", "1")
	equal(t, w.lastRequest().Header.Get("Authorization"), "Bearer "+key)
	w.Run("lastRequest", nil).OK()
	lacks(t, w.WaitShown("improve it", "use(x)", "big").Text(), key)
	lacks(t, fmt.Sprint(w.Received(""), w.Popups(), w.Log()), key)
}

func TestEditInStockNeovim(t *testing.T) {
	type file struct{ old, answer, want string } // from its second line on
	each(t, map[string]file{
		"last line":        {"a\n😀 b\n", "😀 c\nd\n", "a\n😀 c\nd\n"},
		"added at the end": {"a\nb\n", "b\nc\n", "a\nb\nc\n"},
		"cut at the end":   {"a\nb\nc\n", "b\n", "a\nb\n"},
		"crlf":             {"a\r\nb\r\nc\r\n", "x\ny\nc\nz\n", "a\r\nx\r\ny\r\nc\r\nz\r\n"},
		"no final newline": {"a\nb", "c\nd\n", "a\nc\nd"},
	}, func(t *testing.T, w *world, c file) {
		nvim := tool(t, "nvim")
		w.write("a.txt", c.old)
		w.says(c.answer)
		script := filepath.Join(repo, "test", "testdata", "edit.lua")
		has(t, w.exec(nvim, "--clean", "-n", "--headless", "-l", script, server).ok(t), "reached the end")
		equal(t, w.read("a.txt"), c.want)
	})
}

func TestEditActionAsksARichClientForTheInstruction(t *testing.T) {
	w := newWorld(t)
	w.opts.Profile = editor.Rich
	b := w.start().open("a.go", editSource)
	w.richAnswers(obj{"values": obj{"value": "start at one"}})
	w.says("x := 1")
	b.PickAt(b.Find("x := 0"), "Edit")
	w.WaitFor("reasonix/proposal", "start at one", "x := 1")
	has(t, w.sent(), "start at one")
}
