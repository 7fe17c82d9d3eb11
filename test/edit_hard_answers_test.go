package test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// answerCase is a file with its selection marked, and what an answer makes of it.
// No want is a refusal.
type answerCase struct{ file, answer, want string }

func inFence(code string) string { return "```\n" + code + "\n```" }

// editsGive accepts each answer, with more as further arguments of the edit command.
func (w *world) editsGive(more obj, cases map[string]answerCase) {
	w.t.Helper()
	for name, c := range cases {
		b, r := w.openMarked(name, c.file)
		args, before := obj{"instruction": "improve it", "uri": b.URI, "range": r, "wait": true}, b.Text()
		for key, value := range more {
			args[key] = value
		}
		w.says(c.answer)
		reply := w.Run("edit", args)
		if reply.Err == nil {
			w.Run("accept", proposalIn(w.t, reply)).OK()
		}
		if b.Text() != cmp.Or(c.want, before) {
			w.t.Errorf("%s: %s left %q", name, reply, b.Text())
		}
	}
}

func TestEditFindsTheCodeInAnUntidyAnswer(t *testing.T) {
	const line, fixed = "a\n«x := 0\n»b\n", "a\nx := 1\nb\n"
	const template, doc = "const s = `\n```js\nx\n```\n`\n", "/// Use:\n/// ```\n/// f();\n/// ```\nfn f() {}\n"
	newWorld(t).start().editsGive(nil, map[string]answerCase{
		"glued to talk.go":   {line, "修改如下：```go\nx := 1\n```", fixed},
		"talk glued on.go":   {line, "```go\nx := 1\n``` Hope it helps.", fixed},
		"glued to code.go":   {line, "```go\nx := 1```\nDone.", fixed},
		"one line.go":        {line, "```x := 1```", fixed},
		"in a list.go":       {line, "1. Change it:\n   ```go\n   x := 1\n   ```\n2. Run.", fixed},
		"quoting talk.go":    {line, "The line\nx := 0\nis wrong:\n```go\nx := 1\n```", fixed},
		"a glob in talk.go":  {line, "See a/*.go\n```go\nx := 1 /* new */\n```", "a\nx := 1 /* new */\nb\n"},
		"remark after.go":    {line, "x := 1\n\nI changed the value to one.", fixed},
		"remark before.go":   {line, "Voici le code corrigé.\n\nx := 1", fixed},
		"short remarks.go":   {line, "Sure!\n\nx := 1\n\nDone.", fixed},
		"no full stop.go":    {line, "No change needed", ""},
		"semicolon.go":       {line, "It already does that; no change is needed.", ""},
		"a question.go":      {line, "What do you mean?\n\n1. Make it faster\n2. Rename `x`", ""},
		"like talk.vb":       {"«Return f(a) or b\n»", "Return a or b", "Return a or b\n"},
		"deleted.md":         {"a\n«Some words.\n»b\n", "I deleted it:\n```diff\n```", "a\nb\n"},
		"block deleted.md":   {"a\n«```sh\nls\n```\n»b\n", "```\n```", "a\nb\n"},
		"block added.md":     {"«Run it.\n»", "Run it.\n```sh\n```", "Run it.\n```sh\n```\n"},
		"tags.go":            {line, "<code>x := 1</code>", fixed},
		"tags.html":          {"<p>\n«x\n»</p>\n", "<code>x</code>", "<p>\n<code>x</code>\n</p>\n"},
		"numbered.go":        {line, inFence("2: x := 1\n3: y := 2"), "a\nx := 1\ny := 2\nb\n"},
		"keys.yml":           {"1: a\n«2: b\n»", "2: c", "1: a\n2: c\n"},
		"other keys.yml":     {"«a: b\n»", "404: b", "404: b\n"},
		"starts deeper.py":   {"def f():\n    if a:\n«        b()\n    c()\n»", inFence("    b(1)\nc()"), "def f():\n    if a:\n        b(1)\n    c()\n"},
		"diff.go":            {line, "```diff\n-x := 0\n+x := 1\n```", ""},
		"search replace.go":  {line, inFence("<<<<<<< SEARCH\nx := 0\n=======\nx := 1\n>>>>>>> REPLACE"), ""},
		"template.js":        {"«const s = 1\n»", template, template},
		"doc comment.rs":     {"«fn f() {}\n»", doc, doc},
		"comment on top.py":  {"«f(a)\n»", "# It does this:\nf(a)", "# It does this:\nf(a)\n"},
		"a key is no talk.y": {"«a: (1)\n»", "Some long key:\n\n  a: 1", "Some long key:\n\n  a: 1\n"},
	})
}

