package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestEditTakesAnAnswerApartByStructure(t *testing.T) {
	const line, block, fixed = "a\n«x := 0\n»b\n", "\n```go\nx := 1\n```\n", "a\nx := 1\nb\n"
	w := newWorld(t).start()
	for name, c := range map[string]struct{ file, answer, want string }{
		"inline code.go": {line, "I changed `0` to `1`:" + block, fixed},
		"heading.go":     {line, "## Fixed\n" + block + "\n- one", fixed},
		"chinese.go":     {line, "这是修改后的代码：" + block + "希望有帮助。", fixed},
		"no fence.go":    {line, "这是修改后的代码：\n\nx := 1", fixed},
		"unknown.yml":    {"«a: 0\n»", "voilà\n```yaml\na: 1\n```", "a: 1\n"},
		"prose.md":       {"«Thw cat sat.\n»", "Korrigiert:\n```\nThe cat sat.\n```", "The cat sat.\n"},
		"numbers.go":     {line, "2→x := 1", fixed},
		"comment.py":     {"«def f(a):\n    return a\n»", "def f(a):\n    # The input remains unchanged.\n    return a[:]", "def f(a):\n    # The input remains unchanged.\n    return a[:]\n"},
		"deleted.go":     {"a\n«func f() {\n}\n»b\n", "```go\n```", "a\nb\n"},
		"to spaces.go":   {"«{\n\ta()\n}\n»", "{\n  a()\n}", "{\n  a()\n}\n"},
		"whole file.py":  {"import a\n\ndef f():\n«    x()\n»    y()\n", "import b\nimport a\n\ndef f():\n    b.x()\n    y()\n", "import b\nimport a\n\ndef f():\n    b.x()\n    y()\n"},
	} {
		b, r := w.openMarked(name, c.file)
		reply := w.editWith(b, r, c.answer)
		if reply.Err == nil {
			w.Run("accept", proposalIn(t, reply)).OK()
		}
		if b.Text() != c.want {
			t.Errorf("%s: %s left %q", name, reply, b.Text())
		}
	}
	b := w.open("refused.go", editSource)
	w.editWith(b, b.Find(editSource), "func f() {\n\t// 其余代码保持不变\n}").Refused("elided")
	w.editWith(b, b.Find(editSource), "抱歉，我无法完成这个请求。").Refused("in words")
}

func TestEditWarnsOfADoubt(t *testing.T) {
	const answer = "func f() {\n\t// TODO: write it\n}\n"
	each(t, map[string]editor.Profile{"plain": editor.Plain, "rich": editor.Rich}, func(t *testing.T, w *world, p editor.Profile) {
		w.opts.Profile = p
		w.proposeEdit(w.start().open("a.go", editSource), editSource, answer)
		if p == editor.Rich {
			w.WaitFor("reasonix/proposal", `"warnings":["Code is gone`)
		} else {
			w.WaitShown("Warning:", "Code is gone")
		}
	})
}

func TestEditWarnsOfAnAnswerThatMayHoldTalk(t *testing.T) {
	w := newWorld(t)
	w.proposeEdit(w.start().open("a.js", "x = 0\n"), "x = 0", "`x = 1`")
	w.WaitShown("Warning:", "no talk or markup")
}

func TestFixHasRoomAndDoublesNothing(t *testing.T) {
	const json, validJSON = "{\n  \"a\": 1\n«  \"b\": 2»\n}\n", "{\n  \"a\": 1,\n  \"b\": 2\n}\n"
	const py, validPy = "import sys\n\ndef f():\n    a = 1\n«    os.getcwd()»\n    b = 2\n", "import sys\nimport os\n\ndef f():\n    a = 1\n    os.getcwd()\n    b = 2\n"
	w := newWorld(t).start()
	for name, c := range map[string]struct{ file, answer, want string }{
		"line above.json": {json, "  \"a\": 1,\n  \"b\": 2", validJSON},
		"only above.json": {json, "{\n  \"a\": 1,\n  \"b\": 2", validJSON},
		"all.json":        {json, validJSON, validJSON},
		"all.py":          {py, validPy, validPy},
		"from the top.py": {py, strings.TrimSuffix(validPy, "    b = 2\n"), validPy},
		"two pieces.py":   {py, "import sys\nimport os\n\n    os.getcwd()", validPy},
		"just a line.py":  {py, "    sys.exit()", "import sys\n\ndef f():\n    a = 1\n    sys.exit()\n    b = 2\n"},
		"own brace.go":    {"func f() {\n«\tuse(x)»\n}\n", "if ok {\n\tuse(x)\n}", "func f() {\n\tif ok {\n\t\tuse(x)\n\t}\n}\n"},
	} {
		b, r := w.openMarked(name, c.file)
		var actions []editor.Action
		w.Call("textDocument/codeAction", obj{"textDocument": b.ID(), "range": r, "context": obj{"diagnostics": []obj{{"range": r, "message": "wrong"}}}}).Into(&actions)
		w.says("```\n" + c.answer + "\n```")
		for _, a := range actions {
			if strings.Contains(a.Title, "Fix with") {
				w.RunAction(a).OK()
			}
		}
		w.WaitShown("b/" + name).Pick("Accept")
		if b.Text() != c.want {
			t.Errorf("%s: got %q", name, b.Text())
		}
	}
}

