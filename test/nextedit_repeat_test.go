package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

const (
	counting = "func f() int {\n\tcount := 0\n\tcount++\n\tlog(\"é\", count, counter, count)\n\treturn count\n}\n"
	totalled = "func f() int {\n\ttotal := 0\n\ttotal++\n\tlog(\"é\", total, counter, total)\n\treturn total\n}\n"
)

// renamesTwice opens counting, and renames its first two uses of count.
func (w *world) renamesTwice(name string) *coder {
	u := w.typeIn(name, counting)
	u.retypes("\t", "count", "total")
	u.retypes("\t", "count", "total")
	return u
}

// finishes takes every offer, and returns the text.
func (u *coder) finishes() string {
	u.w.t.Helper()
	for n := 0; u.takesNext(u.pausesNext()); n++ {
		if n == 10 {
			u.w.t.Fatalf("the offers don't end:\n%s", u.Text())
		}
	}
	return u.Text()
}

func TestAChangeMadeTwiceIsFinishedWithNoModel(t *testing.T) {
	w := newWorld(t).start()
	type keys [3]string // what comes before, the old text and the new
	rename := keys{"\t", "count", "total"}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for i, c := range []struct {
		text, want    string
		first, second keys
	}{
		{counting, totalled, rename, rename},
		{crlf(counting), crlf(totalled), rename, rename},
		{counting, totalled, keys{"0\n\t", "count", "total"}, keys{"return ", "count", "total"}},
		{"a = get(x)\nb = get(y)\nc = forget(z)\nd = get(w)\n", "a = get(ctx, x)\nb = get(ctx, y)\nc = forget(z)\nd = get(ctx, w)\n",
			keys{"a = get(", "", "ctx, "}, keys{"b = get(", "", "ctx, "}},
		{"get(a)\nget(b)\nlog(c)\nget(f(d))\n", "get(a, true)\nget(b, true)\nlog(c)\nget(f(d), true)\n", keys{"get(a", "", ", true"}, keys{"get(b", "", ", true"}},
		{"f(user)\ng(user)\nh(user, userID)\n", "f(self.user)\ng(self.user)\nh(self.user, userID)\n", keys{"f(", "", "self."}, keys{"g(", "", "self."}},
		{"if (a == 1)\nif (b == 2)\nif (c === 3)\nif (d == 4)\n", "if (a === 1)\nif (b === 2)\nif (c === 3)\nif (d === 4)\n", keys{"a ==", "", "="}, keys{"b ==", "", "="}},
		{"a()\ndebug(x)\nb()\ndebug(x)\nc()\n\tdebug(x)\nd()\n", "a()\nb()\nc()\nd()\n", keys{"", "debug(x)\n", ""}, keys{"", "debug(x)\n", ""}},
		{"func A(t *T) {\n}\nfunc B(t *T) {\n}\nfunc C(t *T) {\n}\n", "func A(t *T) {\n\tt.Go()\n}\nfunc B(t *T) {\n\tt.Go()\n}\nfunc C(t *T) {\n\tt.Go()\n}\n",
			keys{"A(t *T) {", "", "\n\tt.Go()"}, keys{"B(t *T) {", "", "\n\tt.Go()"}},
	} {
		u := w.typeIn(fmt.Sprint(i, ".go"), c.text)
		u.retypes(c.first[0], c.first[1], c.first[2])
		equal(t, u.offered(u.pausesNext()), nil)
		u.retypes(c.second[0], c.second[1], c.second[2])
		equal(t, u.finishes(), c.want)
		u.Close()
	}
	w.modelCalls(0)
}

func TestARepeatedChangeThatIsRejectedStaysAway(t *testing.T) {
	u := newWorld(t).start().renamesTwice("a.go")
	offer := u.offered(u.pausesNext())
	equal(t, offer.TextDocument.Version, u.Version())
	equal(t, offer.Range.Start.Line, 3)
	u.rejectsNext()
	u.Edit(editor.Range{}, "\n\n")
	u.moveAfter("total++")
	equal(t, u.finishes(), "\n\n"+strings.Replace(totalled, "total, counter, total", "count, counter, count", 1))
}

