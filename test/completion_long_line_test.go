package test

import (
	"strings"
	"testing"
)

func TestCompletionOnAHugeLineSaysThatTheLineIsTooLong(t *testing.T) {
	w := newWorld(t).fimAuto().start()
	u := w.typeIn("bundle.js", "// minified\nrun("+caret+strings.Repeat("a,", 2<<20)+");\n")
	u.seesNothing(u.invoked())
	lacks(t, w.WaitPopup("bundle.js", "a line of over 4 MiB").Message, "select")
	w.modelCalls(0)
}
