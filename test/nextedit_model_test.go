package test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const shapes = "type point struct {\n\tx, y int\n}\n\nfunc origin() point {\n\treturn point{0, 0}\n}\n"

// addsAField opens text, which holds shapes, and types a third field.
func (w *world) addsAField(name, text string) *coder {
	u := w.typeIn(name, text)
	u.retypes("x, y", "", ", z")
	return u
}

// regionIn returns the lines that a next edit's request asks to have rewritten.
func regionIn(r mockmodel.Request) string {
	if _, current, raw := strings.Cut(r.Prompt, "<|file_sep|>current/"); raw {
		return current[strings.Index(current, "\n")+1 : strings.Index(current, "<|file_sep|>")]
	}
	blocks := strings.Split(r.Text(), "```\n")
	return blocks[len(blocks)-2]
}

// rewrites has the model answer each request with its region, changed by pairs of old and new text.
func (w *world) rewrites(pairs ...string) {
	w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
		text := strings.NewReplacer(pairs...).Replace(regionIn(r))
		if r.Prompt == "" {
			text = "```go\n" + text + "```"
		}
		return mockmodel.Reply{Text: []string{text}}
	})
}

func TestAChatModelPredictsTheNextEdit(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	w.rewrites("0, 0", "0, 0, 0")
	for i, text := range []string{shapes, strings.ReplaceAll(shapes, "\n", "\r\n"), strings.TrimSuffix(shapes, "\n}\n")} {
		u := w.addsAField(fmt.Sprint(i, ".go"), text)
		equal(t, u.offered(u.pausesNext()), nil)
		w.modelCalls(i)
		u.takesNext(u.asksNext())
		equal(t, u.Text(), strings.NewReplacer("x, y", "x, y, z", "0, 0", "0, 0, 0").Replace(text))
	}
	sent := w.lastRequest()
	equal(t, sent.Path+" "+sent.Model, "/v1/chat/completions small")
	has(t, sent.Text(), "NO_CHANGE", "0.go turned\n```\n\tx, y int\n```\n\ninto\n```\n\tx, y, z int\n```", "cursor on its line 2")
}

func TestSweepGetsItsOwnLayout(t *testing.T) {
	each(t, map[string][]string{
		"no fim": {"", "/v1/completions"}, "a template": {"qwen", "/v1/completions"}, "ollama": {"ollama", "/api/generate", `"raw":true`},
	}, func(t *testing.T, w *world, c []string) {
		w.rawConfig(w.configText("") + "fim = '" + c[0] + "'\n[next_edit]\nformat = 'sweep'\nmodel = 'mock/small'\n")
		u := w.start().addsAField("a.go", shapes)
		now := u.Text()
		w.rewrites("0, 0}\n}\n", "0, 0, 0}\n}\n</s>and more")
		equal(t, u.offered(u.asksNext()).Text, ", 0")
		sent := w.lastRequest()
		equal(t, sent.Prompt, "<|file_sep|>a.go.diff\noriginal:\n\tx, y int\nupdated:\n\tx, y, z int\n"+
			"<|file_sep|>original/a.go\n"+shapes+"<|file_sep|>current/a.go\n"+now+"<|file_sep|>updated/a.go\n")
		has(t, sent.Path+string(sent.Body), append(c[1:], `"stop":["`, "small")...)
		lacks(t, string(sent.Body), "suffix")

		u.types("<|file_sep|>")
		equal(t, u.offered(u.asksNext()), nil)
		w.modelCalls(1)
	})
}

func TestUnwantedPredictionsAreDropped(t *testing.T) {
	w := newWorld(t)
	w.plugin("early").On("ResourceLoad", puppet.Rewrite("hunter2", "[MASK]"))
	w.plugin("late").On("provider.request", puppet.Rewrite("swordfish", "[LATE]"))
	u := w.start().addsAField("a.go", shapes+"var a = \"hunter2\"\nvar b = \"swordfish\"\nvar c = 1\n")
	dropped := func(why string) {
		t.Helper()
		seen := len(w.Popups(why))
		equal(t, u.offered(u.asksNext()), nil)
		w.Until("the reason "+why, func() bool { return len(w.Popups(why)) > seen })
	}
	for _, c := range [][3]string{
		{"expects no change", "\treturn", "    return"},
		{"expects no change", "\n\n", "\n"},
		{"takes back", "x, y, z", "x, y"},
		{"a guard hides", "var a", "const a"},
		{"a guard hides", "var b", "const b"},
		{"a guard hides", "0, 0", "0, [MASK]"},
		{"a guard hides", "0, 0", "0, [LATE]"},
		{"cut off", "var b = \"[LATE]\"\nvar c = 1\n", ""},
	} {
		w.rewrites(c[1], c[2])
		dropped(c[0])
	}
	for why, reply := range map[string]mockmodel.Reply{
		"expects no change": {Text: []string{"NO_CHANGE"}},
		"did not answer":    {Text: []string{"I would add a third zero."}},
		"cut off":           {Text: []string{"```\ntype point struct {\n\tx, y, z, w int\n"}, Finish: "length"},
	} {
		w.model.Handle(func(mockmodel.Request) mockmodel.Reply { return reply })
		dropped(why)
	}

	w.rewrites("c = 1", "c = 2")
	equal(t, u.offered(u.asksNext()).Range.Start.Line, 9)
	u.rejectsNext()
	u.types(", w")
	dropped("that you rejected")
}

