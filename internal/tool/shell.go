package tool

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/permission"
)

// Values of [Shell.Name].
const (
	ShellBash       = "bash"
	ShellSh         = "sh"
	ShellPowerShell = "PowerShell"
)

// Shell is the program that runs the commands of the tool bash.
type Shell struct {
	Name    string // the language of its commands
	Program string
	windows bool
}

// SystemShell returns this machine's shell, which is the same for the life of the server.
var SystemShell = sync.OnceValue(func() Shell {
	if runtime.GOOS == "windows" {
		return windowsShell(os.Getenv)
	}
	if _, err := exec.LookPath("bash"); err != nil {
		return Shell{Name: ShellSh, Program: "sh"}
	}
	return Shell{Name: ShellBash, Program: "bash"}
})

// Description is a sentence that says to a model which shell it writes for.
func (s Shell) Description() string {
	switch {
	case s.Name == ShellPowerShell:
		return "Commands run in Windows PowerShell 5.1, not bash: use its syntax, and join commands with ; as it has no &&."
	case s.windows:
		return "Commands run in bash on Windows, not in WSL: write paths as C:/dir/file."
	case s.Name == ShellSh:
		return "Commands run in POSIX sh, not bash."
	}
	return "Commands run in bash."
}

// Language is the shell as permission rules know it.
func (s Shell) Language() permission.Shell {
	switch s.Name {
	case ShellPowerShell:
		return permission.PowerShell
	case ShellSh:
		return permission.POSIX
	}
	return permission.Bash
}

func (s Shell) command(text string) *exec.Cmd {
	args := []string{"-c", "--", text}
	if s.Name == ShellPowerShell {
		args = []string{"-NoProfile", "-NonInteractive", "-Command", text}
	}
	return exec.Command(s.Program, args...)
}

// windowsShell prefers a bash on PATH, then Git's, whose installer by default
// puts only git.exe on PATH, and then PowerShell.
func windowsShell(getenv func(string) string) Shell {
	var onPath, ofGit []string
	for _, dir := range filepath.SplitList(getenv("PATH")) {
		if !holdsWSLLauncher(dir, getenv("SystemRoot")) {
			onPath = append(onPath, dir)
		}
		if isProgram(filepath.Join(dir, "git.exe")) { // in Git\cmd or Git\mingw64\bin
			ofGit = append(ofGit, filepath.Join(dir, "..", "bin"), filepath.Join(dir, "..", "..", "bin"))
		}
	}
	ofGit = append(ofGit, filepath.Join(getenv("ProgramFiles"), "Git", "bin"), filepath.Join(getenv("LocalAppData"), "Programs", "Git", "bin"))
	for _, dir := range slices.Concat(onPath, ofGit) {
		if program := filepath.Join(dir, "bash.exe"); isProgram(program) {
			return Shell{Name: ShellBash, Program: program, windows: true}
		}
	}
	return Shell{Name: ShellPowerShell, Program: "powershell", windows: true}
}

// holdsWSLLauncher reports whether a bash.exe in dir would run commands in WSL,
// which has other paths and other programs than the editor.
func holdsWSLLauncher(dir, systemRoot string) bool {
	folder := func(path string) string { return strings.ToLower(filepath.ToSlash(filepath.Clean(path))) + "/" }
	return strings.HasPrefix(folder(dir), folder(systemRoot)) || strings.HasSuffix(folder(dir), "/microsoft/windowsapps/")
}

// isProgram refuses a relative path, by which the workspace could supply the shell.
func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && filepath.IsAbs(path)
}
