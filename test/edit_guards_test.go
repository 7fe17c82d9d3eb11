package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestEditKeepsTheTextThatAGuardHid(t *testing.T) {
	const old = "a := 0\nkey := \"hunter2\"\nb := 0\n"
	type guarded struct{ point, hidden, answer, want string } // no want is a refusal
	each(t, map[string]guarded{
		"returned as shown":  {"ResourceLoad", "MASK", "a := 1\nkey := \"MASK\"\nb := 1\n", "a := 1\nkey := \"hunter2\"\nb := 1\n"},
		"with a line added":  {"ResourceLoad", "MASK", "// new\na := 0\nkey := \"MASK\"\nb := 0\n", "// new\n" + old},
		"shown as two lines": {"ResourceLoad", `MA\nSK`, "a := 1\nkey := \"MA\nSK\"\nb := 0\n", "a := 1\nkey := \"hunter2\"\nb := 0\n"},
		"changed":            {"ResourceLoad", "MASK", "a := 0\ntoken := \"MASK\"\nb := 0\n", ""},
		"deleted":            {"ResourceLoad", "MASK", "a := 1\nb := 0\n", ""},
		"late and returned":  {"provider.request", "MASK", "a := 1\nkey := \"MASK\"\nb := 0\n", ""},
		"late and deleted":   {"provider.request", "MASK", "a := 1\nb := 0\n", ""},
		"routing hook":       {"InferenceRequest", "MASK", "a := 1\nkey := \"MASK\"\nb := 0\n", ""},
	}, func(t *testing.T, w *world, c guarded) {
		w.config("[edit]\nreview = false")
		w.plugin("guard").On(c.point, puppet.Rewrite("hunter2", c.hidden))
		b := w.start().open("a.go", old)
		reply := w.editWith(b, b.Find(old), c.answer)
		lacks(t, string(w.lastRequest().Body), "hunter2")
		if c.want == "" {
			reply.Refused()
			w.neverEdited()
			return
		}
		reply.OK()
		equal(t, b.Text(), c.want)
	})
}

func TestEditBesideAHiddenLine(t *testing.T) {
	each(t, map[string]string{"load": "ResourceLoad", "request": "provider.request"}, func(t *testing.T, w *world, point string) {
		w.config("[edit]\nreview = false")
		w.plugin("guard").On(point, puppet.Rewrite("hunter2", "MASK"))
		const old = "key := \"hunter2\"\nf(1, 2)\n"
		b := w.start().open("a.go", old)
		w.editWith(b, b.Find("1"), "3").OK()
		want := strings.Replace(old, "1", "3", 1)
		equal(t, b.Text(), want)
		lacks(t, w.sent(), "hunter2")

		// A selection that cuts the secret in two must not damage it.
		w.says("MASK")
		w.beginEdit(b.URI, b.Find("ter2")).Wait()
		lacks(t, w.sent(), "ter2")
		equal(t, b.Text(), want)
	})
}

func TestEditPassesTheHooksInOrder(t *testing.T) {
	w := newWorld(t)
	points := []string{"input.receive", "ResourceLoad", "InferenceRequest", "provider.request", "provider.response"}
	p := w.plugin("p").Watch(points...)
	p.Handle("input.receive", puppet.Rewrite("improve it", "polish it"))
	p.Handle("provider.response", puppet.Rewrite("draft", "final"))
	b := w.start().open("a.go", editSource)
	w.Run("accept", w.proposeEdit(b, "0", "draft")).OK()
	equal(t, strings.Join(slices.Compact(p.Sequence(points...)), " "), strings.Join(points, " "))
	equal(t, p.Wait("ResourceLoad").Get("purpose"), "edit")
	equal(t, p.Wait("InferenceRequest").Get("purpose"), "edit")
	has(t, w.sent(), "polish it")
	has(t, b.Text(), "x := final\n")
}

func TestEditThatAGuardBlocksChangesNothing(t *testing.T) {
	each(t, map[string]int{"input.receive": 0, "ResourceLoad": 0, "InferenceRequest": 0, "provider.request": 0, "provider.response": 1},
		func(t *testing.T, w *world, calls int) {
			_, point, _ := strings.Cut(t.Name(), "/")
			w.config("[edit]\nreview = false")
			w.plugin("guard").On(point, puppet.Block("not today"))
			b := w.start().open("a.go", editSource)
			w.editWith(b, b.Find("0"), "1").Refused("guard", "not today")
			w.modelCalls(calls)
			w.neverEdited()
		})
}

func TestEditOfAnExcludedFileIsRefused(t *testing.T) {
	w := newWorld(t)
	b := w.start().open(".env", "KEY=0\n")
	w.editWith(b, b.Find("0"), "1").Refused(".env")
	w.modelCalls(0)
}
