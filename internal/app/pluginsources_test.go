package app

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension/plugin"
)

func TestOnlyAChangedSourceCountsForAReload(t *testing.T) {
	root := t.TempDir()
	trees := treesOf(&plugin.Plugin{Root: root, InPlace: true, Runtime: &plugin.Runtime{Command: "python3"}})
	for _, c := range []struct {
		name, text string
		counts     bool
	}{
		{"state/store.py", "one", true},
		{"state/store.py", "one", false},
		{"state/store.py", "other", true},
		{"plugin.log", "started", false},
		{"state.json", "{}", false},
		{"logs/audit.jsonl", "{}", false},
		{"notes.md", "text", false},
		{"__pycache__/store.pyc", "code", false},
		{"node_modules/.cache/a.js", "code", false},
		{".#store.py", "a lock", false},
	} {
		before, path := readSources(trees, nil), filepath.Join(root, c.name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if changed := !readSources(trees, before).same(before); changed != c.counts {
			t.Errorf("writing %q to %s: changed is %v", c.text, c.name, changed)
		}
	}
}
