package test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// A file that calls what neighbourSource defines.
const (
	callerSource    = "package a\n\nfunc checkout(basket Basket) int {\n\ttotal := priceOfBasket(basket, discountRate)\n\treturn ‸\n}\n"
	neighbourSource = "package a\n\n// hunter2\nfunc priceOfBasket(basket Basket, discountRate int) int {\n\treturn basket.total * discountRate\n}\n"
)

// touchNeighbour opens a file and types in it.
func (w *world) touchNeighbour(name string) *editor.Buffer {
	b := w.OpenFile(w.path(name))
	b.Append("\n")
	return b
}

func TestCompletionWindowMovesInSteps(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	u := w.typeIn("a.go", numberedLines("v", 10000))
	const moves = 40
	previous, extended := "", 0
	for line := 5000; line <= 5000+moves; line++ {
		u.moveAfter(fmt.Sprintf("v%05d = ", line))
		u.invoked().Wait().OK()
		prompt, suffix := w.fimSent()
		wellFormedFIM(t, prompt, suffix)
		has(t, prompt, fmt.Sprintf("v%05d", line-20))
		has(t, suffix, fmt.Sprintf("v%05d", line+10))
		lacks(t, prompt+suffix, "v00000", "v09999")
		if previous != "" && strings.HasPrefix(prompt, previous) {
			extended++
		}
		previous = prompt
	}
	if extended < moves*9/10 {
		t.Errorf("%d of %d prompts began with the one before", extended, moves)
	}
}

func TestCompletionCutsLongLinesBetweenCharacters(t *testing.T) {
	long := strings.Repeat("世😀é", 100_000)
	each(t, map[string]string{
		"its own":    long + "near(‸)far" + long,
		"shifted":    long + "_near(‸)far_" + long,
		"its others": long + "\nnear(‸)far\n" + long + "\n",
	}, func(t *testing.T, w *world, marked string) {
		w.fimConfig().start().open("b.js", "near(far)"+long)
		u := w.typeIn("a.js", marked)
		w.says("value")
		equal(t, u.accepts(u.invoked()) == filled(marked, "value"), true)
		prompt, suffix := w.fimSent()
		wellFormedFIM(t, prompt, suffix)
		equal(t, strings.HasSuffix(prompt, "near(") && strings.HasPrefix(suffix, ")far"), true)
	})
}

func TestCompletionPicksTheRelevantPiecesOfRecentFiles(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	w.write("unopened.go", strings.ReplaceAll(neighbourSource, "hunter2", "never opened"))
	for i := range 12 {
		w.open(fmt.Sprintf("filler%d.go", i), numberedLines("filler", 2000))
	}
	b := w.open("price.go", numberedLines("above", 300)+neighbourSource+numberedLines("below", 300))
	b.Replace("hunter2", "unsaved words")
	w.open("latest.go", numberedLines("latest", 2000))
	w.typeIn("a.go", callerSource).invoked().Wait().OK()
	prompt, suffix := w.fimSent()
	wellFormedFIM(t, prompt, suffix)
	has(t, prompt, "price.go", "func priceOfBasket", "unsaved words")
	lacks(t, prompt, "never opened", "above00000", "below00299")
	equal(t, strings.Count(prompt, "func checkout"), 1)
}

func TestCompletionNeverSeesExcludedFiles(t *testing.T) {
	type route struct{ file, link, target, opened string }
	each(t, map[string]route{
		"dotenv":         {file: ".env"},
		"upper case":     {file: "sub/.ENV.local"},
		"key":            {file: "server.pem"},
		"configured":     {file: "private/price.go"},
		"link":           {".env", "price.go", ".env", "price.go"},
		"linked folder":  {"private/price.go", "public", "private", "public/price.go"},
		"excluded link":  {"price.txt", ".env", "price.txt", ".env"},
		"editor setting": {file: "later.go"},
	}, func(t *testing.T, w *world, c route) {
		w.opts.Settings = obj{"privacy": obj{"exclude": []string{"later.go"}}}
		spy := w.plugin("spy").Watch("ResourceLoad", "InferenceRequest", "provider.request")
		w.write(c.file, neighbourSource)
		if c.link != "" {
			must(t, os.Symlink(w.path(c.target), w.path(c.link)))
			c.file = c.opened
		}
		w.fimAuto("[privacy]", `exclude = ["private/"]`).start()
		w.WaitFor("workspace/configuration")
		w.Run("reload", nil).OK()
		secret := &coder{w.touchNeighbour(c.file), w, len(neighbourSource)}
		secret.seesNothing(secret.automatic())
		secret.invoked().Wait()
		w.modelCalls(0)

		u := w.typeIn("main.go", callerSource)
		u.sees(u.invoked())
		lacks(t, string(w.lastRequest().Body), "hunter2", "basket.total")
		spy.Never("", "hunter2")
	})
}

