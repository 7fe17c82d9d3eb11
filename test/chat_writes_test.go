package test

import (
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const writesAllowed = "[permissions]\nwrite = 'allow'\nbash = 'allow'"

func TestChatCarriesOutATask(t *testing.T) {
	w := newWorld(t)
	w.model.Enforce(mockmodel.DeepSeek)
	w.write("main.go", "package main\n\nfunc main() { oldName() }\n")
	lib := w.start().open("lib.go", "package main\n")
	lib.Append("\nfunc oldName() {}\n")
	w.Choose("Allow")

	read, grep, check := chatRead("lib.go"), chatCall("grep", obj{"pattern": `old\w+\(`}), chatBash("grep -c newName lib.go main.go")
	step := func(hold chan struct{}, calls ...mockmodel.ToolCall) {
		w.model.Script(mockmodel.Reply{Reasoning: []string{"Next."}, ToolCalls: calls, Hold: hold})
	}
	saved := make(chan struct{})
	step(nil, read)
	step(nil, grep)
	step(nil, chatRead("main.go"))
	step(nil, chatEdit("lib.go", "oldName", "newName"), chatEdit("main.go", "oldName", "newName"))
	step(saved, check)
	w.says("Renamed in both files.")

	pending := w.begin("Rename oldName to newName")
	w.reviews("Accept all", "lib.go", "+func newName() {}", "main.go", "+func main() { newName() }")
	w.model.Wait(t, 5)
	lacks(t, w.read("lib.go")+w.read("main.go"), "newName")
	lib.Save()
	w.OpenFile(w.path("main.go")).Save()
	w.Status() // The server has now read both saves.
	close(saved)

	has(t, turnOf(t, pending.Wait()).Text, "Renamed in both files.")
	has(t, w.toldOf(read), "3→func oldName() {}")
	has(t, w.toldOf(grep), "lib.go:3:", "main.go:3:")
	has(t, w.toldOf(check), "lib.go:1", "main.go:1")
	w.WaitFor("window/showMessageRequest", "grep -c newName lib.go main.go")
	equal(t, lib.Text(), "package main\n\nfunc newName() {}\n")
	eachExtendsTheLast(t, w.model.Requests())
}

func TestChatWriteIsJudgedBetweenReviewAndEdit(t *testing.T) {
	type review struct{ user, guard, host, want string }
	each(t, map[string]review{
		"accepted":            {"Accept", "continue", "allow", "x = 2\n"},
		"accepted but denied": {"Accept", "deny", "allow", "x = 1\n"},
		"rejected":            {"Reject", "allow", "deny", "x = 1\n"},
	}, func(t *testing.T, w *world, c review) {
		held, release := puppet.Hold(puppet.Answer(obj{"decision": c.guard}))
		p := w.plugin("judge").On("permission.decision", held).Watch("tool.after")
		b := w.start().open("a.py", "x = 1\n")
		w.plans(chatEdit("a.py", "1", "2"))
		pending := w.begin("bump it", about(b))
		action := w.WaitShown("+x = 2").WaitAction(editor.At(0, 0), c.user)
		p.Never("permission.decision")
		w.Go("workspace/executeCommand", action.Command)
		equal(t, p.Wait("permission.decision").Get("hostDecision"), c.host)
		w.neverEdited()
		release()
		pending.Wait().OK()
		equal(t, b.Text(), c.want)
		equal(t, len(p.Calls("tool.after")) == 1, c.want == "x = 2\n")
		equal(t, w.read("a.py"), "x = 1\n")
	})
}

func TestChatWritesUnderAllow(t *testing.T) {
	type write struct {
		old        string
		call       mockmodel.ToolCall
		want, told string // no want leaves the file alone
	}
	each(t, map[string]write{
		"edit":             {"a\nb\n", chatEdit("a.txt", "b", "c"), "a\nc\n", ""},
		"deletion":         {"a\nb\n", chatEdit("a.txt", "b\n", ""), "a\n", ""},
		"whole file":       {"a\nb\n", chatWrite("a.txt", "c\n"), "c\n", ""},
		"LF quote of CRLF": {"a\r\nb\r\nc\r\n", chatEdit("a.txt", "a\nb\n", "a\nx\ny\n"), "a\r\nx\r\ny\r\nc\r\n", ""},
		"whole CRLF file":  {"a\r\nb\r\n", chatWrite("a.txt", "a\nc\n"), "a\r\nc\r\n", ""},
		"mixed endings":    {"a\r\nb\nc\r\nd\n", chatEdit("a.txt", "c", "x"), "a\r\nb\nx\r\nd\n", ""},
		"byte order mark":  {"\ufeffa\nb\n", chatWrite("a.txt", "x\nb\n"), "\ufeffx\nb\n", ""},
		"no final newline": {"a\nb", chatEdit("a.txt", "b", "c"), "a\nc", ""},
		"empty file":       {"", chatWrite("a.txt", "a\n"), "a\n", ""},
		"wide characters":  {"😀 é = 1\n", chatEdit("a.txt", "= 1", "= 2"), "😀 é = 2\n", ""},
		"twice":            {"a\nb\nsame\nc\nd\ne\nsame\n", chatEdit("a.txt", "same", "x"), "", "3"},
		"twice, the other": {"a\nb\nsame\nc\nd\ne\nsame\n", chatEdit("a.txt", "same", "x"), "", "7"},
		"overlapping":      {"aaa\n", chatEdit("a.txt", "aa", "b"), "", "error"},
		"absent":           {"a\n", chatEdit("a.txt", "zebra", "x"), "", "error"},
		"nothing quoted":   {"a\n", chatEdit("a.txt", "", "x"), "", "old_string"},
		"no new_string":    {"a\n", chatCall("edit_file", obj{"path": "a.txt", "old_string": "a"}), "", "new_string"},
		"no content":       {"a\n", chatCall("write_file", obj{"path": "a.txt"}), "", "content"},
	}, func(t *testing.T, w *world, c write) {
		w.config(writesAllowed)
		b := w.start().open("a.txt", c.old)
		has(t, w.carriesOut(chatRead("a.txt"), c.call), c.told)
		if c.want == "" {
			w.neverEdited()
			return
		}
		equal(t, b.Text(), c.want)
		equal(t, w.read("a.txt"), c.old)
	})
}

func TestChatChangesOnlyWhatItHasSeen(t *testing.T) {
	each(t, map[string]mockmodel.ToolCall{"edit": chatEdit("a.txt", "alpha", "x"), "insert": chatEdit("a.txt", "\n", "\nx\n"), "write": chatWrite("a.txt", "x\n")},
		func(t *testing.T, w *world, call mockmodel.ToolCall) {
			w.config(writesAllowed)
			w.write("a.txt", "alpha\n")
			has(t, w.start().carriesOut(call), "error", "read")
			w.neverEdited()
		})
}

func TestChatEditsItsOwnEdit(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	b := w.start().open("a.txt", "x = 1\n")
	w.carriesOut(chatRead("a.txt"), chatEdit("a.txt", "1", "2"), chatEdit("a.txt", "x = 2", "y = 2"))
	equal(t, b.Text(), "y = 2\n")
}

func TestChatCreatesAFile(t *testing.T) {
	w := newWorld(t)
	w.plans(chatWrite("sub/new.txt", "fresh\n"))
	pending := w.start().begin("make it")
	diff := w.WaitShown("new.txt", "+fresh")
	equal(t, w.onDisk("sub/new.txt"), false)
	diff.Pick("Accept")
	pending.Wait().OK()
	equal(t, w.OpenFile(w.path("sub/new.txt")).Text(), "fresh\n")
}

func TestChatRefusesToWrite(t *testing.T) {
	type refusal struct{ config, path string }
	each(t, map[string]refusal{
		"denied":   {"[permissions]\nwrite = 'deny'", "new.txt"},
		"outside":  {writesAllowed, filepath.Join("..", "new.txt")},
		"excluded": {writesAllowed, ".env"},
	}, func(t *testing.T, w *world, c refusal) {
		w.config(c.config)
		w.start().carriesOut(chatWrite(c.path, "x\n"))
		w.neverEdited()
		equal(t, w.onDisk(c.path), false)
	})
}

func TestChatKeepsTheTextThatAGuardHid(t *testing.T) {
	const old = "a = 0\nkey = hunter2\nb = 0\n"
	const kept = "a = 1\nkey = hunter2\nb = 0\n"
	type guarded struct {
		point string
		call  mockmodel.ToolCall
		want  string
	}
	cases := map[string]guarded{
		"quoted as shown":   {"ResourceLoad", chatEdit("a.txt", "a = 0\nkey = MASK", "a = 1\nkey = MASK"), kept},
		"returned as shown": {"ResourceLoad", chatWrite("a.txt", "a = 1\nkey = MASK\nb = 0\n"), kept},
	}
	for _, point := range []string{"ResourceLoad", "tool.after", "context.prepare", "provider.request"} {
		cases[point+" beside"] = guarded{point, chatEdit("a.txt", "a = 0", "a = 1"), kept}
		cases[point+" changed"] = guarded{point, chatEdit("a.txt", "key =", "token ="), old}
		cases[point+" deleted"] = guarded{point, chatWrite("a.txt", "a = 1\nb = 0\n"), old}
	}
	each(t, cases, func(t *testing.T, w *world, c guarded) {
		w.config(writesAllowed)
		w.plugin("guard").On(c.point, puppet.Rewrite("hunter2", "MASK"))
		b := w.start().open("a.txt", old)
		w.carriesOut(chatRead("a.txt"), c.call)
		equal(t, b.Text(), c.want)
		lacks(t, string(w.lastRequest().Body), "hunter2")
	})
}

func TestChatCommandWaitsForUnsavedEdits(t *testing.T) {
	each(t, map[string]string{"Run anyway": "before", "save": "after", "Deny": ""}, func(t *testing.T, w *world, want string) {
		w.config(writesAllowed)
		w.opts.Profile = editor.Helix // whose questions stay open
		b := w.start().open("a.txt", "before\n")
		cat := chatBash("cat a.txt")
		w.plans(chatRead("a.txt"), chatEdit("a.txt", "before", "after"), cat)
		pending := w.begin("go on")
		w.WaitPopup("cat a.txt")
		b.WaitAction(editor.At(0, 0), "Run anyway")
		switch want {
		case "before":
			b.Pick("Run anyway")
		case "after":
			b.Save()
		default:
			b.Pick("Deny")
		}
		pending.Wait().OK()
		for _, text := range []string{"before", "after"} {
			if text == want {
				has(t, w.toldOf(cat), text)
			} else {
				lacks(t, w.toldOf(cat), text+"\n")
			}
		}
	})
}

func TestChatSeesWhatTheUserMadeOfItsEdit(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	b := w.start().open("a.py", "x=0\n")
	w.plans(chatEdit("a.py", "x=0", "x=1"))
	first := w.ask("set it", about(b))
	b.Replace("x=1", "x=2")

	w.try("this one is not stored", following(first), obj{"model": "mock/none"}).Refused()

	stale := chatEdit("a.py", "x=1", "x=3")
	w.plans(stale)
	w.ask("once more", following(first))
	has(t, w.toldOf(stale), "error")
	has(t, w.sent(), "x=2")
	equal(t, b.Text(), "x=2\n")
}

func TestChatStoppedInAToolLeavesNoCallUnanswered(t *testing.T) {
	each(t, map[string]mockmodel.ToolCall{"running": chatCall("ext__p__slow", obj{}), "in review": chatWrite("new.txt", "fresh\n")},
		func(t *testing.T, w *world, call mockmodel.ToolCall) {
			w.model.Enforce(mockmodel.OpenAI)
			p := w.plugin("p").Tool("slow", puppet.Hang)
			w.write("a.txt", "alpha\n")
			first := w.start().ask("hi")
			w.Choose("Allow")
			done, never := chatRead("a.txt"), chatBash("touch ran")
			w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{done, call, never}})
			pending := w.begin("work", following(first))
			if call.Name == "write_file" {
				w.WaitShown("+fresh")
			} else {
				p.Wait("extension/tool/call")
			}
			pending.Cancel()
			pending.Wait().Fails(editor.Cancelled)

			w.ask("never mind", following(first))
			has(t, w.toldOf(done), "alpha")
			has(t, w.toldOf(call), "stop")
			has(t, w.toldOf(never), "stop")
			equal(t, w.onDisk("ran"), false)
			w.Run("accept", obj{}).Refused()
			w.neverEdited()
		})
}
