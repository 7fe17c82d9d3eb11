package test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointDownTheMap holds the order of the table in docs/architecture.md.
func TestImportsPointDownTheMap(t *testing.T) {
	t.Parallel()
	dependOnSources()
	const module = "github.com/reasonix-ls/reasonix-ls/"
	layers := []string{"cmd", "bridge", "internal/chatfile", "internal/app", "internal/agent", "internal/tool", "internal/edit", "internal/complete",
		"internal/inference", "internal/workspace", "internal/config", "providers", "extension/host", "extension/plugin", "extension",
		"internal/proc", "internal/redact", "internal/display", "internal/jsonx"}
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(path+"/", module+layer+"/") })
	}
	list := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/reasonix-ls")
	list.Dir = repo
	out, err := list.Output()
	must(t, err)
	has(t, string(out), module+"bridge ")
	for line := range strings.Lines(string(out)) {
		paths := slices.DeleteFunc(strings.Fields(line), func(path string) bool { return !strings.HasPrefix(path, module) })
		for _, imported := range paths {
			if layerOf(imported) < max(0, layerOf(paths[0])) {
				t.Errorf("%s imports %s, which is above it or not on the map", paths[0], imported)
			}
		}
	}
}
