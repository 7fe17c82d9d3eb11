package bridge

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// coalesceFor is how long later deltas are gathered into one notification.
const coalesceFor = 30 * time.Millisecond

// The kinds of reasonix/turn that frame those of [agent.Event].
const (
	turnStart   = "start"
	turnDone    = "done"
	turnStopped = "stopped"
	turnError   = "error"
)

// turnParams is the body of reasonix/turn.
type turnParams struct {
	TurnID         string `json:"turnId"`
	ConversationID string `json:"conversationId,omitzero"`
	agent.Event
	Model      string            `json:"model,omitzero"`
	Usage      *inference.Totals `json:"usage,omitzero"`
	ProposalID string            `json:"proposalId,omitzero"`
}

// feed sends a turn's events to a rich client, in order. For a plain client it
// is nil, and does nothing.
type feed struct {
	server *server
	base   turnParams

	mu      sync.Mutex
	kind    string // of the run of deltas under way
	pending strings.Builder
	timer   *time.Timer
}

func (t *turn) newFeed(conversationID string) *feed {
	if !t.server.client.rich {
		return nil
	}
	return &feed{server: t.server, base: turnParams{TurnID: t.id, ConversationID: conversationID}}
}

func (f *feed) event(e agent.Event) { f.send(turnParams{Event: e}) }

func (f *feed) send(p turnParams) {
	if f == nil {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if p.Kind == f.kind && (p.Kind == agent.EventText || p.Kind == agent.EventReasoning) {
		if f.pending.WriteString(p.Text); f.timer == nil {
			f.timer = time.AfterFunc(coalesceFor, func() {
				f.mu.Lock()
				defer f.mu.Unlock()
				f.flush()
			})
		}
		return
	}
	f.flush()
	f.kind, p.TurnID, p.ConversationID = p.Kind, f.base.TurnID, f.base.ConversationID
	f.server.notify(methodTurn, p)
}

func (f *feed) flush() {
	if f.timer != nil {
		f.timer.Stop()
		f.timer = nil
	}
	if f.pending.Len() > 0 {
		p := f.base
		p.Event = agent.Event{Kind: f.kind, Text: f.pending.String()}
		f.pending.Reset()
		f.server.notify(methodTurn, p)
	}
}

// finish sends the last event of a turn: done, unless err says otherwise.
func (f *feed) finish(done turnParams, err error) {
	switch {
	case errors.Is(err, context.Canceled):
		done.Event = agent.Event{Kind: turnStopped}
	case err != nil:
		done.Event = agent.Event{Kind: turnError, Text: redact.Known(err.Error())}
	default:
		done.Kind = turnDone
	}
	if f.send(done); f != nil {
		f.server.app.Host.Changed() // The usage has grown.
	}
}