func TestADeletedSecretReachesNoModel(t *testing.T) {
	const secret, token = "Zq7hunter2Xk9pLm4", "ghp_abcdefghij0123456789abcd"
	type route struct{ point, format string }
	each(t, map[string]route{
		"load, chat": {"ResourceLoad", "chat"}, "load, sweep": {"ResourceLoad", "sweep"}, "request": {"provider.request", "chat"},
	}, func(t *testing.T, w *world, c route) {
		w.plugin("guard").On(c.point, puppet.Rewrite(secret, "[MASK]"))
		w.config("[next_edit]\nformat = '" + c.format + "'")
		w.start().rewrites()
		asks := func(u *coder) {
			t.Helper()
			calls := len(w.model.Requests())
			u.offered(u.asksNext())
			w.modelCalls(calls + 1)
			lacks(t, string(w.lastRequest().Body), "hunter2", "Xk9pLm4", token[4:], "from_env")
		}
		w.typeIn(".env", "A=from_env\n").retypes("A=", "from_env", "")
		u := w.typeIn("a.go", "var key = \""+secret+"\"\nvar n = 0\nuse(\""+token+"\")\n"+numberedLines("v", 8))
		u.Replace(token, "")
		u.retypes("hunter2", "Xk9pLm4", "") // The guard doesn't know what is left.
		asks(u)
		for i := 0; c.point == "ResourceLoad" && i < 8; i++ { // That edit is no longer among those shown.
			u.Replace(fmt.Sprintf("compute(%d)", i), fmt.Sprintf("other%d()", i))
		}
		u.retypes("n = ", "0", "1")
		asks(u)
		u.retypes("", "Zq7hunter2", "")
		asks(u)
		has(t, string(w.lastRequest().Body), "var n = 0")
		asks(w.typeIn("b.go", shapes))
	})
}

func TestADeletedSecretIsMaskedWithNoGuard(t *testing.T) {
	w := newWorld(t).start()
	w.rewrites()
	lines := []string{
		`password := "hunter2"`, `const apiKey: string = 'hunter2';`, `'secret' => "my old hunter2",`,
		`db.login("admin", "hunter2")`, `connect(9f8hunter2e7d6c5b4a3)`, `greet("dear reader")`,
	}
	u := w.typeIn("a.go", strings.Join(lines, "\n//\n//\n")+"\n")
	for _, line := range lines {
		u.Replace(line, "")
	}
	u.cursor = 0
	u.offered(u.asksNext())
	has(t, w.sent(), "password := ", "dear reader")
	lacks(t, w.sent(), "hunter2")

	u = w.typeIn("b.go", "password := \"swordfish-tuna\"\n")
	u.retypes("swordfish", "-tuna", "")
	u.offered(u.asksNext())
	w.modelCalls(2)
	lacks(t, w.sent(), "swordfish", "tuna")
}

func TestANextEditNamesEveryFileThatItQuotes(t *testing.T) {
	w := newWorld(t)
	guard := w.plugin("guard").Watch("InferenceRequest").On("ResourceLoad", puppet.When("blocked.go", puppet.Block("private")))
	w.start().rewrites()
	w.typeIn("edited.go", "var one = 1\n").retypes("", "one", "first")
	w.typeIn("blocked.go", "var two = 2\n").retypes("", "two", "second")
	w.typeIn(w.folder("other")+"/outside.go", "var three = 3\n").retypes("", "three", "third")
	u := w.addsAField("a.go", shapes)
	u.offered(u.asksNext())
	has(t, w.sent(), "var first")
	lacks(t, w.sent(), "second", "third")
	call := guard.Wait("InferenceRequest")
	equal(t, call.Get("purpose"), "completion")
	has(t, string(call.Payload), `"sources":[{"uri":"`+w.uri("a.go")+`","via":"document"},{"uri":"`+w.uri("edited.go")+`","via":"neighbour"}]`)
}

