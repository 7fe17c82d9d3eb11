package test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestTheOldestTurnsLeaveAFullJournal(t *testing.T) {
	type journal struct {
		turns, kept int
		size        int64
	}
	each(t, map[string]journal{"by count": {1002, 999, 1}, "by size": {4, 2, 100 << 20}}, func(t *testing.T, w *world, full journal) {
		old := filepath.Join(w.home, "journal", "old")
		must(t, os.MkdirAll(old, 0o700))
		name := func(i int) string { return filepath.Join(old, fmt.Sprintf("%020d-t%d.jsonl", i, i)) }
		for i := range full.turns {
			must(t, os.WriteFile(name(i), nil, 0o600))
			must(t, os.Truncate(name(i), full.size))
		}
		w.plans(chatWrite("a", "A\n"))
		w.cli("ask", "--write", "go on").ok(t)
		left, err := filepath.Glob(filepath.Join(old, "*"))
		must(t, err)
		equal(t, []any{len(left), left[0]}, []any{full.kept, name(full.turns - full.kept)})
		w.cli("undo").ok(t)
		equal(t, w.onDisk("a"), false)
	})
}
