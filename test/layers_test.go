package test

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestImportsPointDownTheMap holds the order of the table in docs/architecture.md.
func TestImportsPointDownTheMap(t *testing.T) {
	t.Parallel()
	dependOnSources()
	const module = "github.com/reasonix-ls/reasonix-ls/"
	layers := layersOnThePage(t)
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

// layersOnThePage reads the packages in the first column of the table. In a cell, a bare name is a sibling of the first.
func layersOnThePage(t *testing.T) (layers []string) {
	page, err := os.ReadFile(filepath.Join(repo, "docs", "architecture.md"))
	must(t, err)
	_, table, _ := strings.Cut(string(page), "| Package | Job |")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.Lines(table) {
		cell, _, _ := strings.Cut(strings.TrimPrefix(row, "| "), " |")
		names := markdownCode.FindAllString(cell, -1)
		for _, name := range names {
			layers = append(layers, path.Join(path.Dir(strings.Trim(names[0], "`")), path.Base(strings.Trim(name, "`"))))
		}
	}
	return layers
}
