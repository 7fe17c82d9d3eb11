package test

import (
	"os"
	"testing"
)

func TestAStaleWriteDoesNotBringBackADeletedFile(t *testing.T) {
	w := newWorld(t)
	w.config(allowWrite)
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		w.write(name, threeLines)
	}
	w.startWithFiles().plans(chatRead("a.txt"), chatRead("b.txt"), chatRead("c.txt"))
	first := w.ask("read them")
	must(t, os.Remove(w.path("a.txt")))
	has(t, w.goesOn(first, chatWrite("a.txt", threeLines)), "was deleted")
	equal(t, w.onDisk("a.txt"), false)
	has(t, w.goesOn(first, chatWrite("a.txt", threeLines)), "Wrote")

	// The model knows what it took away itself.
	has(t, w.goesOn(first, chatDelete("b.txt"), chatWrite("b.txt", "new\n")), "Wrote")
	has(t, w.goesOn(first, chatMove("c.txt", "d.txt"), chatWrite("c.txt", "new\n")), "Wrote")
}