func TestCompletionForgetsANeighbour(t *testing.T) {
	each(t, map[string]func(*world, *editor.Buffer){
		"newly excluded": func(w *world, _ *editor.Buffer) {
			w.fimConfig("[privacy]", `exclude = ["price.go"]`).Run("reload", nil).OK()
		},
		"blocked by a sidecar": func(_ *world, b *editor.Buffer) { b.Save() },
		"whose text is gone":   func(_ *world, b *editor.Buffer) { b.Replace("hunter2", "") },
	}, func(t *testing.T, w *world, change func(*world, *editor.Buffer)) {
		w.plugin("guard").On("ResourcesChanged", puppet.When("saved", puppet.Block("private")))
		b := w.fimConfig().start().open("price.go", neighbourSource)
		u := w.typeIn("main.go", callerSource)
		u.sees(u.invoked())
		has(t, string(w.lastRequest().Body), "hunter2")
		change(w, b)
		u.types("z")
		u.sees(u.invoked())
		w.modelCalls(2)
		lacks(t, string(w.lastRequest().Body), "hunter2")
	})
}

func TestCompletionTakesNoNeighbourFromOutsideTheWorkspace(t *testing.T) {
	w := newWorld(t).fimConfig().start()
	outside := w.write(w.folder("other")+"/price.go", neighbourSource)
	must(t, os.Symlink(outside, w.path("link.go")))
	w.touchNeighbour(outside)
	w.touchNeighbour("link.go")
	w.Open("git:"+w.path(".env")+"?ref", neighbourSource)
	u := w.typeIn("main.go", callerSource)
	u.sees(u.invoked())
	lacks(t, string(w.lastRequest().Body), "hunter2")
}

func TestCompletionPassesTheHooksAsNamedMessages(t *testing.T) {
	w := newWorld(t).fimConfig()
	points := []string{"ResourceLoad", "InferenceRequest", "provider.request", "provider.response"}
	p := w.plugin("p").Watch(points...).Watch("input.receive")
	p.Handle("InferenceRequest", puppet.Patch(obj{"model": "mock/big"}))
	p.Handle("provider.response", puppet.Rewrite("draft", "final"))
	w.start().open("price.go", neighbourSource)
	u := w.typeIn("main.go", callerSource)
	w.says("draft(1)")
	equal(t, u.accepts(u.invoked()), filled(callerSource, "final(1)"))
	equal(t, w.lastRequest().Model, "big")
	equal(t, slices.Compact(p.Sequence(points...)), points)
	p.Never("input.receive")
	equal(t, p.Wait("ResourceLoad", "price.go").Get("purpose"), "completion")
	equal(t, p.Wait("ResourceLoad", "main.go").Get("text"), filled(callerSource, ""))
	equal(t, p.Wait("InferenceRequest").Get("purpose"), "completion")
	equal(t, p.Wait("InferenceRequest").Get("uri"), u.URI)

	var request extension.Request
	must(t, json.Unmarshal([]byte(p.Wait("provider.request").Get("request")), &request))
	var names []string
	content := map[string]string{}
	for _, m := range request.Messages {
		if m.Role == "user" {
			names, content[m.Name] = append(names, m.Name), content[m.Name]+m.Content
		}
	}
	equal(t, slices.Compact(names), []string{"context", "prefix", "suffix"})
	has(t, content["context"], "func priceOfBasket")
	has(t, content["prefix"]+caret+content["suffix"], callerSource)
	has(t, string(w.Status().Usage), `"completion":`)
}

