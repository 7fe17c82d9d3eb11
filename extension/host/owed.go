package host

import (
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// maxOwed bounds the events that wait for a sidecar's restart. No call starts
// meanwhile, so the first ones are those of all calls that reached a model.
const maxOwed = 1024

// owed holds the InferenceDone events of a required sidecar while it is down.
type owed struct {
	mu     sync.Mutex
	events []*payload
}

// owe sends s an InferenceDone however far behind it is, or else when it next runs.
func (s *sidecar) owe(p *payload) {
	s.owed.mu.Lock()
	if len(s.owed.events) < maxOwed {
		s.owed.events = append(s.owed.events, &payload{data: p.data}) // A content ref could expire unread.
	}
	s.owed.mu.Unlock()
	s.sendOwed()
}

func (s *sidecar) sendOwed() {
	s.owed.mu.Lock()
	defer s.owed.mu.Unlock()
	now := s.snapshot()
	if now.run == nil || now.run.ctx.Err() != nil {
		return
	}
	if now.offer.listens(extension.PointInferenceDone) {
		for _, p := range s.owed.events {
			now.run.notifyEvent(extension.PointInferenceDone, p)
		}
	}
	s.owed.events = nil
}
