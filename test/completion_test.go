package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestCompletionInEveryEncoding(t *testing.T) {
	const marked = "package a\n\n// é😀\nvar s = join(\"é😀世\", ‸)\n"
	each(t, map[string]string{"8": editor.UTF8, "16": editor.UTF16, "32": editor.UTF32}, func(t *testing.T, w *world, encoding string) {
		w.opts.Encodings = []string{encoding}
		u := w.fimConfig().start().typeIn("a.go", marked)
		equal(t, w.Encoding(), encoding)
		w.says(`"😀ü", `, `"z"`)
		u.sees(u.invoked())
		prompt, suffix := w.fimSent()
		equal(t, strings.HasSuffix(prompt, `join("é😀世", `), true)
		equal(t, suffix, ")\n")
		equal(t, w.lastRequest().Model, "small")
		u.types(`"😀`)
		equal(t, u.accepts(u.invoked()), filled(marked, `"😀ü", "z"`))
		w.modelCalls(1)
	})
}

func TestCompletionIsAdvertised(t *testing.T) {
	w := newWorld(t)
	w.spawn()
	has(t, string(w.Initialize().OK().Result), "inlineCompletionProvider", "reasonix-ls.completion")
	w.Initialized()
}

func TestCompletionAtTheEdgesOfADocument(t *testing.T) {
	each(t, map[string]string{
		"empty": "‸", "start": "‸\nvar b = 2\n", "no final newline": "var a = ‸", "after the last line": "var a = 1\n‸",
		"byte order mark": "\uFEFFvar a = ‸\n",
	}, func(t *testing.T, w *world, marked string) {
		u := w.fimConfig().start().typeIn("a.go", marked)
		w.says("value")
		equal(t, u.accepts(u.invoked()), filled(marked, "value"))
	})
}

func TestCompletionInBuffersOutsideTheWorkspace(t *testing.T) {
	each(t, map[string]string{"VS Code": "untitled:Untitled-1", "Neovim": "file://", "elsewhere": ""}, func(t *testing.T, w *world, uri string) {
		if uri == "" {
			uri = editor.URI(w.write(w.folder("other")+"/a.go", "x := "))
		}
		u := &coder{w.fimConfig().start().Open(uri, "x := "), w, 5}
		w.says("value")
		equal(t, u.accepts(u.invoked()), "x := value")
	})
}

func TestCompletionOfAnUnopenedDocumentIsAnswered(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	u := w.typeIn("a.go", caretInBody)
	u.Close()
	u.seesNothing(u.automatic())
	w.Call("textDocument/inlineCompletion", obj{"textDocument": 3}).Fails(editor.InvalidParams)
	w.modelCalls(0)
}

func TestCompletionWithAChatModel(t *testing.T) {
	each(t, map[string]string{
		"bare": "compute(1)", "fenced": "```go\ncompute(1)\n```", "after thinking": "<think>hm</think>compute(1)",
		"repeating the line": "\tx := compute(1)",
	}, func(t *testing.T, w *world, answer string) {
		u := w.start().typeIn("a.go", caretInBody)
		w.says(strings.Split(answer, "")...)
		equal(t, u.accepts(u.invoked()), filled(caretInBody, "compute(1)"))
		has(t, w.sent(), "x := ", "return x")
		equal(t, len(w.lastRequest().Tools), 0)
	})
}

func TestCompletionWithASidecarModel(t *testing.T) {
	w := newWorld(t)
	ref := w.plugin("brain").Provide(func(s *puppet.Stream) { s.Text("compute", "(1)") })
	w.config("[completion]\nmodel = \"" + ref + "\"")
	u := w.start().typeIn("a.go", caretInBody)
	equal(t, u.accepts(u.invoked()), filled(caretInBody, "compute(1)"))
	w.modelCalls(0)
}

