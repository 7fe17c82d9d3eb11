package test

import (
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// Reads, searches and neighbours take whole lines, which the sweeps by line cover.
// A selection and a completion also cut inside a line, so here they step by byte.
func TestNoCutInsideALineSendsAnyPartOfASecret(t *testing.T) {
	const secret = "Zq7Xv2Kp9Wm4Jr8Tb"
	const line = `password = "` + secret + `"; next()`
	pad := func(size int) string { return strings.Repeat("a; ", size)[:size] }
	cuts := map[string]func(w *world, at int){
		"attached selection": func(w *world, at int) {
			b := w.Buffer(w.uri("a.js"))
			w.try("look", about(b, editor.Span(0, 0, 1, at)))
			w.try("look", about(b, editor.Span(1, at, 3, 0)))
		},
		"edited selection": func(w *world, at int) {
			w.beginEdit(w.uri("a.js"), editor.Span(0, 0, 1, at)).Wait()
			w.beginEdit(w.uri("a.js"), editor.Span(1, at, 3, 0)).Wait()
		},
		"cursor": func(w *world, at int) {
			w.completesOnce("above()\n" + line[:at] + "‸" + line[at:] + "\n")
		},
		"start of a prefix": func(w *world, at int) { // The prefix starts at 2 KiB.
			w.completesOnce(pad(2<<10-at) + line + pad(7<<10) + "x = ‸")
		},
		"end of a suffix": func(w *world, at int) { // The suffix ends after 4 KiB.
			w.completesOnce("x = ‸\n" + pad(4<<10-at) + line + "\n")
		},
	}
	guards := map[string]func(*world){
		"secret-guard": func(w *world) { w.use(example("secret-guard")) },
		"a guard of requests": func(w *world) {
			w.plugin("guard").On(extension.PointProviderRequest, puppet.Rewrite(secret, "MASK"))
		},
	}
	t.Parallel()
	for guard, setUp := range guards {
		for window, cut := range cuts {
			t.Run(guard+"/"+window, func(t *testing.T) {
				w := newWorld(t)
				setUp(w)
				w.fimConfig().start().open("a.js", "above()\n"+line+"\nbelow()\n")
				for at := range len(line) + 1 {
					cut(w, at)
				}
				w.completesOnce("x = ‸") // Some guards let none of the others through.
				w.lastRequest()
				for _, request := range w.model.Requests() {
					for at := range len(secret) - 3 {
						if strings.Contains(string(request.Body), secret[at:at+4]) {
							t.Fatalf("%q of the secret was sent", secret[at:at+4])
						}
					}
				}
			})
		}
	}
}

// completesOnce asks for a completion in a file that is open only for that.
func (w *world) completesOnce(marked string) {
	u := w.typeIn("once.js", marked)
	u.invoked().Wait()
	u.Close()
}