func TestAutomaticPredictionsAreSparing(t *testing.T) {
	w := newWorld(t).fimConfig("debounce_ms = 0", "[next_edit]", "trigger = 'auto'").start()
	u := w.typeIn("a.go", shapes)
	equal(t, u.offered(u.pausesNext()), nil)
	w.modelCalls(0)

	u.retypes("x, y", "", ",")
	defer w.holdsFIM("NO_CHANGE")()
	outdated := u.pausesNext()
	w.model.Wait(t, 1)
	u.types(" z")
	equal(t, u.offered(outdated), nil)
	w.hungUp()

	w.rewrites("0, 0", "0, 0, 0")
	equal(t, u.offered(u.pausesNext()).Text, ", 0")
	equal(t, u.offered(u.pausesNext()).Text, ", 0")
	w.modelCalls(2)
	equal(t, w.Popups(), nil)

	w.model.Handle(func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Status: http.StatusPaymentRequired, Body: "{}"}
	})
	for range 2 {
		u.types("z")
		equal(t, u.offered(u.pausesNext()), nil)
	}
	w.WaitPopup("Completion is paused")
	w.modelCalls(3)
}

func TestADeletedSecretNeedsNoQuotesToBeMasked(t *testing.T) {
	w := newWorld(t).start()
	w.rewrites()
	for i, line := range []string{"export DB_PASS=hunter2", "STRIPE_KEY=hunter2 ./run", "mysql --password hunter2 db", "  db_pass: hunter2"} {
		u := w.typeIn(fmt.Sprint(i, ".sh"), line+"\n")
		u.retypes("", "hunter2", "$1")
		u.offered(u.asksNext())
		w.modelCalls(i + 1)
		lacks(t, w.sent(), "hunter")
	}
}

func TestOnlyTheRegionsOwnChangeIsOffered(t *testing.T) {
	const text = "import os\n\nclass A:\n    def f(self):\n        a = one()\n        b = two()\n        c = three()\n        d = g(x, y‸)\n        e = h(0, 0)\n" +
		"        if e:\n            four()\n        five()\n        six()\n        seven()\n        eight()\n        nine()\n        o = k(0, 0)\n        return o\n"
	fenced := func(text string) string { return "```python\n" + text + "```" }
	changed := strings.NewReplacer("h(0, 0)", "h(0, 0, 0)").Replace
	w := newWorld(t).start()
	for name, c := range map[string]struct {
		answer func(region, file string) string
		pairs  []string // of old and new text, that the offer makes
	}{
		"bare":              {func(r, _ string) string { return changed(r) }, []string{"h(0, 0)", "h(0, 0, 0)"}},
		"talk before":       {func(r, _ string) string { return "Here is the region:\n\n" + changed(r) }, nil},
		"talk after":        {func(r, _ string) string { return changed(r) + "\nI added a zero." }, nil},
		"the whole file":    {func(_, f string) string { return fenced(strings.ReplaceAll(f, "0, 0", "0, 0, 0")) }, []string{"h(0, 0)", "h(0, 0, 0)"}},
		"a change below":    {func(_, f string) string { return fenced(strings.Replace(f, "k(0, 0)", "k(0, 0, 0)", 1)) }, nil},
		"a change above":    {func(_, f string) string { return fenced(strings.Replace(f, "import os", "import os, z", 1)) }, nil},
		"a line at the end": {func(r, _ string) string { return fenced(r + "        ten(z)\n") }, []string{"nine()\n", "nine()\n        ten(z)\n"}},
		"moved to the left": {func(r, _ string) string { return fenced(changed(strings.ReplaceAll("\n"+r, "\n        ", "\n")[1:])) }, nil},
		"with tabs":         {func(r, _ string) string { return fenced(changed(strings.ReplaceAll(r, "    ", "\t"))) }, nil},
		"a block is opened": {func(r, _ string) string { return fenced(strings.Replace(r, "a = ", "if z:\n            a = ", 1)) }, []string{"a = ", "if z:\n            a = "}},
		"a block is undone": {func(r, _ string) string { return fenced(strings.Replace(r, "if e:\n            ", "", 1)) }, []string{"if e:\n            ", ""}},
		"elided": {func(r, _ string) string {
			return fenced(strings.Replace(changed(r), "six()\n        seven()", "# ... as before ...", 1))
		}, nil},
		"a diff": {func(r, _ string) string {
			return "```diff\n" + strings.Replace(r, "        six()\n", "-        six()\n+        six(z)\n", 1) + "```"
		}, nil},
	} {
		u := w.typeIn(name+".py", text)
		u.types(", z")
		before := u.Text()
		w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
			return mockmodel.Reply{Text: []string{c.answer(regionIn(r), before)}}
		})
		u.takesNext(u.asksNext())
		if want := strings.NewReplacer(c.pairs...).Replace(before); u.Text() != want {
			t.Errorf("%s: got\n%s", name, u.Text())
		}
		u.Close()
	}

	u := w.typeIn("short.py", "g(x, y‸)\n")
	u.types(", z")
	w.says("No changes are needed.")
	equal(t, u.offered(u.asksNext()), nil)
}

