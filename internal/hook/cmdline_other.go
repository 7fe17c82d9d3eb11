//go:build !windows

package hook

import (
	"errors"
	"os/exec"
)

// cmdLine returns a command that fails to start.
func cmdLine(string) *exec.Cmd {
	return &exec.Cmd{Path: "cmd", Err: errors.New("the shell cmd exists only on Windows")}
}
