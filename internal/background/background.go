// Package background runs the work that a shutdown waits for.
//
// It is part of reasonix-ls and not for outside use.
package background

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	"go.uber.org/zap"
)

// ErrPanic is wrapped by the error of work that panicked.
var ErrPanic = errors.New("internal error")

// Group counts running work. Once it is closed, no more starts.
type Group struct {
	Log *zap.Logger

	mu      sync.Mutex
	closed  bool
	running sync.WaitGroup
}

// Enter reports whether work may start on the caller's goroutine. If so,
// [Group.Leave] must follow.
func (g *Group) Enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !g.closed {
		g.running.Add(1)
	}
	return !g.closed
}

// Leave ends what [Group.Enter] began.
func (g *Group) Leave() { g.running.Done() }

// Go runs work on its own goroutine, unless the group is closed.
func (g *Group) Go(work func()) {
	if !g.Enter() {
		return
	}
	go func() {
		defer g.Leave()
		_ = g.Recover(func() error { work(); return nil })
	}()
}

// Recover runs work, and turns a panic into a log entry and an error.
func (g *Group) Recover(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			g.Log.Error("panic", zap.Any("value", p), zap.ByteString("stack", debug.Stack()))
			err = fmt.Errorf("%w: %v", ErrPanic, p)
		}
	}()
	return work()
}

// Close waits for the work that has started.
func (g *Group) Close() {
	g.mu.Lock()
	g.closed = true
	g.mu.Unlock()
	g.running.Wait()
}
