package complete

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

type cleanCase struct{ name, buffer, answer, want string }

// siteAt is the place of the ‸ in a buffer.
func siteAt(buffer, language string, chat bool) *site {
	before, after, _ := strings.Cut(buffer, "‸")
	s := newSite(&workspace.Document{Text: workspace.NewText(before + after), LanguageID: language}, len(before))
	s.chat = chat
	return s
}

// checkClean also checks that stopping the stream early never changes the result.
func checkClean(t *testing.T, language string, chat bool, cases []cleanCase) {
	t.Helper()
	for _, c := range cases {
		s := siteAt(c.buffer, language, chat)
		if got, _ := s.clean(c.answer, finished); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			continue
		}
		for n := range c.answer {
			if _, whole := s.clean(c.answer[:n], streaming); whole {
				if got, _ := s.clean(c.answer[:n], finished); got != c.want {
					t.Errorf("%s: stopped at %q, got %q, want %q", c.name, c.answer[:n], got, c.want)
				}
				break
			}
		}
	}
}

const emptyBody = "func f() {\n\t‸\n}\n"

func TestCleanBalancesBrackets(t *testing.T) {
	checkClean(t, "go", false, []cleanCase{
		{"doubled", "f(‸)\n", "a, b)", "a, b"},
		{"doubled, with more", "f(‸);\n", "a);\ng();", "a"},
		{"its own", "f(‸)\n", "g(x)", "g(x)"},
		{"its own and ours", "f(‸)\n", "g(x))", "g(x)"},
		{"still due", "{\n\tf(‸\n}\n", "a)", "a)"},
		{"inner still due", "f(g(‸)\n", "a))", "a)"},
		{"one argument of two", "f(g(‸)\n", "a), b", "a), b"},
		{"outer closed below", "f(g(‸),\n\tb)\n", "a)", "a"},
		{"before a block", "if f(‸) {\n", "a) {", "a"},
		{"chained", "f(‸)\n", "a).g(b", "a"},
		{"another kind", "f(a[‸)\n", "0])", "0]"},
		{"due inside a call", "g(\n\tf(‸\n)\n", "a),", "a),"},
		{"in a string", "f(‸)\n", `":)"`, `":)"`},
		{"after an escape", "f(‸)\n", `"\")"`, `"\")"`},
		{"in a character", "f(‸)\n", `')'`, `')'`},
		{"in a comment", emptyBody, "a() // }\n\tb()", "a() // }\n\tb()"},
		{"in a raw string", emptyBody, "a(`}`)", "a(`}`)"},
		{"a URL", "f(‸)\n", `"http://a")`, `"http://a"`},
		{"lifetimes", "fn f(‸) {\n", "a: &'a A, b: &'a B)", "a: &'a A, b: &'a B"},
		{"lifetimes around a bracket", "fn f<'a>(‸) {\n", "a: &'a A) {\n", "a: &'a A"},
		{"closed string", "f(\"‸\")\n", `hello")`, "hello"},
		{"closed character string", "f('‸')\n", `hello')`, "hello"},
		{"open string", "f(\"‸\n", `hello")`, `hello")`},
		{"a literal of many lines", "f(‸)\n", "T{\n\ta: 1,\n})\ng()", "T{\n\ta: 1,\n}"},
		{"between braces", "if a {‸}\n", "\n\tb()\n}\nc()", "\n\tb()\n"},
		{"block closed below", emptyBody, "a()\n}\n\nfunc g() {}", "a()"},
		{"block closed below, from its opener", "func f() {‸\n}\n", "\n\ta()\n}", "\n\ta()"},
		{"block still open", "func f() {\n\tif a {‸\n}\n", "\n\t\tb()\n\t}\n}", "\n\t\tb()\n\t}"},
		{"an escape in a pattern", "s.replace(‸)\n", `/\)/g, '')`, `/\)/g, ''`},
		{"a class in a pattern", "s.replace(‸)\n", `/[)"]/g, '')`, `/[)"]/g, ''`},
		{"a slash in a class", "s.split(‸)\n", `/[/)]/)`, `/[/)]/`},
		{"in a block comment", "f(‸)\n", "a /* :) */, b)", "a /* :) */, b"},
		{"division", "f(‸)\n", "a / b) / c", "a / b"},
		{"else, above its body", "if a {\n\tb()\n‸\n\tc()\n}\n", "} else {", "} else {"},
		{"else, running into its body", "if a {\n\tb()\n‸\n\tc()\n}\n", "} else {\n\tc()\n}", "} else {"},
		{"else, closed below", "if a {\n\t‸\n}\n", "b()\n} else {\n\tc()\n}\nd()", "b()\n} else {\n\tc()"},
		{"another else below", "if a {\n\t‸\n} else {\n}\n", "b()\n} else if c {\n\td()", "b()"},
		{"only the closer", emptyBody, "\n}", ""},
		{"else", "{\n\tif a {\n\t\t‸\n}\n", "b()\n\t} else {\n\t\tc()\n\t}\n}", "b()\n\t} else {\n\t\tc()\n\t}"},
	})
}

func TestCleanEndsWithTheBlock(t *testing.T) {
	checkClean(t, "python", false, []cleanCase{
		{"inside a line", "x = ‸ + 1\n", "a\ny = 2", "a"},
		{"dedent", "def f():\n    ‸\n", "a()\n    b()\ndef g():", "a()\n    b()"},
		{"blank line", "def f():\n    ‸\n", "a()\n\n    b()", "a()"},
		{"blank line in a suite", "def f():‸\n", "\n    a()\n\n    b()\n\ndef g():", "\n    a()\n\n    b()"},
		{"floor division", "f(‸)\n", "a // 2)", "a // 2"},
		{"a loop", "‸\n", strings.Repeat("a()\n", 40), "a()"},
		{"CRLF", "def f():\r\n    ‸\r\n", "a()\r\n    b()\r\n", "a()\n    b()"},
	})
}

