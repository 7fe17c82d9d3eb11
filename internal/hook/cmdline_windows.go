package hook

import (
	"os/exec"
	"syscall"
)

// cmdLine runs a line in cmd.exe, which does not read Go's quoting of arguments.
func cmdLine(line string) *exec.Cmd {
	cmd := exec.Command("cmd")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + line + `"`}
	return cmd
}