func TestARepeatedChangeIsOfferedUnderTheCursor(t *testing.T) {
	u := newWorld(t).start().renamesTwice("a.go")
	u.moveAfter("return cou")
	equal(t, u.offered(u.pausesNext()).Range.Start.Line, 4)
}

func TestARenameGoesOnInAnotherFileUntilItIsUndone(t *testing.T) {
	w := newWorld(t).start()
	u := w.renamesTwice("a.go")
	other := w.typeIn("b.go", "\tcount := 1\n\tcount++\n")
	other.retypes("\t", "count", "total")
	equal(t, other.finishes(), "\ttotal := 1\n\ttotal++\n")
	other.Close()
	u.Replace("total :=", "count :=")
	equal(t, u.offered(u.pausesNext()), nil)
}

func TestNoEditIsKeptOfAFileThatNoModelMaySee(t *testing.T) {
	w := newWorld(t)
	w.plugin("guard").On("ResourcesChanged", puppet.When("withheld.go", puppet.Block("private")))
	w.config("[privacy]\nexclude = ['later.go']")
	w.start()
	var users []*coder
	for _, name := range []string{".env", "withheld.go", "later.go"} {
		u := w.renamesTwice(name)
		equal(t, u.offered(u.asksNext()), nil)
		users = append(users, u)
	}
	w.modelCalls(0)
	w.config("")
	w.Run("reload", nil).OK()
	for _, u := range append(users, w.typeIn("open.go", counting)) {
		equal(t, u.offered(u.pausesNext()), nil)
	}
}

func TestEditorSettingsOnlyQuietenNextEdits(t *testing.T) {
	w := newWorld(t)
	w.opts.Settings = obj{"next_edit": obj{"repeat": false, "trigger": "auto", "model": "mock/small"}}
	u := w.start().renamesTwice("a.go")
	w.WaitPopup("Ignored editor settings", "next_edit.model", "next_edit.trigger")
	has(t, string(w.Run("status", nil).OK().Result), `"nextEdit":{"trigger":"manual","repeat":false}`)
	equal(t, u.offered(u.pausesNext()), nil)
	w.modelCalls(0)
}

func TestAPlainClientGetsNextEditsAsCodeActions(t *testing.T) {
	w := newWorld(t).start()
	u := w.renamesTwice("a.go")
	stale := u.WaitAction(u.here(), `Next edit, line 4: log("é", total, counter, total)`)
	u.Append("\n")
	w.RunAction(stale).Fails(editor.RequestFailed, "has changed")
	u.PickAt(u.here(), "Next edit, line 4")
	u.WaitText("total, counter")
	u.PickAt(u.here(), "Next edit, line 5: return total")
	u.WaitText(totalled)

	w.rewrites("return total", "return total + 1")
	u.PickAt(u.here(), "Predict the next edit")
	w.WaitShown("+\treturn total + 1")
	equal(t, u.Text(), totalled+"\n")
	u.Pick("Accept")
	u.WaitText("return total + 1\n")
}

func TestAnOutdatedCodeActionAsksNoModel(t *testing.T) {
	w := newWorld(t).start()
	u := w.renamesTwice("a.go")
	offer := u.WaitAction(u.here(), "Next edit, line 4")
	w.config("[next_edit]\nrepeat = false")
	w.Until("the new setting", func() bool { return u.offered(u.pausesNext()) == nil })
	w.RunAction(offer).OK()
	w.WaitPopup("no longer on offer")
	w.modelCalls(0)
}