func TestEditFileMatchesAndChecks(t *testing.T) {
	const tabs = "if a {\n\tb()\n}\nif c {\n\tb()\n}\n"
	w := newWorld(t)
	w.config(writesAllowed)
	w.plugin("guard").On("ResourceLoad", puppet.Rewrite("hunter2", "MASK"))
	w.start()
	all := func(old, text string) obj { return obj{"old_string": old, "new_string": text, "replace_all": true} }
	one := func(old, text string) obj { return obj{"old_string": old, "new_string": text} }
	for name, c := range map[string]struct {
		file       string
		args       obj
		want, told string // no want leaves the file alone
	}{
		"all.go":       {"a(a)\nk = hunter2\na\n", all("a", "z"), "z(z)\nk = hunter2\nz\n", ""},
		"spaces.go":    {tabs, one("if a {\n    b()", "if a {\n    if z {\n        b()\n    }"), "if a {\n\tif z {\n\t\tb()\n\t}\n}\nif c {\n\tb()\n}\n", ""},
		"ambiguous.go": {tabs, one("    b()", "    z()"), "", "spaces where the file has tabs"},
		"nearest.go":   {"open(path)\nkey = hunter2\n", one("open(file)\nkey = MASK", "x"), "", "1→open(path)\n2→key = MASK"},
		"numbers.go":   {"a\nb\n", one("1→a\n2→b", "1→a\n2→z"), "a\nz\n", "line numbers"},
		"joined.go":    {"a\nb\n", one("a\n", "a "), "a b\n", ""},
		"a.json":       {"{\"a\": 1,\n\"b\": 2}\n", one("1,", "1"), "{\"a\": 1\n\"b\": 2}\n", "invalid at line 2"},
		"a.geojson":    {"[1, 2]\n", one(",", ""), "[1 2]\n", "valid JSON"},
		"a.jsonl":      {"[1]\n[2]\n", one("2]", "2"), "[1]\n[2\n", "invalid at line 2"},
		"a.yml":        {"a: 1\n---\nb: 2\n", one("2", "2: 3"), "a: 1\n---\nb: 2: 3\n", "valid YAML"},
		"a.ipynb":      {"{\"cells\": [\"x\"]}\n", one("x", "\"x"), "{\"cells\": [\"\"x\"]}\n", "valid JSON"},
	} {
		b := w.open(name, c.file)
		c.args["path"] = name
		told := w.carriesOut(chatRead(name), chatCall("edit_file", c.args))
		if c.want == "" {
			c.want = c.file
		}
		if b.Text() != c.want || !strings.Contains(told, c.told) {
			t.Errorf("%s: got %q, and the model was told %q", name, b.Text(), told)
		}
	}
}

func TestWriteFileTakesOffAFenceAndChecksANewFile(t *testing.T) {
	const fenced = "```python\nb = 2\n```\n"
	w := newWorld(t)
	w.config(writesAllowed)
	w.start().open("old.py", "a = 1\n")
	for name, c := range map[string]struct{ content, want, told string }{
		"old.py":   {fenced, "b = 2\n", "fence"},
		"new.py":   {fenced, "b = 2\n", "fence"},
		"new.md":   {fenced, fenced, ""},
		"new.json": {"{\n\"a\": 1,}\n", "{\n\"a\": 1,}\n", "not valid JSON, from line 2"},
	} {
		has(t, w.carriesOut(chatRead(name), chatWrite(name, c.content)), c.told)
		equal(t, w.Buffer(w.uri(name)).Text(), c.want)
	}
}

func TestJSONThatALaterEditMendsGetsNoWarning(t *testing.T) {
	w := newWorld(t)
	w.config(writesAllowed)
	b := w.start().open("a.json", "{\n\"a\": 1\n}\n")
	first, second := chatEdit("a.json", "1", "1,"), chatEdit("a.json", "}", "\"b\": 2\n}")
	w.model.Script(mockmodel.Reply{ToolCalls: []mockmodel.ToolCall{first, second}})
	w.says("Done.")
	w.ask("add b", about(b))
	equal(t, b.Text(), "{\n\"a\": 1,\n\"b\": 2\n}\n")
	lacks(t, w.toldOf(first)+w.toldOf(second), "invalid")
}

func TestNoMaskReachesANewFile(t *testing.T) {
	points := map[string]string{"load": "ResourceLoad", "tool": "tool.after", "context": "context.prepare", "request": "provider.request"}
	each(t, points, func(t *testing.T, w *world, point string) {
		w.config(writesAllowed)
		w.plugin("guard").On(point, puppet.Rewrite("hunter2", "MASK"))
		w.start().open("a.txt", "key = hunter2\n")
		has(t, w.carriesOut(chatRead("a.txt"), chatWrite("b.txt", "token: MASK\n")), "mask")
		w.neverEdited()
	})
}
