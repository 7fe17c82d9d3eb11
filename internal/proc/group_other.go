//go:build unix && !linux

package proc

import (
	"os"
	"syscall"
)

// Without /proc, the tree is the child's process group.

func attributes(bool) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func ownProgram() (string, error) { return os.Executable() }

func birth(int) uint64        { return 0 }
func zombie(int) bool         { return false }
func (*group) members() []int { return nil }