func TestAChangeAtAnEndOfTheRegionIsOfferedWhole(t *testing.T) {
	const alike = "add(price(0))\nadd(price(1))\nb\nc\ng(x, y‸)\ne\nf\nh\ni\nj\nk\nl\nout.write(d)\nout.write(e)\n"
	type row struct{ text, old, next, fence string }
	each(t, map[string]row{
		"its first line is like the one above": {alike, "add(price(1))\n", "add(price(1, z))\nlog(z)\n", "```\n"},
		"its last line is like the one below":  {alike, "out.write(d)\n", "if z:\n    out.write(d, z)\n", "```\n"},
		"a new first line, with no fence":      {"a = g(x, y‸)\nb = 2\n", "a = ", "import z\na = ", ""},
		"a new last line, with no fence":       {"def f(x, y‸):\n    pass\n", "pass", "return z", ""},
	}, func(t *testing.T, w *world, c row) {
		w.model.Handle(func(r mockmodel.Request) mockmodel.Reply {
			return mockmodel.Reply{Text: []string{c.fence + strings.Replace(regionIn(r), c.old, c.next, 1) + c.fence}}
		})
		u := w.start().typeIn("a.py", c.text)
		u.types(", z")
		want := strings.Replace(u.Text(), c.old, c.next, 1)
		u.takesNext(u.asksNext())
		equal(t, u.Text(), want)
	})
}

func TestADeletedRowOfAPrivateKeyReachesNoModel(t *testing.T) {
	const begin, end = "-----BEGIN " + "PRIVATE KEY-----\n", "-----END " + "PRIVATE KEY-----\n"
	const row, last = "QzXwVuTsRqPoNmLkJiHgFeDcBaZyKqWmZtRpLxVnHbJdGfScYuEoAiTrMwNzPkQv\n", "hT7mWq9Lx2==\n"
	body := strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", 2) + "\n" + row + last
	type keys struct {
		text    string
		deleted []string // the secret last
	}
	each(t, map[string]keys{
		"with no digit":     {begin + body + end, []string{row}},
		"a short one":       {begin + body + end, []string{last}},
		"a part of one":     {begin + body + end, []string{row[20:40]}},
		"after the markers": {begin + body + end, []string{end, begin, last}},
		"with no markers":   {body, []string{row}},
	}, func(t *testing.T, w *world, c keys) {
		w.start().rewrites()
		u := w.typeIn("a.txt", "count = 1\n\n"+c.text)
		u.retypes("count = ", "1", "2")
		for _, text := range c.deleted {
			u.Replace(text, "")
		}
		u.offered(u.asksNext())
		has(t, w.sent(), "count = 1")
		lacks(t, w.sent(), c.deleted[len(c.deleted)-1][:10])
	})
}

func TestAPredictionThatIsUndoneIsNotOfferedAgain(t *testing.T) {
	w := newWorld(t).start()
	w.rewrites("0, 0", "0, 0, 0")
	u := w.addsAField("a.go", shapes)
	equal(t, u.takesNext(u.asksNext()), true)
	u.Replace("0, 0, 0", "0, 0")
	u.retypes("y, ", "z", "depth") // The undo is no longer the last edit.
	equal(t, u.offered(u.asksNext()), nil)
	w.WaitPopup("that you rejected")
}

func TestALongNameIsNotTakenForARowOfAKey(t *testing.T) {
	each(t, map[string]string{
		"snake":    "test_returns_an_empty_list_when_the_user_has_no_rights",
		"camel":    "TestReturnsAnEmptyListWhenTheUserHasNoRightsAtAll",
		"constant": "RETURNS_AN_EMPTY_LIST_WHEN_THE_USER_HAS_NO_RIGHTS",
	}, func(t *testing.T, w *world, name string) {
		w.start().rewrites("(a)", "(b)")
		u := w.typeIn("a.py", "def "+name+"(a):\n    pass\n")
		u.retypes("def ", name[:4], "try")
		equal(t, u.takesNext(u.asksNext()), true)
		has(t, w.sent(), name)
	})
}
