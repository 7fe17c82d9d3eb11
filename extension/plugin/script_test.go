package plugin

import (
	"strings"
	"testing"
)

func TestWindowsRunsAScriptByItsInterpreter(t *testing.T) {
	for _, c := range []struct{ goos, command, installed, want string }{
		{"linux", "/p/main.py", "py", "/p/main.py -x"},
		{"darwin", "python3", "python", "python3 -x"},
		{"windows", `C:\p\main.PY`, "py", `py C:\p\main.PY -x`},
		{"windows", `C:\p\main.mjs`, "", `node C:\p\main.mjs -x`},
		{"windows", "python3", "python", "python -x"},
		{"windows", `C:\p\guard.exe`, "py", `C:\p\guard.exe -x`},
	} {
		command, args := withInterpreter(c.command, []string{"-x"}, c.goos, func(name string) bool { return name == c.installed })
		if got := command + " " + strings.Join(args, " "); got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.command, c.goos, got, c.want)
		}
	}
}
