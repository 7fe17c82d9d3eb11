package test

import (
	"path/filepath"
	"testing"
)

// An installed example is a copy of its folder alone, so each holds the SDK as a file of its own.
func TestExamplesHoldTodaysSDK(t *testing.T) {
	w := newWorld(t)
	for _, sdk := range []string{"python/reasonix_ls.py", "js/reasonix-ls.mjs"} {
		original := filepath.Join(repo, "extension", "sdk", sdk)
		copies, err := filepath.Glob(filepath.Join(repo, "examples", "*", filepath.Base(sdk)))
		if err != nil || len(copies) == 0 {
			t.Errorf("found no copy of %s: %v", sdk, err)
		}
		for _, path := range copies {
			if w.read(path) != w.read(original) {
				t.Errorf("%s differs from extension/sdk/%s; change that one, and run make sdk-copies", path, sdk)
			}
		}
	}
}
