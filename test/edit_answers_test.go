package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// openMarked opens a file whose selection is marked «so».
func (w *world) openMarked(name, marked string) (*editor.Buffer, editor.Range) {
	before, rest, _ := strings.Cut(marked, "«")
	selected, after, _ := strings.Cut(rest, "»")
	b := w.open(name, before+selected+after)
	return b, editor.Range{Start: b.Find(before).End, End: b.Find(before + selected).End}
}

func TestEditFitsTheAnswerToTheFile(t *testing.T) {
	const line, fixed = "a\n«x := 0\n»b\n", "a\nx := 1\nb\n"
	w := newWorld(t).start()
	for name, c := range map[string]struct{ file, answer, want string }{ // ¦ ends a chunk
		"lf answer.go":          {"a\r\n«b\r\n»c\r\n", "x\ny", "a\r\nx\r\ny\r\nc\r\n"},
		"crlf answer.go":        {"a\r\n«b\r\n»c\r\n", "```go\r\nx\r¦\ny\r\n```\r\n", "a\r\nx\r\ny\r\nc\r\n"},
		"crlf into lf.go":       {"a\n«b\n»c\n", "x\r\ny\r\n", "a\nx\ny\nc\n"},
		"mixed endings.go":      {"«a\nb\r\nc\n»", "a\nb\nC\n", "a\nb\r\nC\n"},
		"final newline.go":      {"a\n«b\n»", "x", "a\nx\n"},
		"no final newline.go":   {"a\n«b»", "x\n", "a\nx"},
		"byte order mark.go":    {"«\ufeffa\nb\n»", "a\nB\n", "\ufeffa\nB\n"},
		"blank edges.go":        {"a\n«\nb\n\n»c\n", "B", "a\n\nB\n\nc\n"},
		"part of a line.go":     {"f(«a», b)\n", "```go\nz\n```\n", "f(z, b)\n"},
		"insert in a line.go":   {"f(«»)\n", "a, b\n", "f(a, b)\n"},
		"insert a line.go":      {"a\n«»b\n", "```go\nnew\n```", "a\nnew\nb\n"},
		"empty file.go":         {"«»", "package a\n", "package a\n"},
		"dedented.py":           {"def f():\n«    if a:\n        b()\n»", "if z:\n    b()", "def f():\n    if z:\n        b()\n"},
		"indented.py":           {"def f():\n«    a()\n»", "    z()\n    y()\n", "def f():\n    z()\n    y()\n"},
		"first line trimmed.py": {"def f():\n«    a()\n    b()\n»", "z()\n    b()", "def f():\n    z()\n    b()\n"},
		"after the indent.py":   {"def f():\n    «a()\n    b()»\n", "z()\n    b()", "def f():\n    z()\n    b()\n"},
		"indent repeated.py":    {"def f():\n    «a()\n    b()»\n", "    z()\n    b()", "def f():\n    z()\n    b()\n"},
		"indent left out.py":    {"def f():\n    «a()\n    b()»\n", "z()\nb()", "def f():\n    z()\n    b()\n"},
		"spaces for tabs.go":    {"{\n«\tif a {\n\t\tb()\n\t}\n»}\n", "    if z {\n        b()\n    }", "{\n\tif z {\n\t\tb()\n\t}\n}\n"},
		"tabs for spaces.py":    {"«def f():\n    a()\n»", "def f():\n\tz()\n", "def f():\n    z()\n"},
		"block comment.js":      {"«function f() {\n\ta()\n}\n»", "/**\n * F.\n */\nfunction f() {\n\ta()\n}", "/**\n * F.\n */\nfunction f() {\n\ta()\n}\n"},
		"spaces in a string.go": {"«func f() {\n\ts := `\n    kept\n`\n}\n»", "func g() {\n\ts := `\n    kept\n`\n}", "func g() {\n\ts := `\n    kept\n`\n}\n"},

		"fence.go":              {line, "``¦`go\nx := 1\n`¦``", fixed},
		"tildes.go":             {line, "~~~\nx := 1\n~~~\n", fixed},
		"prose.go":              {line, "Here you go:\n\n```go\nx := 1\n```\n\nIt is now one.", fixed},
		"announced.go":          {line, "Here is the updated code:\n\nx := 1", fixed},
		"line repeated.go":      {"\tf(«a», b)\n", "f(z, b)", "\tf(z, b)\n"},
		"head repeated.go":      {"\tx := «0»\nb\n", "x := 1", "\tx := 1\nb\n"},
		"all repeated.go":       {"func f() {\n«\ta()\n»\tb()\n}\n", "func f() {\n\tz()\n\tb()\n}", "func f() {\n\tz()\n\tb()\n}\n"},
		"like its neighbour.go": {"a()\n«b()\n»c()\n", "a()\nz()", "a()\na()\nz()\nc()\n"},
		"parentheses.go":        {"(«a»)\n", "(a)+(b)", "((a)+(b))\n"},
		"think.go":              {line, "<thi¦nk>hm</think>\n¦x := 1", fixed},
		"think and fence.go":    {line, "\n<think>\n```go\nx := 9\n```\n</th¦ink>\n\n```go\nx := 1\n```", fixed},
		"think unopened.go":     {line, "hm, one\n</think>\n\nx := 1", fixed},

		"tag in a string.go":   {line, `x := "<think>hm</think>"`, "a\nx := \"<think>hm</think>\"\nb\n"},
		"end tag in string.go": {line, `x := "</think>"`, "a\nx := \"</think>\"\nb\n"},
		"tag after a tag.go":   {line, "<think>hm</think>x := \"</think>\"", "a\nx := \"</think>\"\nb\n"},
		"tag in the file.xml":  {"«<think>a</think>\n<b/>\n»", "```xml\n<think>z</think>\n<b/>\n```", "<think>z</think>\n<b/>\n"},
		"fence in a string.go": {"«s := ``\n»", "s := \"```\"", "s := \"```\"\n"},
		"docstring.py":         {"«def f():\n    pass\n»", "def f():\n    \"\"\"Use:\n    ```\n    f()\n    ```\n    \"\"\"\n", "def f():\n    \"\"\"Use:\n    ```\n    f()\n    ```\n    \"\"\"\n"},
		"new fence in code.py": {"«s = ''\n»", "s = '''\n```\nf()\n```\n'''\n", "s = '''\n```\nf()\n```\n'''\n"},
		"fence in a fence.py":  {"«s = ''\n»", "```python\ns = '''\n```\nf()\n```\n'''\n```", "s = '''\n```\nf()\n```\n'''\n"},
		"own fence.md":         {"«```sh\nls\n```\n»", "```sh\nls -l\n```", "```sh\nls -l\n```\n"},
		"prose and fence.md":   {"«Run ls.\n»", "Run:\n\n```sh\nls\n```\n\nDone.", "Run:\n\n```sh\nls\n```\n\nDone.\n"},
		"wrapped.md":           {"«Run ls.\n»", "```markdown\nRun:\n```sh\nls\n```\n```", "Run:\n```sh\nls\n```\n"},
		"wrapped longer.md":    {"«```sh\nls\n```\n»", "````\n```sh\nls -l\n```\n````", "```sh\nls -l\n```\n"},
		"two fences.md":        {"«Run ls.\n»", "```sh\nls\n```\nor\n```sh\ndir\n```", "```sh\nls\n```\nor\n```sh\ndir\n```\n"},
		"inside a fence.md":    {"```sh\n«ls\n»```\n", "```sh\nls -l\n```", "```sh\nls -l\n```\n"},

		"spread.js":       {"«f(a)\n»", "f(\n  ...rest\n)", "f(\n  ...rest\n)\n"},
		"stub.py":         {"«def f(): pass\n»", "def f():\n    ...", "def f():\n    ...\n"},
		"own ellipsis.go": {"«a()\n// ... existing code ...\n»", "z()\n// ... existing code ...", "z()\n// ... existing code ...\n"},
		"real comment.go": {"«a()\nb()\n»", "// The rest of the line is a comment.\nz()", "// The rest of the line is a comment.\nz()\n"},
	} {
		b, r := w.openMarked(name, c.file)
		reply := w.editWith(b, r, strings.Split(c.answer, "¦")...)
		if reply.Err != nil {
			t.Errorf("%s: %v", name, reply.Err)
			continue
		}
		w.Run("accept", proposalIn(t, reply)).OK()
		if b.Text() != c.want {
			t.Errorf("%s: got %q, want %q", name, b.Text(), c.want)
		}
	}
}

