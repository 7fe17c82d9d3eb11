package tool

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWindowsNeverRunsCommandsInWSL(t *testing.T) {
	const (
		system = "WINDOWS/System32"
		apps   = "Local/Microsoft/WindowsApps"
	)
	for name, c := range map[string]struct {
		path, files []string
		want        string // empty for PowerShell
	}{
		"only the launchers":  {},
		"Git's bash on PATH":  {[]string{"Tools/Git/bin"}, []string{"Tools/Git/bin/bash.exe"}, "Tools/Git/bin/bash.exe"},
		"only git on PATH":    {[]string{"Tools/Git/cmd"}, []string{"Tools/Git/cmd/git.exe", "Tools/Git/bin/bash.exe"}, "Tools/Git/bin/bash.exe"},
		"mingw's git on PATH": {[]string{"G/mingw64/bin"}, []string{"G/mingw64/bin/git.exe", "G/bin/bash.exe"}, "G/bin/bash.exe"},
		"Git for all users":   {nil, []string{"Program Files/Git/bin/bash.exe"}, "Program Files/Git/bin/bash.exe"},
		"Git for one user":    {nil, []string{"Local/Programs/Git/bin/bash.exe"}, "Local/Programs/Git/bin/bash.exe"},
		"a git with no bash":  {[]string{"MinGit/cmd"}, []string{"MinGit/cmd/git.exe"}, ""},
		"a similar folder":    {[]string{"Windows tools"}, []string{"Windows tools/bash.exe"}, "Windows tools/bash.exe"},
	} {
		t.Run(name, func(t *testing.T) {
			drive := t.TempDir()
			t.Chdir(drive)
			for _, file := range append(c.files, system+"/bash.exe", apps+"/bash.exe", "bash.exe") {
				if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(file, nil, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			path := []string{".", filepath.Join(drive, system), filepath.Join(drive, apps) + string(filepath.Separator)}
			for _, dir := range c.path {
				path = append(path, filepath.Join(drive, dir))
			}
			env := map[string]string{"PATH": strings.Join(path, string(filepath.ListSeparator)), "SystemRoot": filepath.Join(drive, "Windows"),
				"ProgramFiles": filepath.Join(drive, "Program Files"), "LocalAppData": filepath.Join(drive, "Local")}

			got := windowsShell(func(name string) string { return env[name] })
			name, program, flag := ShellBash, filepath.Join(drive, c.want), "-c"
			if c.want == "" {
				name, program, flag = ShellPowerShell, "powershell", "-NoProfile"
			}
			if args := got.command("ls").Args; got.Name != name || args[0] != program || args[1] != flag {
				t.Errorf("got %s, run as %q", got.Name, args)
			}
			if text := got.Description(); !strings.Contains(text, name) || !strings.Contains(text, "Windows") {
				t.Errorf("the model reads %q", text)
			}
		})
	}
}
