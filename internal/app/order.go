package app

import (
	"context"
	"sync"
)

// place is a chat turn's place among those sent before it. It is taken on the
// editor's reader, since the turns' goroutines start in any order.
type place struct {
	shown, ended         chan struct{}
	markShown, markEnded func()

	earlierShown []chan struct{} // of every chat turn
	earlierEnded []chan struct{} // of those in the same conversation
}

// nextPlace needs all.mu.
func (all *Operations) nextPlace(conversationID string) place {
	p := place{shown: make(chan struct{}), ended: make(chan struct{})}
	p.markShown, p.markEnded = sync.OnceFunc(func() { close(p.shown) }), sync.OnceFunc(func() { close(p.ended) })
	for _, o := range all.running {
		if o.ConversationID == "" {
			continue
		}
		p.earlierShown = append(p.earlierShown, o.shown)
		if o.ConversationID == conversationID {
			p.earlierEnded = append(p.earlierEnded, o.ended)
		}
	}
	return p
}

// awaitEarlierShown waits until the user has been shown the earlier prompts, which takes no time.
func (p *place) awaitEarlierShown() {
	for _, shown := range p.earlierShown {
		<-shown
	}
}

// awaitEarlier waits until the conversation's earlier turns have ended.
func (p *place) awaitEarlier(ctx context.Context) error {
	for _, ended := range p.earlierEnded {
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
