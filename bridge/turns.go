package bridge

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// turn is work that the user started and can stop.
type turn struct {
	server *server
	id     string
	ctx    context.Context
	stop   context.CancelFunc

	conversation atomic.Value // its id, for a turn of a chat
}

// turns holds the running turns by id.
type turns struct {
	sync.Map
	tasks tasks
}

// awaitEnd lets no more turns start, and waits up to limit for those that run.
func (all *turns) awaitEnd(limit time.Duration) {
	ended := make(chan struct{})
	go func() {
		all.tasks.wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(limit):
	}
}

func (all *turns) any() (found bool) {
	all.Range(func(_, _ any) bool { found = true; return false })
	return found
}

// checkRoom refuses one more turn while too many run. It is called on the reader.
func (all *turns) checkRoom() error {
	const maxTurns = 256
	running := 0
	all.Range(func(_, _ any) bool { running++; return true })
	if running >= maxTurns {
		return fmt.Errorf("%d chats, edits and actions are running; wait for one, or stop them", maxTurns)
	}
	return nil
}

// newTurn is called on the reader, so that a stop which follows on the wire
// finds the turn. The job that [turn.run] returns must then be run.
func (s *server) newTurn() *turn {
	t := &turn{server: s, id: s.newID("t")}
	t.ctx, t.stop = context.WithCancel(s.ctx)
	s.turns.Store(t.id, t)
	return t
}

// run returns work as a job that both its request and the stop command can cancel.
func (t *turn) run(work job) job {
	return func(request context.Context) (any, error) {
		defer t.server.turns.Delete(t.id)
		defer t.stop()
		defer context.AfterFunc(request, t.stop)()
		if !t.server.turns.tasks.enter() {
			return nil, context.Canceled
		}
		defer t.server.turns.tasks.running.Done()
		return work(t.ctx)
	}
}

type stopArgs struct {
	TurnID string `json:"turnId,omitzero"`
}

func (s *server) stop(args stopArgs) (job, error) {
	s.turns.Range(func(id, t any) bool {
		if args.TurnID == "" || id == args.TurnID {
			t.(*turn).stop()
		}
		return true
	})
	if args.TurnID == "" {
		s.app.Host.CancelQuestions()
	}
	return ready(nil), nil
}
