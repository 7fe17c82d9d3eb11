package tool

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

// If every package's rules were kept, a search would take quadratic time.
func TestAFoldersRulesAreDroppedWhenTheWalkLeavesIt(t *testing.T) {
	e := Env{Root: t.TempDir()}
	if err := os.CopyFS(e.Root, fstest.MapFS{"a/.gitignore": {Data: []byte("*.log\n")}, "a/x.log": {}}); err != nil {
		t.Fatal(err)
	}
	rules, err := e.rulesAbove(".")
	if err != nil {
		t.Fatal(err)
	}
	defer rules.top.Close()
	var visited []string
	w := walker{env: e, visit: func(at entry) error {
		visited = append(visited, at.name)
		return nil
	}}
	if err := w.descend(t.Context(), ".", &rules); err != nil || !slices.Equal(visited, []string{"a", "a/.gitignore"}) {
		t.Fatalf("visited %v: %v", visited, err)
	}
	if rules.ignores(entry{name: "a/x.log"}) {
		t.Error("the rules of a are still held")
	}
}