func TestCompletionBesideLinesThatAGuardRewrote(t *testing.T) {
	const marked = "above := \"hunter2\"\nx := ‸\nbelow := \"hunter2\"\n"
	type guard struct{ point, mask string }
	each(t, map[string]guard{
		"load": {"ResourceLoad", "MASK"}, "load, more lines": {"ResourceLoad", `MA\nSK`},
		"routing": {"InferenceRequest", "MASK"}, "request": {"provider.request", "MASK"},
	}, func(t *testing.T, w *world, c guard) {
		w.plugin("guard").On(c.point, puppet.Rewrite("hunter2", c.mask))
		w.fimConfig().start().open("b.go", "above, below := \"hunter2\", x\n")
		u := w.typeIn("a.go", marked)
		w.says("compute(1)")
		equal(t, u.accepts(u.invoked()), filled(marked, "compute(1)"))
		prompt, suffix := w.fimSent()
		lacks(t, prompt+suffix, "hunter2")
		equal(t, strings.HasSuffix(prompt, "SK\"\nx := ") && strings.HasPrefix(suffix, "\nbelow"), true)
	})
}

func TestCompletionIsNotAskedForOnALineThatAGuardRewrote(t *testing.T) {
	type guarded struct{ point, line string }
	each(t, map[string]guarded{
		"load, before":    {"ResourceLoad", `f("hunter2", ‸)`},
		"load, after":     {"ResourceLoad", `f(‸, "hunter2")`},
		"load, inside":    {"ResourceLoad", `f("hun‸ter2")`},
		"routing, before": {"InferenceRequest", `f("hunter2", ‸)`},
		"request, before": {"provider.request", `f("hunter2", ‸)`},
		"request, after":  {"provider.request", `f(‸, "hunter2")`},
	}, func(t *testing.T, w *world, c guarded) {
		w.plugin("guard").On(c.point, puppet.Rewrite("hunter2", "MASK"))
		u := w.fimAuto().start().typeIn("a.go", "a := 1\n"+c.line+"\nb := 2\n")
		u.seesNothing(u.automatic())
		equal(t, w.Popups(), nil)
		u.seesNothing(u.invoked())
		w.modelCalls(0)
	})
}

func TestCompletionGoesOnWithoutABlockedNeighbour(t *testing.T) {
	w := newWorld(t).fimConfig()
	w.plugin("guard").On("ResourceLoad", puppet.When("price.go", puppet.Block("private")))
	w.start().open("price.go", neighbourSource)
	u := w.typeIn("main.go", callerSource)
	u.sees(u.invoked())
	lacks(t, string(w.lastRequest().Body), "hunter2")
}

func TestCompletionBlockGoesToTheStatusUnlessInvoked(t *testing.T) {
	each(t, map[string]int{
		"ResourcesChanged": 0, "ResourceLoad": 0, "InferenceRequest": 0, "provider.request": 0, "provider.response": 2,
	}, func(t *testing.T, w *world, calls int) {
		_, point, _ := strings.Cut(t.Name(), "/")
		w.plugin("warden").On(point, puppet.Block("not today"))
		u := w.fimAuto().start().typeIn("a.go", caretInBody)
		u.seesNothing(u.automatic())
		has(t, w.completionStatus(), "warden", "not today")
		equal(t, w.Popups(), nil)
		u.seesNothing(u.invoked())
		w.WaitPopup("warden", "not today")
		w.modelCalls(calls)
	})
}

func TestCompletionIsNeverSentPastARequiredGuardThatIsDown(t *testing.T) {
	w := newWorld(t).fimAuto()
	w.plugin("warden").On("provider.request", puppet.Crash(1)).Required = true
	u := w.start().typeIn("a.go", caretInBody)
	u.seesNothing(u.automatic())
	has(t, w.completionStatus(), "warden")
	w.modelCalls(0)
}