func TestCompletionIsCleanedUp(t *testing.T) {
	type cleaned struct{ marked, answer, want string } // no want is no item
	const crlf = "func f() {\r\n\t‸\r\n}\r\n"
	each(t, map[string]cleaned{
		"LF into CRLF":           {crlf, "a()\n\tb()", "a()\r\n\tb()"},
		"CRLF into CRLF":         {crlf, "a()\r\n\tb()", "a()\r\n\tb()"},
		"CRLF into LF":           {"func f() {\n\t‸\n}\n", "a()\r\n\tb()", "a()\n\tb()"},
		"the next line":          {"a()\n‸\nreturn b\n", "return b", ""},
		"the next line, CRLF":    {"a()\r\n‸\r\nreturn b\r\n", "return b\n", ""},
		"the next line, deeper":  {"{\n\t‸\n\treturn b\n}\n", "return b\n", ""},
		"the next line, further": {"a()‸\nreturn b\n", "\nreturn b", ""},
		"the rest of the line":   {"x := ‸a + b\n", "a + b", ""},
		"runs into what follows": {"{\n\t‸\n\treturn b\n}\n", "b++\n\treturn b\n}", "b++"},
		"blank":                  {caretInBody, " \n\t\n", ""},
		"doubled parenthesis":    {"f(‸)\n", "a, b)", "a, b"},
		"its own parenthesis":    {"f(‸)\n", "g(x)", "g(x)"},
		"its own and another":    {"f(‸)\n", "g(x))", "g(x)"},
		"a needed parenthesis":   {"f(‸\n", "a, b)", "a, b)"},
		"bracket in a string":    {"f(‸)\n", `":)"`, `":)"`},
		"doubled quote":          {"f(\"‸\")\n", `hello")`, "hello"},
		"doubled brace":          {"func f() {\n\t‸\n}\n", "a()\n}\n\nfunc g() {\n}", "a()"},
		"its own brace":          {"func f() {\n\t‸\n}\n", "if a {\n\t\tb()\n\t}\n}", "if a {\n\t\tb()\n\t}"},
		"end marker":             {caretInBody, "compute(1)<|endoftext|>junk", "compute(1)"},
		"fence":                  {caretInBody, "```go\ncompute(1)\n```\nThis computes.", "compute(1)"},
		"dollar stays text":      {caretInBody, `"${1:a} $0"`, `"${1:a} $0"`},
	}, func(t *testing.T, w *world, c cleaned) {
		u := w.fimConfig().start().typeIn("a.go", c.marked)
		w.says(strings.Split(c.answer, "")...)
		if c.want == "" {
			u.seesNothing(u.invoked())
			w.modelCalls(1)
			return
		}
		u.accepts(u.invoked())
		u.Save()
		equal(t, w.read("a.go"), filled(c.marked, c.want))
	})
}

func TestCompletionStopsTheStreamOnceWhole(t *testing.T) {
	type stream struct{ name, marked, first, want string }
	each(t, map[string]stream{
		"inside a line":   {"a.go", "f(‸)\n", "a, b)\nmore()\n", "a, b"},
		"end of a block":  {"a.go", "func f() {\n\t‸\n}\n", "a()\n}\n\nfunc g() {\n", "a()"},
		"end of a suite":  {"a.py", "def f():\n    ‸\n", "a()\n    b()\n\ndef g():\n", "a()\n    b()"},
		"a leaked marker": {"a.go", caretInBody, "compute(1)<|endoftext|>", "compute(1)"},
	}, func(t *testing.T, w *world, c stream) {
		u := w.fimConfig().start().typeIn(c.name, c.marked)
		w.stalls(c.first, "never sent")
		equal(t, u.accepts(u.invoked()), filled(c.marked, c.want))
		w.hungUp()
	})
}

func TestCompletionIsTypedThrough(t *testing.T) {
	each(t, map[string]string{"LF": "\n", "CRLF": "\r\n"}, func(t *testing.T, w *world, eol string) {
		marked := strings.ReplaceAll("func f() {\n\t‸\n}\n", "\n", eol)
		// Cached answers skip the debounce, which would outlast the test.
		u := w.fimConfig(`trigger = "auto"`, "debounce_ms = 60000").start().typeIn("a.go", marked)
		w.says("first(é)\n\tsecond(2)")
		u.sees(u.invoked())
		for _, key := range []string{"f", "i", "rst(", "é", ")", eol + "\t", "s", "e"} {
			u.types(key)
			u.sees(u.automatic())
		}
		equal(t, u.accepts(u.automatic()), filled(marked, "first(é)"+eol+"\tsecond(2)"))
		w.modelCalls(1)
	})
}

