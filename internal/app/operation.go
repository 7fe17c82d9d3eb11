package app

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/background"
)

const maxOperations = 256

// Operation is work that the user started and can stop: a chat turn, an edit, a
// completion or a plugin's action. It is made on the editor's reader, so that a
// stop which follows on the wire finds it. Exactly one of [Operation.Wait] and
// [Operation.Start] must follow.
type Operation[T any] struct {
	*operation
	work func(context.Context) (T, error)
}

// operation is the part of an [Operation] that does not depend on its result.
type operation struct {
	ID             string // unique across windows and restarts
	ConversationID string // of a chat turn
	JoinedID       string // of the turn that it steers

	app     *App
	ctx     context.Context
	stop    context.CancelFunc
	awaited bool   // the caller shows the progress and the outcome itself
	number  int    // in order of making
	steers  string // the turn that it was sent to join, even if it has become its own since
	chat    chatTurn
	order
}

// Wait does the work on the caller's goroutine. The end of ctx stops it.
func (o *Operation[T]) Wait(ctx context.Context) (T, error) {
	o.awaited = true
	defer context.AfterFunc(ctx, o.stop)()
	return o.run()
}

// Start does the work in the background, and shows its progress and any failure.
func (o *Operation[T]) Start() {
	o.app.inBackground(func(context.Context) error {
		_, err := o.run()
		return err
	})
}

func (o *Operation[T]) run() (result T, err error) {
	all := &o.app.Operations
	defer all.remove(o.operation)
	if !all.group.Enter() {
		return result, context.Canceled
	}
	defer all.group.Leave()
	return o.work(o.ctx)
}

func (o *operation) showProgress(title, message string) (end func()) {
	if o.awaited {
		return func() {}
	}
	return o.app.presenter.ShowProgress(title, message, o.stop)
}

// Operations holds those that are running.
type Operations struct {
	group background.Group

	mu      sync.Mutex
	running map[string]*operation
	count   int
}

// CheckRoom refuses one more operation while too many run.
func (all *Operations) CheckRoom() error {
	if all.Count() >= maxOperations {
		return fmt.Errorf("%d chats, edits and actions are running; wait for one, or stop them", maxOperations)
	}
	return nil
}

// Count is how many are running.
func (all *Operations) Count() int {
	all.mu.Lock()
	defer all.mu.Unlock()
	return len(all.running)
}

func (a *App) newOperation(conversationID string) (*operation, error) {
	all := &a.Operations
	if err := all.CheckRoom(); err != nil {
		return nil, err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	all.count++
	o := &operation{ID: "t" + strconv.Itoa(all.count) + "-" + strings.ToLower(rand.Text()[:10]), ConversationID: conversationID, app: a, number: all.count}
	o.ctx, o.stop = context.WithCancel(a.ctx)
	o.order = all.nextOrder(conversationID)
	all.running[o.ID] = o
	return o, nil
}

func (all *Operations) remove(o *operation) {
	o.stop()
	o.markShown()
	o.markEnded()
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.running, o.ID)
}

func (all *Operations) stop(chosen func(*operation) bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, o := range all.running {
		if chosen(o) {
			o.stop()
		}
	}
}

// awaitEnd lets no more start, and waits up to limit for those that run.
func (all *Operations) awaitEnd(limit time.Duration) {
	ended := make(chan struct{})
	go func() {
		all.group.Close()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(limit):
	}
}

// Stop stops one operation. With no id it stops all, and ends the plugins' questions and model calls.
func (a *App) Stop(id string) {
	a.Operations.stop(func(o *operation) bool { return id == "" || o.ID == id })
	if id == "" {
		a.Host.CancelQuestions()
	}
}
