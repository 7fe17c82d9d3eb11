// Package proc starts child processes so that their whole tree can be ended.
//
// It is part of reasonix-ls and not for outside use.
package proc

import (
	"os/exec"
	"runtime"
	"sync"
	"time"
)

// reapLimit bounds the wait for a killed process, which the kernel may hold.
const reapLimit = 5 * time.Second

// Tree is a running child and its descendants.
type Tree struct {
	cmd    *exec.Cmd
	group  group
	exited chan struct{}
	kill   sync.Once
}

// Start runs cmd, whose Env must be set. Its streams should be files or nil:
// with any other kind, a descendant that holds them delays [Tree.Exited].
// The caller must call [Tree.Kill], even after the child has exited.
func Start(cmd *exec.Cmd) (*Tree, error) {
	t := &Tree{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux ties the parent-death signal to the thread that forked.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := t.group.start(cmd)
		started <- err
		if err == nil {
			_ = cmd.Wait() // The outcome is in ProcessState.
			close(t.exited)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return t, nil
}

// PID is the child's process id.
func (t *Tree) PID() int { return t.cmd.Process.Pid }

// Exited is closed when the child itself has ended.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Status describes how the child ended, such as "exit status 3", and reports
// whether that was a success.
func (t *Tree) Status() (text string, ok bool) {
	select {
	case <-t.exited:
		return t.cmd.ProcessState.String(), t.cmd.ProcessState.Success()
	default:
		return "still running", false
	}
}

// Kill ends the child and every descendant, and waits for the child.
func (t *Tree) Kill() {
	t.kill.Do(func() {
		t.group.kill()
		select {
		case <-t.exited:
		case <-time.After(reapLimit):
		}
	})
}