func TestEditRefusesAnUnusableAnswer(t *testing.T) {
	const body = "func f() {\n\ta()\n\tb()\n\tc()\n\td()\n}\n"
	text := func(s string) mockmodel.Reply { return mockmodel.Reply{Text: []string{s}} }
	elided := func(s string) mockmodel.Reply { return text("func g() {\n\t" + s + "\n}\n") }
	w := newWorld(t)
	w.config("[edit]\nreview = false")
	w.start()
	for name, c := range map[string]struct {
		reply mockmodel.Reply
		why   string
	}{
		"nothing":        {mockmodel.Reply{}, ""},
		"blank":          {text(" \n\n"), ""},
		"reasoning":      {mockmodel.Reply{Reasoning: []string{"hm"}}, "reasoning"},
		"think":          {text("<think>hm</think>\n"), "reasoning"},
		"endless think":  {text("<think>hm, x := 1"), "reasoning"},
		"token limit":    {mockmodel.Reply{Text: []string{"func g() {"}, Finish: "length"}, ""},
		"filtered":       {mockmodel.Reply{Text: []string{"func g() {"}, Finish: "content_filter"}, ""},
		"dropped":        {mockmodel.Reply{Text: []string{"func g() {"}, Cut: true}, ""},
		"open fence":     {text("```go\nfunc g() {\n\ta()"), ""},
		"prose and open": {text("Here it is:\n```go\nfunc g() {\n\ta()"), ""},
		"two blocks":     {text("Before:\n```go\na()\n```\nAfter:\n```go\nb()\n```"), ""},
		"two bare":       {text("```go\na()\n```\nor\n```go\nb()\n```"), ""},
		"apology":        {text("I'm sorry, but I can't help with that."), "declined"},
		"existing code":  {elided("// ... existing code ..."), "existing code"},
		"rest":           {elided("# rest of the function remains the same"), "rest of"},
		"unchanged":      {elided("/* … unchanged … */"), "unchanged"},
		"markup":         {elided("<!-- existing code here -->"), "existing code"},
		"dots":           {elided("// ..."), "..."},
		"bare dots":      {elided("..."), "..."},
		"on one line":    {text("func g() { /* ... existing code ... */ }"), "existing code"},
	} {
		b := w.open(name+".go", body)
		w.model.Script(c.reply)
		reply := w.beginEdit(b.URI, b.Find(body)).Wait()
		if reply.Err == nil || reply.Err.Code != editor.RequestFailed || !strings.Contains(reply.Err.Message, c.why) || b.Text() != body {
			t.Errorf("%s: got %s and %q", name, reply, b.Text())
		}
	}
}

func TestEditDoesNotTakeTheFilesOwnTagForReasoning(t *testing.T) {
	w := newWorld(t).start()
	b, r := w.openMarked("a.xml", "«<think>a</think>\n<b/>\n»")
	w.editWith(b, r, "<think>z</think>\n<b/>").Refused("<think>")
}

func TestEditInTheBackgroundSaysWhyItFailed(t *testing.T) {
	w := newWorld(t)
	b := w.start().open("a.go", editSource)
	w.says("<think>hm</think>")
	w.Run("edit", obj{"instruction": "improve it", "uri": b.URI, "range": b.Find("0")}).OK()
	w.WaitPopup("reasoning")
	w.neverEdited()
}
