//go:build unix && !linux

package proc

import "syscall"

// Without /proc, the tree is the child's process group.

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func birth(int) uint64        { return 0 }
func zombie(int) bool         { return false }
func (*group) members() []int { return nil }
