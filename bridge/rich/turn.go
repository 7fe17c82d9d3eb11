package rich

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// joinFor is how long later pieces of text are gathered into one notification.
const joinFor = 30 * time.Millisecond

// turnView sends a turn's events, in order.
type turnView struct {
	presenter *Presenter
	turn      ui.Turn

	mu      sync.Mutex
	kind    wire.EventKind // of the latest event
	pending strings.Builder
	timer   *time.Timer
}

func (v *turnView) Show(e ui.Event)  { v.add(wire.TurnEvent{Event: wire.EventOf(e)}) }
func (v *turnView) End(o ui.Outcome) { v.add(wire.LastEventOf(o)) }

func (v *turnView) Ask(ctx context.Context, q ui.Question) ui.Answers { return v.presenter.Ask(ctx, q) }

func (v *turnView) add(e wire.TurnEvent) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if e.Kind != v.kind || e.Kind != wire.EventText && e.Kind != wire.EventReasoning {
		v.flush()
		v.kind = e.Kind
		v.send(e)
		return
	}
	v.pending.WriteString(e.Text)
	if v.timer == nil {
		v.timer = time.AfterFunc(joinFor, func() {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.flush()
		})
	}
}

func (v *turnView) flush() {
	if v.timer != nil {
		v.timer.Stop()
		v.timer = nil
	}
	if v.pending.Len() > 0 {
		v.send(wire.TurnEvent{Event: wire.Event{Kind: v.kind, Text: v.pending.String()}})
		v.pending.Reset()
	}
}

func (v *turnView) send(e wire.TurnEvent) {
	e.TurnID, e.ConversationID = v.turn.ID, v.turn.ConversationID
	notify(v.presenter.Client, wire.MsgTurn, e)
}
