package plugin

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// interpreters has the Windows program for each kind of script that an SDK exists for.
// Python's installers all provide py; python3 is often only a link to the app store.
var interpreters = map[string]string{".py": "py", ".js": "node", ".mjs": "node", ".cjs": "node"}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

// withInterpreter lets one manifest serve every system: Windows reads no #! line.
func withInterpreter(command string, args []string, goos string, onPath func(string) bool) (string, []string) {
	if goos != "windows" {
		return command, args
	}
	if interpreter, ok := interpreters[strings.ToLower(filepath.Ext(command))]; ok {
		command, args = interpreter, append([]string{command}, args...)
	}
	if command == "py" || command == "python3" {
		for _, python := range []string{"py", "python", "python3"} {
			if onPath(python) {
				return python, args
			}
		}
	}
	return command, args
}