func TestEditDoesNotDoubleOneSideOfTheSelection(t *testing.T) {
	const file, want = "def f():\n    a = 1\n«    b = 2\n»    c = 3\n    return c\n", "def f():\n    a = 1\n    b = 5\n    c = 3\n    return c\n"
	newWorld(t).start().editsGive(nil, map[string]answerCase{
		"above.py":        {file, inFence("def f():\n    a = 1\n    b = 5"), want},
		"below.py":        {file, inFence("    b = 5\n    c = 3\n    return c"), want},
		"early return.py": {"def f():\n«    a()\n»    return\n", inFence("    if a():\n        return"), "def f():\n    if a():\n        return\n    return\n"},
		"new header.py":   {"def f(a):\n«    return a\n»", inFence("def f(a, b):\n    return a + b"), "def f(a, b):\n    return a + b\n"},
		"new header.go":   {"func f() int {\n«\treturn 1\n»}\n", inFence("func f() uint {\n\treturn 2\n}"), "func f() uint {\n\treturn 2\n}\n"},
		"method.py":       {"class A:\n    def f(self):\n«        a()\n»", inFence("def f(self):\n    b()"), "class A:\n    def f(self):\n        b()\n"},
		"inner block.py":  {"if a > 1:\n«    b()\n»", inFence("if a > 2:\n    b()"), "if a > 1:\n    if a > 2:\n        b()\n"},
		"inner call.py":   {"with open(a) as f:\n«    c()\n»", inFence("with open(b) as g:\n    c()"), "with open(a) as f:\n    with open(b) as g:\n        c()\n"},
		"inner group.js":  {"group('a', () => {\n«  c()\n»})\n", inFence("group('b', () => {\n  c()\n})"), "group('a', () => {\n  group('b', () => {\n    c()\n  })\n})\n"},
		"once more.py":    {"x()\ny()\n«a()\n»b()\n", inFence("x()\ny()\na()"), "x()\ny()\nx()\ny()\na()\nb()\n"},
		"all alike.py":    {"x()\n«x()\n»x()\n", inFence("x()\nx()"), "x()\nx()\nx()\nx()\n"},
		"two sections.py": {"lock()\n«a()\n»unlock()\n", inFence("a()\nunlock()\nlock()\nb()"), "lock()\na()\nunlock()\nlock()\nb()\nunlock()\n"},
	})
}

func TestFixMayGiveOnlyTheLinesThatChange(t *testing.T) {
	const goFile = "package a\n\nimport (\n\t\"fmt\"\n)\n\nfunc f() {\n«\tos.Exit(1)»\n}\n"
	const py = "import sys\n\ndef f():\n    a = 1\n«    os.getcwd()»\n    b = 2\n"
	plain := strings.NewReplacer("«", "", "»", "").Replace
	far := strings.Repeat("pass\n", 400) + "math.pi\n"
	newWorld(t).start().editsGive(obj{"fix": true}, map[string]answerCase{
		"imports.go":      {goFile, inFence("import (\n\t\"fmt\"\n\t\"os\"\n)"), strings.Replace(plain(goFile), "\n)", "\n\t\"os\"\n)", 1)},
		"imports.py":      {py, inFence("import os\nimport sys"), "import os\n" + plain(py)},
		"first import.go": {"package a\n\nfunc f() {\n«\tos.Exit(1)»\n}\n", inFence("package a\n\nimport \"os\""), "package a\n\nimport \"os\"\n\nfunc f() {\n\tos.Exit(1)\n}\n"},
		"a gap.py":        {py, inFence("import os\nimport sys\n\n# ...\n\n    os.getcwd()"), "import os\n" + plain(py)},
		"signature.go":    {"func f() int {\n\tg()\n«\treturn s»\n}\n", inFence("func f() string {\n\tg()\n\treturn s\n}"), "func f() string {\n\tg()\n\treturn s\n}\n"},
		"at margin.js":    {"{\n  o = {\n    x: 1\n«    y: 2»\n  }\n}\n", inFence("o = {\n  x: 1,\n  y: 2\n}"), "{\n  o = {\n    x: 1,\n    y: 2\n  }\n}\n"},
		"like the last.go": {"{\n\tif a == nil {\n\t\treturn err\n\t}\n«\tuse(b)»\n}\n", inFence("\tif b == nil {\n\t\treturn err\n\t}\n\tuse(b)"),
			"{\n\tif a == nil {\n\t\treturn err\n\t}\n\tif b == nil {\n\t\treturn err\n\t}\n\tuse(b)\n}\n"},
		"like the last.py": {"if a is None:\n    return\n«use(b)»\n", inFence("if b is None:\n    return\nuse(b)"), "if a is None:\n    return\nif b is None:\n    return\nuse(b)\n"},
		"inner loop.py":    {"for i in range(n):\n«    f(i, j)»\n", inFence("for j in range(n):\n    f(i, j)"), "for i in range(n):\n    for j in range(n):\n        f(i, j)\n"},
		"inner check.js": {"if (user.name) {\n«  f(user.home.city)»\n}\n", inFence("if (user.home) {\n  f(user.home.city)\n}"),
			"if (user.name) {\n  if (user.home) {\n    f(user.home.city)\n  }\n}\n"},
		"own loop.go":     {"{\n\tfor _, v := range a {\n«\t\tf(i, v)»\n\t}\n}\n", inFence("\tfor i, v := range a {\n\t\tf(i, v)\n\t}"), "{\n\tfor i, v := range a {\n\t\tf(i, v)\n\t}\n}\n"},
		"comma.json":      {"{\n  \"a\": 1\n«  \"b\": 2»\n}\n", inFence("  \"a\": 1,"), "{\n  \"a\": 1,\n  \"b\": 2\n}\n"},
		"keyword.js":      {"const n = 1\n«n = 2»\n", inFence("let n = 1\nn = 2"), "let n = 1\nn = 2\n"},
		"new line.py":     {"self.x = x\n«use(self.y)»\n", inFence("self.y = x\nuse(self.y)"), "self.x = x\nself.y = x\nuse(self.y)\n"},
		"respelt.py":      {"totl = 0\n«use(total)»\n", inFence("total = 0\nuse(total)"), "total = 0\nuse(total)\n"},
		"only respelt.py": {"totl = 0\nn = 1\n«show(n, total)»\n", inFence("total = 0"), "total = 0\nn = 1\nshow(n, total)\n"},
		"two above.py":    {"ttoal = 0\nn = 1\n«show(n, total)»\n", inFence("total = 0\nn = 1"), "total = 0\nn = 1\nshow(n, total)\n"},
		"used far off.py": {"import math\n«cmath.exp(1)»\n" + far, inFence("import cmath\ncmath.exp(1)"), "import math\nimport cmath\ncmath.exp(1)\n" + far},
		"like a name.py":  {"def user():\n    return 1\n«users()»\n", inFence("def users():\n    return []\nusers()"), "def user():\n    return 1\ndef users():\n    return []\nusers()\n"},
		"both used.py":    {"row = []\n«use(row, rows)»\n", inFence("rows = []\nuse(row, rows)"), "row = []\nrows = []\nuse(row, rows)\n"},
		"docstring.py":    {"\"\"\"\n«Tne end.»\n\"\"\"\n", inFence("The end.\n\"\"\""), "\"\"\"\nThe end.\n\"\"\"\n"},
		"rewritten.py":    {py, inFence("    a = 1\n    pass"), strings.Replace(plain(py), "os.getcwd()", "pass", 1)},
		"deleted.py":      {py, inFence("    a = 1\n    b = 2"), strings.Replace(plain(py), "    os.getcwd()\n", "", 1)},
	})
}

