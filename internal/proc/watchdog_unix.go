//go:build unix

package proc

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// A process that is killed can't end its trees, so a watchdog does. It is a
// second copy of this program, which runs while any tree does. It reads the
// list of trees from a pipe, and ends them when the pipe closes.

// watchdogName is the watchdog's argv[0].
const watchdogName = "tree-watchdog"

var watchdog watchdogClient

// Init makes every tree end when this process does, however it ends. Call it
// first in main: in the watchdog's process it does not return.
func Init() {
	if len(os.Args) == 1 && os.Args[0] == watchdogName {
		for _, g := range readGroups(os.Stdin) {
			g.kill()
		}
		os.Exit(0)
	}
	watchdog.groups = map[string]group{}
}

// readGroups follows lines of "watch|forget MARK PID BORN" to the end of in.
func readGroups(in io.Reader) map[string]group {
	groups := map[string]group{}
	for lines := bufio.NewReader(in); ; {
		var verb string
		var g group
		if _, err := fmt.Fscanln(lines, &verb, &g.mark, &g.pid, &g.born); err != nil {
			return groups
		}
		if verb == "watch" {
			groups[g.mark] = g
		} else {
			delete(groups, g.mark)
		}
	}
}

// watchdogClient keeps the watchdog's list current. If the watchdog can't be
// started, trees run without it, and the next change tries again.
type watchdogClient struct {
	mu     sync.Mutex
	groups map[string]group // by mark; nil unless Init was called
	cmd    *exec.Cmd        // nil while no watchdog runs
	pipe   io.Writer
}

// watch adds or updates g, and reports whether a watchdog runs.
func (w *watchdogClient) watch(g group) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.groups != nil {
		w.groups[g.mark] = g
		w.update("watch", g)
	}
	return w.cmd != nil
}

func (w *watchdogClient) forget(g group) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.groups, g.mark)
	if len(w.groups) == 0 {
		w.stop()
	} else {
		w.update("forget", g)
	}
}

// update sends one change, or the whole list to a new watchdog if none listens.
func (w *watchdogClient) update(verb string, g group) {
	if w.cmd != nil {
		err := w.send(verb, g)
		if err == nil {
			return
		}
		w.stop()
	}
	if err := w.start(); err != nil {
		return
	}
	for _, g := range w.groups {
		_ = w.send("watch", g) // A failure recurs at the next change, which restarts it.
	}
}

func (w *watchdogClient) send(verb string, g group) error {
	_, err := fmt.Fprintln(w.pipe, verb, g.mark, g.pid, g.born)
	return err
}

func (w *watchdogClient) start() error {
	program, err := ownProgram()
	if err != nil {
		return err
	}
	// Its own session and an empty environment keep it out of whatever kills
	// this process's group or tree.
	cmd := &exec.Cmd{Path: program, Args: []string{watchdogName}, Dir: "/", Env: []string{},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	w.cmd, w.pipe = cmd, pipe
	return nil
}

func (w *watchdogClient) stop() {
	if w.cmd != nil {
		_ = w.cmd.Process.Kill()
		_ = w.cmd.Wait() // This closes the pipe too.
		w.cmd, w.pipe = nil, nil
	}
}
