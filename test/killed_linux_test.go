package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestAKilledServersCommandEndsWithItsDescendants(t *testing.T) {
	w := newWorld(t)
	w.config(bashAllowed)
	w.start().beginTool("bash", obj{"command": `trap '' TERM HUP
echo $$ > shell
(sleep 600 & echo $! > grandchild; wait) &
(setsid sleep 600 & echo $! > daemon)
env -i setsid sleep 600 & echo $! > bare
set -m; sleep 600 & echo $! > job
wait`})
	var pids []int
	for _, name := range []string{"shell", "grandchild", "daemon", "bare", "job"} {
		pids = append(pids, w.pidIn(name))
	}
	w.Kill()
	w.waitEnded(pids)
}

func TestAKilledServersSidecarsEndWithTheirDescendants(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	p.Stubborn = true
	descendants := w.withDescendants(p)
	w.start().Run("reload", obj{}).OK()
	equal(t, len(descendants()), 8)
	watchdog := w.watchdog()
	w.Kill()
	p.WaitGone()
	w.waitEnded(append(descendants(), watchdog))
}

// watchdog returns the id of the process that ends the server's trees.
func (w *world) watchdog() (pid int) {
	w.t.Helper()
	processes, err := filepath.Glob("/proc/[0-9]*")
	must(w.t, err)
	for _, dir := range processes {
		name, _ := os.ReadFile(dir + "/cmdline") // The process may have ended.
		status, _ := os.ReadFile(dir + "/status")
		if string(name) == "tree-watchdog\x00" && strings.Contains(string(status), fmt.Sprintf("PPid:\t%d\n", w.Process().Pid)) {
			pid, err = strconv.Atoi(filepath.Base(dir))
			must(w.t, err)
			return pid
		}
	}
	w.t.Fatal("the server has no watchdog")
	return 0
}
