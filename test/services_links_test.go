package test

import (
	"os"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

func TestDiagnosticsCanBeClearedOnceTheirFileIsOpenedThroughALink(t *testing.T) {
	w := newWorld(t)
	p := w.pluginUsing("lint", "documents")
	u := w.uri(w.write("real/a.txt", "bad\n"))
	must(t, os.Symlink(w.path("real"), w.path("link")))
	w.start()
	must(t, p.publish(u, p.read(u).Version, finding(editor.Span(0, 0, 0, 3), "bad")))
	w.showsDiagnostics(u, "0:0-3 bad")
	w.open("link/a.txt", "bad\n")
	must(t, p.publish(u, 0))
	w.showsDiagnostics(u)
}
