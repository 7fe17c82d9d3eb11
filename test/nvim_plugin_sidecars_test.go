package test

import (
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestNvimPluginPanels(t *testing.T) {
	w := newWorld(t)
	w.use(example("todo-panel"))
	pressed := make(chan *puppet.Call, 1)
	w.plugin("zed").Action("greet", "Say hello", func(c *puppet.Call) any { pressed <- c; return nil })
	w.write("a.js", "// TODO: first\nlet a\n")
	w.write("b.js", "// TODO: unopened\n")
	u := w.inNvim("", "a.js")
	u.sees("is in :Reasonix panels")
	u.press("j:Reasonix panels", "Enter")
	u.sees("# TODOs", "[1] Rescan")
	lacks(t, u.screen(), "unopened")
	u.decides("1")
	u.sees("unopened")
	u.is("vim.fn.winnr('$')", "2")

	u.command("Reasonix actions")
	u.sees("3: zed: Say hello")
	u.press("3", "Enter")
	u.until("the action", func() bool { return len(pressed) > 0 })
	call := <-pressed
	equal(t, []string{call.Get("args.uri"), call.Get("args.startLine")}, []string{w.uri("a.js"), "1"})
}

func TestNvimPluginQuestions(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "off"`) // Typing brings no offer of completion.
	p := w.plugin("asker")
	w.write("a.txt", "\n")
	u := w.inNvim("", "a.txt").connected()
	answers := make(chan extension.UIRequestResult, 1)
	ask := func(kind string, fields ...extension.FormField) {
		process := p.Running()
		go func() {
			result, _ := process.Ask(kind, extension.Form{Title: "Setup", Fields: fields})
			answers <- result
		}()
	}
	answer := func() extension.UIRequestResult {
		u.until("the answer", func() bool { return len(answers) > 0 })
		return <-answers
	}

	u.press("i")
	u.sees("INSERT")
	ask("input", extension.FormField{Key: "name", Kind: "input", Label: "Name"},
		extension.FormField{Key: "sure", Kind: "confirm", Label: "Sure?"},
		extension.FormField{Key: "tags", Kind: "multiselect", Options: []string{"a", "b"}})
	u.isAskedBy("asker")
	u.press("still typing")
	u.holds("a.txt", "still typing")
	u.press(`C-\`, "C-n")
	u.sees("a question from asker is waiting")
	u.command("Reasonix answer")
	u.sees("asker: Setup: Name:")
	u.press("plain", "Enter")
	u.sees("2: No")
	u.press("Enter") // A second Enter cancels the list, and loses nothing.
	u.seesNo("2: No")
	u.command("Reasonix answer")
	u.sees("Name: plain")
	u.press("Enter")
	u.sees("2: No")
	u.press("2", "Enter")
	u.sees("[ ] b")
	u.press("2", "Enter")
	u.sees("[x] b")
	u.press("3", "Enter")
	equal(t, answer().Values, obj{"name": "plain", "sure": false, "tags": []any{"b"}})

	ask("confirm", extension.FormField{Key: "go", Kind: "confirm", Label: "Withdraw me?"})
	u.isAskedBy("asker")
	u.command("Reasonix answer")
	u.sees("Withdraw me?")
	p.Running().Exit(1)
	u.seesNo("Withdraw me?")
	u.until("the message", func() bool { u.press("Enter"); return u.lua("vim.fn.mode()") == "n" })
	equal(t, u.told("the question was withdrawn"), 1)
}

func TestNvimPluginForm(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "off"`)
	p := w.plugin("asker")
	w.write("a.txt", "\n")
	u := w.inNvim("", "a.txt").connected()
	must(t, p.Running().Publish("f", "form", obj{"fields": []obj{{"key": "size", "kind": "select", "options": []string{"S", "XL"}}}}))
	u.sees("a question from asker is waiting")
	u.command("Reasonix answer")
	u.sees("asker: a question:", "2: XL")
	u.press("2", "Enter")
	equal(t, p.Wait("extension/ui/submit").Get("values.size"), "XL")
	must(t, p.Running().Toast("thank you"))
	u.sees("asker: thank you")
}
