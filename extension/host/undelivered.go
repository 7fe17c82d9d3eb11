package host

import (
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// maxUndelivered bounds the events that wait for a sidecar's restart. No call starts
// meanwhile, so the first ones are those of all calls that reached a model.
const maxUndelivered = 1024

// undelivered holds the InferenceDone events of a required sidecar while it is down.
type undelivered struct {
	mu     sync.Mutex
	events []*payload
}

// deliver sends s an InferenceDone however far behind it is, or else when it next runs.
func (s *sidecar) deliver(p *payload) {
	s.undelivered.mu.Lock()
	if len(s.undelivered.events) < maxUndelivered {
		s.undelivered.events = append(s.undelivered.events, &payload{data: p.data}) // A content ref could expire unread.
	}
	s.undelivered.mu.Unlock()
	s.sendUndelivered()
}

func (s *sidecar) sendUndelivered() {
	s.undelivered.mu.Lock()
	defer s.undelivered.mu.Unlock()
	now := s.snapshot()
	if now.run == nil || now.run.ctx.Err() != nil {
		return
	}
	if now.offer.listens(extension.PointInferenceDone) {
		for _, p := range s.undelivered.events {
			now.run.notifyEvent(extension.PointInferenceDone, p)
		}
	}
	s.undelivered.events = nil
}
