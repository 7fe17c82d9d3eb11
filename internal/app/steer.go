package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// chatTurn is what a prompt that steers needs of the turn that it joins.
type chatTurn struct {
	inbox  agent.Inbox
	answer Answer // set, like err, when the turn has ended
	err    error
}

// Running reports whether a turn runs in a conversation.
func (all *Operations) Running(conversationID string) bool {
	return all.runningTurn(conversationID) != nil
}

// runningTurn returns a conversation's oldest turn that still runs, if any.
func (all *Operations) runningTurn(conversationID string) (oldest *operation) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, o := range all.running {
		if o.ConversationID == conversationID && o.JoinedID == "" && o.ctx.Err() == nil && (oldest == nil || o.number < oldest.number) {
			oldest = o
		}
	}
	return oldest
}

// steer makes turn join the one that is running, if there is one. Should that
// end before it calls the model again, the prompt is a turn of its own after all.
func (ch *Chat) steer(turn *Operation[Answer], prompt agent.Prompt, view ui.TurnView) {
	running, steering := ch.app.Operations.runningTurn(turn.ConversationID), &agent.Steering{Prompt: prompt}
	isCommand := strings.HasPrefix(strings.TrimSpace(prompt.Text), "/")
	if running == nil || running == turn.operation || isCommand {
		return
	}
	joined := running.chat.inbox.Add(steering)
	if !joined {
		return
	}
	turn.setJoined(running.ID)
	turn.markShown()
	alone := turn.work
	turn.work = func(ctx context.Context) (Answer, error) {
		defer context.AfterFunc(ctx, running.stop)()
		<-running.ended
		if !steering.Taken {
			if errors.Is(running.chat.err, context.Canceled) {
				turn.stop()
			}
			turn.setJoined("")
			return alone(ctx)
		}
		if view != nil {
			view.Show(ui.Event{Kind: ui.EventNotice, Text: "This joined the turn above."})
		}
		if !turn.awaited { // The turn that it joined has shown any failure.
			return Answer{}, nil
		}
		return running.chat.answer, errors.Join(steering.Err, running.chat.err)
	}
}

func (o *operation) setJoined(turnID string) {
	o.app.Operations.mu.Lock()
	defer o.app.Operations.mu.Unlock()
	o.JoinedID, o.steers = turnID, cmp.Or(o.steers, turnID)
}

// steeringBefore lists the prompts that were sent to steer, before later, and have not ended.
func (all *Operations) steeringBefore(later *operation) (steering []*operation) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, o := range all.running {
		if o.steers != "" && o.number < later.number {
			steering = append(steering, o)
		}
	}
	return steering
}
