//go:build unix

package proc

import (
	"crypto/rand"
	"errors"
	"os/exec"
	"syscall"
)

// group is a session of its own, so that the child has no terminal and one
// signal reaches all that it starts.
type group struct {
	pid  int    // 0 until the child has started
	born uint64 // in the system's own clock; 0 where unknown
	// mark is an entry of the environment, which descendants inherit. It finds
	// those that have left the session and lost their parent.
	mark string
}

func (g *group) start(cmd *exec.Cmd) error {
	g.mark = "REASONIX_LS_TREE_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Env, g.mark)
	// The watchdog starts first, and knows the mark before any process has it.
	watched := watchdog.watch(leftover{group: *g})
	cmd.SysProcAttr = attributes(watched)
	if err := cmd.Start(); err != nil {
		watchdog.forget(leftover{group: *g})
		return err
	}
	g.pid = cmd.Process.Pid
	g.born = birth(g.pid)
	watchdog.watch(leftover{group: *g})
	return nil
}

func (g *group) kill() {
	defer watchdog.forget(leftover{group: *g})
	// Look before killing, while parents still lead to their children. Each
	// further round catches what was forked during the one before.
	const rounds = 5
	killed := map[int]bool{}
	for round := range rounds {
		members, fresh := g.members(), false
		if round == 0 && g.pid != 0 {
			_ = syscall.Kill(-g.pid, syscall.SIGKILL)
		}
		for _, pid := range members {
			if !killed[pid] {
				killed[pid], fresh = true, true
				_ = syscall.Kill(pid, syscall.SIGKILL)
			}
		}
		if !fresh {
			return
		}
	}
}

// Alive reports whether the process pid exists and has not ended.
func Alive(pid int) bool {
	err := syscall.Kill(pid, 0)
	return (err == nil || errors.Is(err, syscall.EPERM)) && !zombie(pid)
}
