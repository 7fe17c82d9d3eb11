package review

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

func TestALargeFileThatWasReplacedIsSearchedNotOutlined(t *testing.T) {
	var lines strings.Builder
	for i := 0; lines.Len() <= maxWholeBytes; i++ {
		fmt.Fprintf(&lines, "line %d\n", i)
	}
	const old = "line 400000\n"
	text := lines.String()
	base, at := documentOf(text), strings.Index(text, old)
	for name, c := range map[string]struct {
		now   string
		lands bool
	}{
		"moved":          {"top\n" + text + "end\n", true},
		"changed nearby": {strings.Replace(text, "line 399999\n", "other\n", 1), false},
		"doubled":        {text + text[at-2*followBytes:at+2*followBytes], false},
	} {
		var before, after runtime.MemStats
		now := documentOf(c.now)
		runtime.ReadMemStats(&before)
		changes, conflict := followNearby([]workspace.Change{{Start: at, Old: old, New: "new\n"}}, base, now)
		runtime.ReadMemStats(&after)
		if (conflict == 0) != c.lands || c.lands && changes[0].Start != strings.Index(c.now, old) {
			t.Errorf("%s: got %v, and a conflict at line %d", name, changes, conflict)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 2*maxWholeBytes {
			t.Errorf("%s: %d MiB were allocated", name, used>>20)
		}
	}
}
