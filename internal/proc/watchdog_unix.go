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
// second copy of this program, which runs while any tree or temporary file exists.
// It reads the list of those from a pipe, and clears them away when the pipe closes.

// watchdogName is the watchdog's argv[0].
const watchdogName = "tree-watchdog"

var watchdog watchdogClient

// leftover is what a killed process would leave behind: a tree, or else a file.
type leftover struct {
	group
	file string
}

func (l leftover) key() string { return l.mark + l.file }

func (l leftover) clear() {
	if l.file != "" {
		_ = os.Remove(l.file)
	} else {
		l.kill()
	}
}

func watchFile(path string)  { watchdog.watch(leftover{file: path}) }
func forgetFile(path string) { watchdog.forget(leftover{file: path}) }

// lineFormat is "watch" or "forget", and a leftover's mark, pid, birth and file.
const lineFormat = "%s %q %d %d %q\n"

// Init makes every tree end when this process does, however it ends. Call it
// first in main: in the watchdog's process it does not return.
func Init() {
	if len(os.Args) == 1 && os.Args[0] == watchdogName {
		for _, l := range readLeftovers(os.Stdin) {
			l.clear()
		}
		os.Exit(0)
	}
	watchdog.list = map[string]leftover{}
}

// readLeftovers follows the changes of the list to the end of in.
func readLeftovers(in io.Reader) map[string]leftover {
	list := map[string]leftover{}
	for lines := bufio.NewReader(in); ; {
		var verb string
		var l leftover
		if _, err := fmt.Fscanf(lines, lineFormat, &verb, &l.mark, &l.pid, &l.born, &l.file); err != nil {
			return list
		}
		if verb == "watch" {
			list[l.key()] = l
		} else {
			delete(list, l.key())
		}
	}
}

// watchdogClient keeps the watchdog's list current. If the watchdog can't be
// started, trees run without it, and the next change tries again.
type watchdogClient struct {
	mu   sync.Mutex
	list map[string]leftover // by key; nil unless Init was called
	cmd  *exec.Cmd           // nil while no watchdog runs
	pipe io.Writer
}

// watch adds or updates l, and reports whether a watchdog runs.
func (w *watchdogClient) watch(l leftover) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.list != nil {
		w.list[l.key()] = l
		w.update("watch", l)
	}
	return w.cmd != nil
}

func (w *watchdogClient) forget(l leftover) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.list, l.key())
	if len(w.list) == 0 {
		w.stop()
	} else {
		w.update("forget", l)
	}
}

// update sends one change, or the whole list to a new watchdog if none listens.
func (w *watchdogClient) update(verb string, l leftover) {
	if w.cmd != nil {
		err := w.send(verb, l)
		if err == nil {
			return
		}
		w.stop()
	}
	if err := w.start(); err != nil {
		return
	}
	for _, l := range w.list {
		_ = w.send("watch", l) // A failure recurs at the next change, which restarts it.
	}
}

func (w *watchdogClient) send(verb string, l leftover) error {
	_, err := fmt.Fprintf(w.pipe, lineFormat, verb, l.mark, l.pid, l.born, l.file)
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
