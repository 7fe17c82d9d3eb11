package inference

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
)

const (
	listLimit = 5 * time.Second // for asking a server about its models
	minWindow = 512             // A smaller number in a refusal is about something else.
)

// learned is what a model's server has shown of it.
type learned struct {
	spec    providers.Spec // of which it holds
	memory  adapt.Memory
	refused atomic.Int64 // the window that a refusal named
	listed  atomic.Int64 // the window in the server's list
	asked   atomic.Bool  // for that list
}

// learnedByRef lasts while the server runs.
type learnedByRef struct {
	mu     sync.Mutex
	models map[string]*learned
}

// of starts afresh when the provider's table has changed.
func (l *learnedByRef) of(ref string, spec providers.Spec) *learned {
	l.mu.Lock()
	defer l.mu.Unlock()
	known := l.models[ref]
	if known == nil || !reflect.DeepEqual(&known.spec, &spec) {
		if l.models == nil {
			l.models = map[string]*learned{}
		}
		known = &learned{spec: spec}
		l.models[ref] = known
	}
	return known
}

// Window returns the most tokens that a request and its answer may hold, as far as
// that is known, or 0. A refusal can lower what the config or the server's list says.
func (m *Model) Window() int {
	stated, refused := cmp.Or(m.ContextWindow, int(m.learned.listed.Load())), int(m.learned.refused.Load())
	if refused > 0 && (stated == 0 || refused < stated) {
		return refused
	}
	return stated
}

// FindWindow is [Model.Window], but if that is unknown, it first asks for the
// server's list of models, once.
func (m *Model) FindWindow(ctx context.Context) int {
	lister, ok := m.provider.(providers.Lister)
	if !ok || m.Window() > 0 || m.learned.asked.Swap(true) {
		return m.Window()
	}
	asking, cancel := context.WithTimeout(ctx, listLimit)
	defer cancel()
	list, err := lister.Models(asking)
	if entry, found := providers.Find(list, m.name); found && entry.Window >= minWindow {
		m.learned.listed.Store(int64(entry.Window))
	}
	if cause := providers.CauseOf(err); ctx.Err() != nil || cause == providers.CauseNoServer || cause == providers.CauseNoKey || cause == providers.CauseKeyRefused {
		m.learned.asked.Store(false) // The server has not had its say.
	}
	return m.Window()
}

// noteWindow keeps the window that a refusal names.
func (m *Model) noteWindow(err error) {
	if refusal, ok := errors.AsType[*providers.Error](err); ok && refusal.Window >= minWindow {
		m.learned.refused.Store(int64(refusal.Window))
	}
}
