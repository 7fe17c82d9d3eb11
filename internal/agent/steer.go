package agent

import (
	"cmp"
	"context"
	"sync"
)

// Inbox holds the prompts that are to join a running turn. A nil one takes none.
type Inbox struct {
	mu      sync.Mutex
	waiting []*Steering
	joined  []Prompt // only the turn uses it, until that has ended
	closed  bool
}

// Steering is a prompt in an [Inbox]. Its outcome may be read once the turn has ended.
type Steering struct {
	Prompt
	Taken bool
	Err   error // why the turn refused it
}

// Add reports false if the turn will call the model no more.
func (in *Inbox) Add(s *Steering) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed {
		in.waiting = append(in.waiting, s)
	}
	return !in.closed
}

// Joined lists the prompts that the turn took from the inbox. It may be called once the turn has ended.
func (in *Inbox) Joined() []Prompt { return in.joined }

// take empties the inbox. With last, it also closes one that was empty.
func (in *Inbox) take(last bool) (waiting []*Steering) {
	if in == nil {
		return nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	waiting, in.waiting = in.waiting, nil
	in.closed = last && len(waiting) == 0
	return waiting
}

// steer adds the prompts that wait, and reports whether there were any. last
// says that the turn ends if there are none. A sub-agent is not steered.
func (d *dialogue) steer(ctx context.Context, last bool) (added bool) {
	if d.sessionID != "" {
		return false
	}
	for _, s := range d.prompt.Inbox.take(last) {
		if !d.asks(s.Model) { // It becomes a turn of its own.
			continue
		}
		err := d.join(ctx, s.Prompt)
		if err != nil && ctx.Err() != nil {
			return added
		}
		s.Taken, s.Err = true, err
		if err == nil {
			d.prompt.Inbox.joined, added = append(d.prompt.Inbox.joined, s.Prompt), true
		}
	}
	return added
}

// steerAgain adds the prompts that steered the turn which this one repeats.
func (d *dialogue) steerAgain(ctx context.Context) {
	if d.sessionID != "" {
		return
	}
	for _, p := range d.prompt.Steering {
		_ = d.join(ctx, p) // The turn goes on without one that is now refused.
	}
}

// join adds a prompt to the running turn, or tells the user why it can't.
func (d *dialogue) join(ctx context.Context, p Prompt) error {
	text, typed, err := d.receive(ctx, p, p.Text, "")
	if err == nil {
		text, err = d.hookPrompt(ctx, text, typed)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		d.user.Warn("Your prompt did not join the turn: " + err.Error())
		return err
	}
	d.events.steered(typed, p)
	d.emit(ctx, "user_message", text)
	d.add(userMessage(text))
	d.steeredTo = cmp.Or(subjectOf(p), d.steeredTo)
	d.steering = append(d.steering, text)
	return nil
}

// asks reports whether a prompt that names the model ref, or none, may go to this dialogue's.
func (d *dialogue) asks(ref string) bool {
	if ref == "" || ref == d.model {
		return true
	}
	named, err := d.Models.Model(d.gen, ref)
	own, ownErr := d.Models.Model(d.gen, d.model)
	return err == nil && ownErr == nil && named.Ref == own.Ref
}
