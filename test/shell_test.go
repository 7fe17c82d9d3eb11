//go:build unix

package test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheModelIsToldWhichShellRunsItsCommands(t *testing.T) {
	each(t, map[string]string{"bash": "run in bash", "sh": "run in POSIX sh"}, func(t *testing.T, w *world, description string) {
		shell, bin := filepath.Base(t.Name()), w.folder("bin")
		must(t, os.Symlink(tool(t, shell), filepath.Join(bin, shell)))
		w.setenv("PATH", bin)
		w.config(bashAllowed)
		has(t, w.start().runTool("bash", obj{"command": `echo "<$0>"`}), "<"+shell+">")
		has(t, string(w.lastRequest().Body), description)
	})
}
