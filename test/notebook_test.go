package test

import (
	"os"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// cell opens a cell of a notebook as a remote VS Code does.
func (w *world) cell(notebook, fragment, text string) *editor.Buffer {
	return w.Open(strings.Replace(w.uri(notebook), "file://", "vscode-notebook-cell://remote", 1)+"#"+fragment, text)
}

func TestACellIsAskedAboutAndEditedApartFromItsNeighbours(t *testing.T) {
	w := newWorld(t)
	w.config("[edit]\nreview = false")
	first, second := w.start().cell("lab/a.ipynb", "W0", "first = 1\n"), w.cell("lab/a.ipynb", "W1", "second = 2\n")
	w.ask("why", about(second))
	has(t, w.sent(), "lab/a.ipynb (one cell)", "second = 2")
	lacks(t, w.sent(), "first = 1", w.root+"/lab")
	w.editWith(second, second.Find("2"), "3").OK()
	equal(t, first.Text()+second.Text(), "first = 1\nsecond = 3\n")
}

func TestACellIsWithheldWithItsNotebook(t *testing.T) {
	byFileURI := func(point string) func(*world) {
		return func(w *world) { w.plugin("guard").On(point, puppet.When(w.uri("a.ipynb"), puppet.Block("private"))) }
	}
	each(t, map[string]func(*world){
		"excluded": func(w *world) { w.config("[privacy]\nexclude = ['/a.ipynb']") },
		"a link to an excluded one": func(w *world) {
			w.config("[privacy]\nexclude = ['secret/**']")
			if err := os.Symlink(w.write("secret/b.ipynb", "{}"), w.path("a.ipynb")); err != nil {
				w.t.Skip(err)
			}
		},
		"blocked when it opens": byFileURI("ResourcesChanged"),
		"blocked when it loads": byFileURI("ResourceLoad"),
	}, func(_ *testing.T, w *world, withhold func(*world)) {
		withhold(w)
		w.start().try("why", about(w.cell("a.ipynb", "W0", "hunter2\n"))).Refused("a.ipynb", "withheld")
		w.modelCalls(0)
	})
}
