package test

import (
	"strings"
	"testing"
)

const counting = "func f() int {\n\tcount := 0\n\tcount++\n\tlog(\"é\", count, counter)\n\treturn count\n}\n"

func TestARenameMadeTwiceIsFinishedWithNoModel(t *testing.T) {
	w := newWorld(t).start()
	u := w.typeIn("a.go", counting)
	u.retypes("\t", "count", "total")
	equal(t, u.offered(u.pausesNext()), nil)
	u.retypes("\t", "count", "total")
	for u.takesNext(u.pausesNext()) {
	}
	equal(t, u.Text(), strings.ReplaceAll(strings.ReplaceAll(counting, "count", "total"), "totaler", "counter"))
	equal(t, len(w.model.Requests()), 0)
}