func TestCompletionIsNotReusedWhereItNoLongerFits(t *testing.T) {
	each(t, map[string]func(*coder) *coder{
		"other text typed": func(u *coder) *coder { u.types("z"); return u },
		"changed below":    func(u *coder) *coder { u.Replace("return x", "return y"); return u },
		"changed above":    func(u *coder) *coder { u.Replace("f()", "g()"); return u },
		"another file":     func(u *coder) *coder { return u.w.typeIn("b.go", caretInBody) },
		"another model": func(u *coder) *coder {
			u.w.config("[completion]\nmodel = \"mock/big\"")
			u.w.Run("reload", nil).OK()
			return u
		},
	}, func(t *testing.T, w *world, change func(*coder) *coder) {
		u := w.fimConfig().start().typeIn("a.go", caretInBody)
		w.says("stale(1)")
		u.sees(u.invoked())
		u = change(u)
		w.says("fresh(2)")
		has(t, u.sees(u.invoked()).NewText, "fresh(2)")
	})
}

func TestCompletionDebounce(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "auto"`, "debounce_ms = 60000").start()
	u := w.typeIn("a.go", caretInBody)
	var waiting []*editor.Pending
	for _, key := range "comp" {
		u.types(string(key))
		waiting = append(waiting, u.automatic())
	}
	w.says("ute(1)")
	last := u.invoked()
	for _, p := range waiting {
		u.seesNothing(p)
	}
	equal(t, u.accepts(last), filled(caretInBody, "compute(1)"))
	w.modelCalls(1)
}

func TestCompletionAfterTheDebounce(t *testing.T) {
	w := newWorld(t).fimConfig(`trigger = "auto"`, "debounce_ms = 20").start()
	u := w.typeIn("a.go", caretInBody)
	w.says("compute(1)")
	equal(t, u.accepts(u.automatic()), filled(caretInBody, "compute(1)"))
}

func TestCompletionIsSuperseded(t *testing.T) {
	each(t, map[string]func(*coder) *coder{
		"by typing":       func(u *coder) *coder { u.types("z"); return u },
		"by moving":       func(u *coder) *coder { u.moveAfter("return x"); return u },
		"in another file": func(u *coder) *coder { return u.w.typeIn("b.go", caretInBody) },
	}, func(t *testing.T, w *world, next func(*coder) *coder) {
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		w.stalls("old", "(1)")
		older := u.automatic()
		closed := w.lastRequest().Closed
		w.says(".fresh(2)")
		v := next(u)
		has(t, v.sees(v.automatic()).NewText, "fresh(2)")
		u.seesNothing(older)
		w.Until("the older connection to close", func() bool {
			select {
			case <-closed:
				return true
			default:
				return false
			}
		})
	})
}

func TestCompletionIsCancelled(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	u := w.typeIn("a.go", caretInBody)
	w.stalls("half", "(1)")
	p := u.automatic()
	w.lastRequest()
	p.Cancel()
	u.seesNothing(p)
	w.hungUp()
	w.says("whole(1)")
	equal(t, u.accepts(u.automatic()), filled(caretInBody, "whole(1)"))
	equal(t, w.Popups(), nil)
}

// The world fails a test in which a request is answered twice.
func TestCompletionAnswersEveryRequestOfABurst(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	w.model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Text: []string{"(done)"}} })
	u := w.typeIn("a.go", caretInBody)
	var burst []*editor.Pending
	for i := range 100 {
		u.types("a")
		burst = append(burst, u.send("textDocument/inlineCompletion", 1+i%2))
		if i%3 == 1 {
			burst[i].Cancel()
		}
	}
	for _, p := range burst {
		if r := p.Wait(); r.Err != nil {
			r.Fails(editor.Cancelled)
		}
	}
	equal(t, u.accepts(burst[99]), filled(caretInBody, strings.Repeat("a", 100)+"(done)"))
}

func TestCompletionDoesNotHoldUpShutdown(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	w.holdsFIM("never")
	w.typeIn("a.go", caretInBody).invoked()
	w.lastRequest()
	equal(t, w.Quit(), 0)
	w.hungUp()
}