func TestCleanDropsWhatFollows(t *testing.T) {
	checkClean(t, "go", false, []cleanCase{
		{"next line", "‸\nreturn b\n", "return b", ""},
		{"next line, begun", "ret‸\n\nreturn b\n", "urn b", ""},
		{"runs into it", "\t‸\n\treturn b\n", "b++\n\treturn b\n", "b++"},
		{"runs into its body", "‸\n\tb()\n}\n", "if a {\n\tb()\n}\nc()", "if a {"},
		{"same line, deeper", "\t‸\n\treturn b\n", "if a {\n\t\treturn b\n\t}", "if a {\n\t\treturn b\n\t}"},
		{"begins like it", "\t‸\n\treturn b\n", "a()\n\treturn b + 1", "a()\n\treturn b + 1"},
		{"rest of the line", "x := ‸a + b\n", "a + b", ""},
		{"end of the line", "if ‸ {\n\ta()\n}\n", "ok {\n\ta()\n}", "ok"},
		{"semicolon", "x = ‸;\n", "a;", "a"},
		{"one letter", "x = ‸s\n", "class", "class"},
		{"doubled space", "x := ‸\n", " a", "a"},
		{"blank", "x := ‸\n", " \n\t\n", ""},
	})
}

func TestCleanUnwraps(t *testing.T) {
	checkClean(t, "go", true, []cleanCase{
		{"fence", "x := ‸\n", "```go\na()\n```\nDone.", "a()"},
		{"talk", "x := ‸\n", "Here it is:\n```go\na()\n```", "a()"},
		{"talk in Chinese", "x := ‸\n", "这是代码：\n```go\na()\n```", "a()"},
		{"sentences", "f(‸)\n", "Sure.\n\nThis should do\n```go\na\n```", "a"},
		{"a heading", "x := ‸\n", "## Completion\n```go\na()\n```", "a()"},
		{"a sentence in a comment", "// ‸\n", "Adds one.\nfunc inc() {}", "Adds one.\nfunc inc() {}"},
		{"talk and a gap", "x := ‸\n", "Here it is:\n\n```go\na()\n```", "a()"},
		{"talk, inside a line", "f(‸)\n", "Here it is:\n```go\na\n```", "a"},
		{"fence on one line", "x := ‸\n", "```a()```", "a()"},
		{"empty fence", "x := ‸\n", "```go\n```", ""},
		{"fence in a string", "x := ‸\n", "\"```\"", "\"```\""},
		{"thinking", "x := ‸\n", "<think>a)\n\nb</think>\na()", "a()"},
		{"only thinking", "x := ‸\n", "<think>hm", ""},
		{"marker", "x := ‸\n", "a()<|endoftext|>b", "a()"},
		{"echo", "\tx := ‸\n", "\tx := a()", "a()"},
		{"echo, not indented", "\tx := ‸\n", "x := a()", "a()"},
		{"a body with no line break", "def mean(xs):‸\n", "    return sum(xs) / len(xs)", "\n    return sum(xs) / len(xs)"},
		{"a body after a space", "def f(): ‸\n", "    return 1", "\n    return 1"},
		{"a body that was trimmed", "def f(xs):‸\n", "n = len(xs)\n    return n", "\n    n = len(xs)\n    return n"},
		{"a path's next name", "let c = Command::‸\n", "new(a)\n    .arg(b);", "new(a)\n    .arg(b);"},
		{"the rest of an operator", "std:‸\n", ":cout << a\n    << b;", ":cout << a\n    << b;"},
		{"an example in a docstring", "    \"\"\"‸\n", "Adds one.\n\n    ```python\n    inc(1)\n    ```", "Adds one."},
		{"a value of several lines", "a:‸\n", "f(1,\n  2)", "f(1,\n  2)"},
		{"a body with a comment", "function f() {‸\n}\n", "  // one\n  return 1", "\n  // one\n  return 1"},
		{"a fenced body", "\tif a {‸\n\t}\n", "```go\n\t\tb()\n```", "\n\t\tb()"},
		{"the next statement", "    a = 1‸\n", "    b = 2", "\n    b = 2"},
		{"a comment after code", "a = 1‸\n", "  # one", "  # one"},
		{"an aligned field", "\tname‸\n", "   string", "   string"},
		{"label", "switch a {\n‸\n}\n", "case 1:\n\tb()", "case 1:\n\tb()"},
	})
	checkClean(t, "markdown", false, []cleanCase{{"fence in Markdown", "‸\n", "```go\na()\n```", "```go\na()\n```"}})
}

func TestCleanDropsTheLineThatTheTokenLimitCut(t *testing.T) {
	for answer, want := range map[string]string{"a()\n\tb(1, ": "a()", "a + b": "a + b"} {
		if got, _ := siteAt(emptyBody, "go", false).clean(answer, cutOff); got != want {
			t.Errorf("%q: got %q, want %q", answer, got, want)
		}
	}
}

func FuzzClean(f *testing.F) {
	f.Add("f(‸)\n", "a, \"b\")\n}", true)
	f.Add(emptyBody, "```go\nif a {\n\t}\n```", false)
	f.Fuzz(func(t *testing.T, buffer, answer string, chat bool) {
		for p := range cutOff + 1 {
			if got, _ := siteAt(buffer, "go", chat).clean(answer, p); !strings.Contains(workspace.LF(answer), strings.TrimLeft(got, " \t\n")) {
				t.Errorf("%q is no part of the answer", got)
			}
		}
	})
}
