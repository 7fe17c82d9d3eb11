package extension

import (
	"context"
	"sync"
)

// lastingContext is an intercept's context. The host can cancel it until it is
// answered. After that it ends with its parent, since a goroutine may have it.
//
// The parent must keep each child that it is to end. So a child is made only
// if it is cancelled, or asked for its channel, before the answer.
type lastingContext struct {
	context.Context // the parent

	mu  sync.Mutex
	own context.Context // the child, or the parent; nil until that is settled
	end context.CancelFunc
}

// child settles on a child, unless the intercept was answered without one.
func (c *lastingContext) child() (context.Context, context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.own == nil {
		c.own, c.end = context.WithCancel(c.Context)
	}
	return c.own, c.end
}

func (c *lastingContext) current() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.own == nil {
		return c.Context
	}
	return c.own
}

func (c *lastingContext) Done() <-chan struct{} {
	own, _ := c.child()
	return own.Done()
}

func (c *lastingContext) Err() error        { return c.current().Err() }
func (c *lastingContext) Value(key any) any { return c.current().Value(key) }

func (c *lastingContext) cancel() {
	_, cancel := c.child()
	cancel()
}

func (c *lastingContext) answered() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.own == nil {
		c.own, c.end = c.Context, func() {}
	}
}
