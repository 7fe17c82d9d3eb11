package host

import (
	"context"
	"maps"
	"sync"
	"time"
)

var epoch = time.Now()

// work tracks what one run is busy with: the host's calls and streams, and the
// questions that it has put to the user.
type work struct {
	mu        sync.Mutex
	started   int
	calls     map[int]bool
	questions map[*openQuestion]bool
	since     time.Time     // when the present pause began
	paused    time.Duration // the length of all earlier pauses
}

// openQuestion may belong to any call that was under way when it was asked. The
// wire does not say which.
type openQuestion struct {
	cancel context.CancelFunc
	calls  map[int]bool
}

// track records a call until done is called. If ctx has ended by then, the
// questions that can belong to no other call are cancelled.
func (w *work) track(ctx context.Context) (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.calls == nil {
		w.calls = map[int]bool{}
	}
	w.started++
	id := w.started
	w.calls[id] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.calls, id)
		for q := range w.questions {
			if q.calls[id] && len(q.calls) == 1 && ctx.Err() != nil {
				q.cancel()
			}
			delete(q.calls, id)
		}
	}
}

func (w *work) busy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.calls) > 0
}

// clock returns elapsed time, not counting the time when a question is open.
func (w *work) clock() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.questions) > 0 {
		return w.since.Sub(epoch) - w.paused
	}
	return time.Since(epoch) - w.paused
}

func (w *work) beginQuestion(parent context.Context) (ctx context.Context, end func()) {
	ctx, cancel := context.WithTimeout(parent, QuestionLimit)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.questions) == 0 {
		w.questions, w.since = map[*openQuestion]bool{}, time.Now()
	}
	q := &openQuestion{cancel, maps.Clone(w.calls)}
	w.questions[q] = true
	return ctx, func() {
		cancel()
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.questions, q)
		if len(w.questions) == 0 {
			w.paused += time.Since(w.since)
		}
	}
}

func (w *work) cancelQuestions() {
	w.mu.Lock()
	defer w.mu.Unlock()
	for q := range w.questions {
		q.cancel()
	}
}
