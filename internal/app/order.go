package app

import (
	"context"
	"sync"
)

// order makes a chat turn wait for those sent before it. It is made on the
// editor's reader, since the turns' goroutines start in any order.
type order struct {
	shown, ended         chan struct{}
	markShown, markEnded func()

	earlierShown []chan struct{} // of every chat turn
	earlierEnded []chan struct{} // of those in the same conversation
}

// nextOrder needs all.mu.
func (all *Operations) nextOrder(conversationID string) order {
	p := order{shown: make(chan struct{}), ended: make(chan struct{})}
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
func (p *order) awaitEarlierShown() {
	for _, shown := range p.earlierShown {
		<-shown
	}
}

// awaitEarlier waits until the conversation's earlier turns have ended.
func (p *order) awaitEarlier(ctx context.Context) error {
	for _, ended := range p.earlierEnded {
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
