package test

import (
	"fmt"
	"testing"
)

func TestSuggestionsAreSortedBeforeTheCut(t *testing.T) {
	w := newWorld(t)
	for i := range 120 {
		w.write(fmt.Sprintf("a/b/%d-units.js", i), "")
	}
	for _, name := range []string{"units.js", "docs/deep/er/units.js", "z/my-units.js", "diff.txt", "my docs/x", ".ssh/config"} {
		w.write(name, "")
	}
	w.startRich()
	suggest := func(word string) (inserts []string) {
		var list struct{ Items []struct{ InsertText string } }
		w.Call("reasonix/suggest", obj{"text": word}).Into(&list)
		for _, item := range list.Items {
			inserts = append(inserts, item.InsertText)
		}
		return inserts
	}
	units := suggest("@units.js")
	equal(t, units[:3], []string{"@units.js ", "@docs/deep/er/units.js ", "@z/my-units.js "})
	equal(t, len(units), 100)
	equal(t, suggest("@docs")[:2], []string{"@docs/ ", `@"my docs/" `})
	equal(t, suggest("@di"), []string{"@diff.txt ", "@diff ", "@diagnostics "})
	equal(t, suggest("@diff"), []string{"@diff ", "@diff.txt "})
	equal(t, suggest("@ssh"), nil)
}