func TestHelixFinishesARenameByCodeAction(t *testing.T) {
	h := newHelix(t)
	h.edit("a.go", counting)
	for _, line := range []string{"2", "3"} {
		h.command(line)
		h.types("gsmiwctotal")
		h.until("the new name on line "+line, func(screen string) bool { return strings.Count(screen, "total") == int(line[0]-'1') })
		h.normal()
	}
	h.pick("Next edit, line 4")
	h.sees("total, counter, total")
	h.pick("Next edit, line 5")
	h.sees("return total")
	h.saves("a.go", totalled)
	h.modelCalls(0)
}

func TestARepeatedChangeKeepsTheSyntaxOfItsLine(t *testing.T) {
	type keys [3]string // what comes before, the old text and the new
	type row struct {
		text          string
		first, second keys
		rest, want    string
	}
	each(t, map[string]row{
		"brackets": {"x = d[a]\ny = d[b]\n", keys{"x = d", "[a]", ".get(a)"}, keys{"y = d", "[b]", ".get(b)"},
			"w = d[c] + e[k]\nz = d[c[0]]\n", "w = d[c] + e[k]\nz = d.get(c[0])\n"},
		"quotes": {"a = 'x'\nb = 'y'\n", keys{"a = ", "'x'", `"x"`}, keys{"b = ", "'y'", `"y"`},
			"c = 'z'\n# it's\n", "c = \"z\"\n# it's\n"},
		"a list": {"a = f(x)\nb = f(y)\n", keys{"f(x", "", ", true"}, keys{"f(y", "", ", true"},
			"c = f(z)\nd = f()\n", "c = f(z, true)\nd = f()\n"},
		"an escape": {"a = n\nb = n\n", keys{"a = ", "n", "size"}, keys{"b = ", "n", "size"},
			"c = n\nf(\"a\\n\")\n", "c = size\nf(\"a\\n\")\n"},
		"as the examples did": {"a = load x\nb = load y\n", keys{"a = ", "load ", "read("}, keys{"b = ", "load ", "read("},
			"c = load z\n", "c = read(z\n"},
	}, func(t *testing.T, w *world, c row) {
		u := w.start().typeIn("a.py", c.text+c.rest)
		u.retypes(c.first[0], c.first[1], c.first[2])
		u.retypes(c.second[0], c.second[1], c.second[2])
		equal(t, strings.SplitAfterN(u.finishes(), "\n", 3)[2], c.want)
	})
}

func TestARenameCountsWhereOnlyPunctuationPartsItsUses(t *testing.T) {
	const text = "count = count + 1\nlog(count)\nreturn count\n"
	u := newWorld(t).start().typeIn("a.py", text)
	u.retypes("", "count", "total")
	u.retypes("= ", "count", "total")
	u.retypes("log(", "count", "total")
	equal(t, u.finishes(), strings.ReplaceAll(text, "count", "total"))
}

func TestARepeatedChangeThatIsUndoneIsNotOfferedAgain(t *testing.T) {
	w := newWorld(t).start()
	u := w.typeIn("a.go", "f(count)\ng(count)\nh(count)\ni(count)\nj(count)\n")
	u.retypes("f(", "count", "total")
	u.retypes("g(", "count", "total")
	equal(t, []bool{u.takesNext(u.pausesNext()), u.takesNext(u.pausesNext())}, []bool{true, true})
	u.Replace("i(total)", "i(count)")
	u.Replace("h(total)", "h(count)")
	u.Replace("h(count)", "h(total)") // a redo
	u.Replace("h(total)", "h(count)")
	u.retypes("j(", "count", "total")
	u.moveAfter("g(total)")
	has(t, u.finishes(), "h(count)\ni(count)\n")
}

func TestACodeActionThatIsUndoneIsNotOfferedAgain(t *testing.T) {
	w := newWorld(t).start()
	u := w.renamesTwice("a.go")
	before := u.Text()
	u.PickAt(u.here(), "Next edit, line 4")
	u.WaitText("total, counter")
	u.Replace(u.Text(), before)
	has(t, u.finishes(), "count, counter, count")
}
