package test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointDownTheMap holds the order of the table in docs/architecture.md.
func TestImportsPointDownTheMap(t *testing.T) {
	t.Parallel()
	dependOnSources()
	const module = "github.com/reasonix-ls/reasonix-ls/"
	layers := []string{"cmd", "bridge", "bridge/rich", "bridge/plain", "bridge/client", "bridge/wire", "internal/app", "internal/connect", "internal/agent",
		"internal/tool", "internal/edit", "internal/complete", "internal/review", "internal/seen", "internal/inference", "internal/workspace",
		"internal/config", "internal/permission", "providers", "extension/host", "extension/plugin", "internal/ui", "extension",
		"internal/background", "internal/git", "internal/proc", "internal/realpath", "internal/redact", "internal/display", "internal/jsonx"}
	layerOf := func(pkg string) int { // that of the nearest folder on the map
		for dir := strings.TrimPrefix(pkg, module); dir != "."; dir = path.Dir(dir) {
			if i := slices.Index(layers, dir); i >= 0 {
				return i
			}
		}
		return -1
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
