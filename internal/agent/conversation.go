package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

const (
	maxLive     = 8    // conversations in memory; others are read again when resumed
	maxUnstored = 4096 // ids that were handed out and have no turn yet
)

// conversation is a stored history and what it amounts to for the model.
type conversation struct {
	id    string
	users int           // needs conversations.mu
	lock  chan struct{} // full while a turn runs; guards the rest

	log            *history.Log
	resumed        bool // it was stored before this process used it
	byOlderRelease bool // its latest turn was stored by a release that noted no failures
	begun          bool // session.start has fired
	rewound        bool // the members below stand for only some of the stored turns
	messages       []extension.Message
	root           string
	rules          string
	environment    string
	tokens         int              // of the latest request and its answer
	subject        uri.URI          // the document that was last attached
	sources        []sources.Source // of all its turns, each once
	hasSource      map[sources.Source]bool
	turns          int
	hooks          sessionHooks
	seen           *seen.Record
	masks          []string // that guards have used in it
}

// replay starts over from turns.
func (c *conversation) replay(turns []history.Turn) {
	c.messages, c.masks, c.seen, c.rewound = nil, nil, seen.NewRecord(), false
	c.sources, c.hasSource = nil, nil
	c.root, c.rules, c.environment, c.subject, c.tokens = "", "", "", "", 0
	c.turns = 0
	for _, t := range turns {
		c.adopt(t)
	}
}

func (c *conversation) adopt(t history.Turn) {
	if t.Context != nil {
		c.messages = slices.Clone(t.Context)
	} else {
		c.messages = append(c.messages, t.Messages...)
	}
	c.addSources(t.Files())
	if t.Rules != nil {
		c.rules = *t.Rules
	}
	c.turns++
	c.byOlderRelease = t.ID == ""
	c.seen.Restore(t.Seen)
	c.masks = append(c.masks, t.Masks...)
	c.environment = cmp.Or(t.Environment, c.environment)
	c.root, c.subject, c.tokens = t.Root, uri.URI(t.Subject), t.Tokens
}

type conversations struct {
	mu       sync.Mutex
	live     []*conversation // the latest used last
	unstored []string
}

// Start returns the id of a new conversation, which is stored with its first turn.
func (a *Agent) Start() string {
	all, id := &a.conversations, history.NewID()
	all.mu.Lock()
	defer all.mu.Unlock()
	all.unstored = append(all.unstored[max(0, len(all.unstored)-maxUnstored+1):], id)
	return id
}

func (all *conversations) isUnstored(id string) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Contains(all.unstored, id)
}

// Turns returns a conversation's stored turns that no retry has replaced. A new conversation has none.
func (a *Agent) Turns(id string) ([]history.Turn, error) {
	unstored := a.conversations.isUnstored(id)
	turns, err := a.History.Read(id)
	if unstored && errors.Is(err, history.ErrNotFound) {
		return nil, nil
	}
	return history.Unreplaced(turns), err
}

// take returns a conversation, up to date and locked against every window.
func (a *Agent) take(ctx context.Context, id string) (c *conversation, release func(), err error) {
	if c, err = a.use(id); err != nil {
		return nil, nil, err
	}
	select {
	case c.lock <- struct{}{}:
	case <-ctx.Done():
		a.unuse(c)
		return nil, nil, ctx.Err()
	}
	leave := func() {
		<-c.lock
		a.unuse(c)
	}
	fresh, err := c.log.Lock(ctx)
	if err != nil {
		leave()
		return nil, nil, describe(id, err)
	}
	release = func() { c.log.Unlock(); leave() }
	if err := a.catchUp(c, fresh); err != nil {
		release()
		return nil, nil, err
	}
	return c, release, nil
}

// catchUp takes in the turns that were stored since c was last used. After a retry it starts over.
func (a *Agent) catchUp(c *conversation, fresh []history.Turn) error {
	c.rewound = c.rewound || slices.ContainsFunc(fresh, func(t history.Turn) bool { return t.Keeps != nil })
	if !c.rewound {
		for _, t := range fresh {
			c.adopt(t)
		}
		return nil
	}
	turns, err := a.Turns(c.id)
	if err == nil {
		c.replay(turns)
	}
	return err
}

func describe(id string, err error) error {
	if errors.Is(err, history.ErrNotFound) {
		return fmt.Errorf("there is no conversation %.80q: %w", id, err)
	}
	return err
}

func (a *Agent) use(id string) (*conversation, error) {
	all := &a.conversations
	all.mu.Lock()
	defer all.mu.Unlock()
	c := all.remove(id)
	if c == nil {
		c = &conversation{id: id, lock: make(chan struct{}, 1), seen: seen.NewRecord()}
		var err error
		c.log, err = a.History.Open(id)
		switch {
		case errors.Is(err, history.ErrNotFound) && slices.Contains(all.unstored, id):
			c.log = a.History.Create(id)
		case err != nil:
			return nil, describe(id, err)
		default:
			c.resumed = true
		}
	}
	c.users++
	all.live = append(all.live, c)
	return c, nil
}

func (all *conversations) remove(id string) (c *conversation) {
	if i := slices.IndexFunc(all.live, func(c *conversation) bool { return c.id == id }); i >= 0 {
		c = all.live[i]
		all.live = slices.Delete(all.live, i, i+1)
	}
	return c
}

func (a *Agent) unuse(c *conversation) {
	all := &a.conversations
	all.mu.Lock()
	defer all.mu.Unlock()
	c.users--
	excess := len(all.live) - maxLive
	all.live = slices.DeleteFunc(all.live, func(old *conversation) bool {
		if excess <= 0 || old.users > 0 {
			return false
		}
		excess--
		a.end(old, "other")
		return true
	})
}

// forgetUnstored is called when a conversation is stored or deleted.
func (all *conversations) forgetUnstored(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.unstored = slices.DeleteFunc(all.unstored, func(other string) bool { return other == id })
}

// end fires session.end, which is only an event, for a conversation that no turn is using.
func (a *Agent) end(c *conversation, reason string) {
	a.hookSessionEnd(c, reason)
	if c.begun {
		c.begun = false
		_, _ = host.SessionEnd.Fire(context.Background(), a.Host.Current(), &extension.SessionPayload{Phase: "end"})
	}
}

// drop forgets an idle conversation.
func (a *Agent) drop(id string) {
	all := &a.conversations
	all.mu.Lock()
	defer all.mu.Unlock()
	if c := all.remove(id); c != nil && c.users > 0 {
		all.live = append(all.live, c)
	} else if c != nil {
		a.end(c, "clear")
	}
}

// Rotate leaves a conversation for a new one, unless a sidecar objects.
func (a *Agent) Rotate(ctx context.Context, g *host.Generation, oldID string) error {
	payload := extension.SessionPayload{Phase: "rotate"}
	if log, err := a.History.Open(oldID); err == nil {
		payload.SessionPath = log.Path()
	}
	if _, err := host.SessionRotate.Fire(ctx, g, &payload); err != nil {
		return err
	}
	a.drop(oldID)
	return nil
}

// Delete removes a conversation for good.
func (a *Agent) Delete(ctx context.Context, id string) error {
	err := a.History.Delete(ctx, id)
	if err != nil && (!errors.Is(err, history.ErrNotFound) || !a.conversations.isUnstored(id)) {
		return describe(id, err)
	}
	a.conversations.forgetUnstored(id)
	a.drop(id)
	return a.Reviews.Journal.Delete(id)
}

// Close ends the sessions of this process.
func (a *Agent) Close() {
	all := &a.conversations
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, c := range all.live {
		if c.users == 0 {
			a.end(c, "other")
		}
	}
}