func TestACommentMayTakeThePlaceOfCode(t *testing.T) {
	const long = "«func f() {\n\ta()\n\tb()\n\tc()\n\td()\n\te()\n}\n»"
	w := newWorld(t).start()
	w.editsGive(nil, map[string]answerCase{
		"two lines.go":  {"{\n«\ta()\n\tb()\n»}\n", inFence("\t// The caller does both."), "{\n\t// The caller does both.\n}\n"},
		"of the next.c": {"«a();\nb();\nc();\n»", inFence("// c sets itself up.\nc();"), "// c sets itself up.\nc();\n"},
		"elided.go":     {long, inFence("func f() {\n\t// wie zuvor\n\te()\n}"), ""},
		"all elided.go": {long, inFence("// wie zuvor"), ""},
	})
	w.editsGive(obj{"instruction": "Put a note here that f has moved to the store, or just ... as its body"}, map[string]answerCase{
		"dictated.go": {long, inFence("func f() {\n\t// f has moved\n}"), "func f() {\n\t// f has moved\n}\n"},
		"reworded.go": {long, inFence("// Moved to package store."), "// Moved to package store.\n"},
		"stub.py":     {"«def f():\n    a()\n    b()\n»", inFence("def f():\n    ..."), "def f():\n    ...\n"},
	})
}

func TestAnEditWithoutReviewStillWarns(t *testing.T) {
	w := newWorld(t)
	w.config("[edit]\nreview = false")
	b := w.start().open("a.go", editSource)
	w.editWith(b, b.Find(editSource), "func f() {\n\t// TODO: write it\n}\n").OK()
	w.WaitPopup("a.go was edited", "Code is gone")
}

func TestEditOutlastsAFormatter(t *testing.T) {
	const old = "def a():\n    run(z)\n\ndef b( z ):\n    t = 'b'\n    run(z)\n    u = 'c'\n"
	w := newWorld(t).start()
	for name, format := range map[string]*strings.Replacer{
		"quotes":       strings.NewReplacer("'", `"`),
		"semicolons":   strings.NewReplacer("'\n", "';\n"),
		"line endings": strings.NewReplacer("\n", "\r\n"),
	} {
		b := w.open(name+".py", old)
		id := proposalIn(t, w.editWith(b, editor.Span(5, 4, 5, 7), "stop"))
		b.SetText(format.Replace(old))
		w.Run("accept", id).OK()
		equal(t, b.Text(), format.Replace(strings.Replace(old, "'\n    run", "'\n    stop", 1)))
	}
}
