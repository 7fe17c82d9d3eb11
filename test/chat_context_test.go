package test

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// eachExtendsTheLast expects what a prefix cache needs, in the bytes on the wire.
func eachExtendsTheLast(t testing.TB, requests []mockmodel.Request) {
	t.Helper()
	var before struct{ Messages, Tools json.RawMessage }
	for i, r := range requests {
		var now struct{ Messages, Tools json.RawMessage }
		must(t, json.Unmarshal(r.Body, &now))
		if i > 0 && (!bytes.Equal(now.Tools, before.Tools) || !bytes.HasPrefix(now.Messages, bytes.TrimSuffix(before.Messages, []byte("]")))) {
			t.Errorf("request %d does not begin with the one before:\n%s\n%s", i+1, before.Messages, now.Messages)
		}
		before = now
	}
}

func TestChatRequestsBeginWithThePreviousOne(t *testing.T) {
	w := newWorld(t)
	w.plugin("p").Tool("b", nil).Tool("a", nil)
	w.plugin("q").Tool("c", nil)
	w.write("AGENTS.md", "Use tabs.")
	b := w.start().open("a.txt", "<alpha> & é\n")
	w.model.Script(mockmodel.Reply{Reasoning: []string{"Look."}, Text: []string{"Reading."}, ToolCalls: []mockmodel.ToolCall{chatRead("a.txt")}})
	first := w.ask("one", about(b))
	b.Append("beta\n")
	w.write("AGENTS.md", "Use spaces.")
	w.ask("two @a.txt", following(first))
	w.Run("reload", nil).OK()
	w.ask("three", following(first))
	w.Quit()
	w.start().ask("four", following(first))
	w.modelCalls(5)
	eachExtendsTheLast(t, w.model.Requests())
}

func TestChatMentions(t *testing.T) {
	type mention struct {
		prompt   string
		attached bool
	}
	each(t, map[string]mention{
		"alone":         {"@sub/a.txt", true},
		"in a sentence": {"What is in @sub/a.txt?", true},
		"in brackets":   {"Look (@sub/a.txt), please.", true},
		"an address":    {"Mail me@sub/a.txt", false},
		"no such file":  {"What does @Override mean?", false},
	}, func(t *testing.T, w *world, c mention) {
		w.start().open("sub/a.txt", "saved\n").SetText("UNSAVED\n")
		w.ask(c.prompt)
		if c.attached {
			has(t, w.lastPrompt(), c.prompt, "UNSAVED")
		} else {
			equal(t, w.lastPrompt(), c.prompt)
		}
	})
}

func TestChatMentionsAndRulesPassTheLoader(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourceLoad", puppet.Rewrite("hunter2", "MASK"))
	w.write("a.txt", "a hunter2\n")
	w.write("AGENTS.md", "rules hunter2\n")
	w.write(".env", "KEY=swordfish\n")
	w.start().ask("see @a.txt")
	has(t, w.sent(), "a MASK", "rules MASK")
	w.ask("see @.env")
	w.WaitPopup(".env")
	lacks(t, w.sent(), "swordfish")
}

func TestChatRulesFile(t *testing.T) {
	each(t, map[string]string{"agents": "AGENTS.md", "reasonix": "REASONIX.md"}, func(t *testing.T, w *world, name string) {
		w.write(name, "\ufeffAlways rhyme.\r\n")
		w.start().ask("hi")
		has(t, w.sent(), "Always rhyme.")
		lacks(t, w.sent(), "\ufeff")
		equal(t, w.lastPrompt(), "hi")
	})
}

func TestChatInOneOfTwoRoots(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	other := w.folder("other")
	w.opts.Roots = append(w.opts.Roots, editor.URI(other))
	w.write("a.go", "FIRST code\n")
	w.write("AGENTS.md", "FIRST rules\n")
	w.write(filepath.Join(other, "AGENTS.md"), "SECOND rules\n")
	b := w.start().open(filepath.Join(other, "a.go"), "SECOND code\n")

	calls := []mockmodel.ToolCall{chatRead("a.go"), chatCall("grep", obj{"pattern": "code"}), chatBash("cat a.go")}
	w.plans(calls...)
	first := w.ask("look", about(b))
	w.plans(chatEdit("a.go", "code", "text"))
	w.ask("change @a.go", following(first))
	for _, call := range calls {
		has(t, w.toldOf(call), "SECOND code")
	}
	has(t, w.sent(), "SECOND rules")
	lacks(t, w.sent(), "FIRST")
	equal(t, b.Text(), "SECOND text\n")
}

func TestChatLeavesTheFileThatTheUserSwitchedTo(t *testing.T) {
	w := newWorld(t)
	w.start()
	release := w.stalls("First half, ", "second half.")
	w.Run("ask", obj{"prompt": "explain", "uri": w.open("a.go", "package a\n").URI}).OK()
	chat := w.WaitShown("First half")
	b := w.open("b.go", "package b\n")
	b.Append("// typing\n")
	release()
	chat.WaitText("second half.")
	equal(t, b.Text(), "package b\n// typing\n")
	equal(t, w.Buffer(w.uri("a.go")).Text(), "package a\n")
}

func TestChatStopsAtTheStepLimit(t *testing.T) {
	w := newWorld(t)
	w.model.Enforce(mockmodel.OpenAI)
	first := w.start().ask("hi")
	w.model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{chatCall("ls", obj{})}}
	})
	w.try("loop", following(first)).Refused("steps")
	w.says("Stopped.")
	equal(t, w.ask("enough", following(first)).Text, "Stopped.")
	eachExtendsTheLast(t, w.model.Requests())
}

func TestChatAnswersMalformedArguments(t *testing.T) {
	each(t, map[string]string{"cut": `{"path": "a`, "list": `[1]`, "wrong type": `{"path": 1}`}, func(t *testing.T, w *world, arguments string) {
		has(t, w.start().carriesOut(mockmodel.ToolCall{ID: "c1", Name: "read_file", Arguments: arguments}), "error")
	})
}

func TestChatGoesOnAfterAnEmptyAnswer(t *testing.T) {
	w := newWorld(t)
	w.rawConfig(strings.Replace(w.configText(""), "openai", "anthropic", 1))
	w.model.Enforce(mockmodel.Anthropic)
	first := w.start().ask("one")
	w.says()
	w.try("two", following(first))
	equal(t, w.ask("three", following(first)).Text, "ok")
}

func TestChatMentionsANameWithSpaces(t *testing.T) {
	w := newWorld(t)
	w.write("my notes.txt", "remember the milk\n")
	w.start().ask(`see @"my notes.txt", please`)
	has(t, w.sent(), "remember the milk")
}
