//go:build unix

package host

import "syscall"

// tryWrite relies on os.Pipe, which puts the host's end in non-blocking mode.
func (c *child) tryWrite(p []byte) (n int) {
	if raw, err := c.stdin.SyscallConn(); err == nil {
		// Whatever fails here fails again, and is reported, when the rest is written.
		_ = raw.Write(func(fd uintptr) bool {
			n, _ = syscall.Write(int(fd), p)
			return true
		})
	}
	return max(n, 0)
}
