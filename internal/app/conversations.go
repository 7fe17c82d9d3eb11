package app

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Conversations lists, opens and deletes conversations, and knows which one the user is in.
type Conversations struct {
	app *App

	mu      sync.Mutex
	current string
}

// Current is the conversation that was last opened or started, or "".
func (all *Conversations) Current() string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.current
}

// Enter makes a conversation that is known to exist the current one.
func (all *Conversations) Enter(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.current = id
}

func (all *Conversations) start() string {
	id := all.app.Agent.Start()
	all.Enter(id)
	return id
}

// Open makes a conversation the current one, and returns its id: the one named,
// else the current one, else a new one. With leave, that one is left for a new one.
func (all *Conversations) Open(ctx context.Context, id string, leave bool) (string, error) {
	id = cmp.Or(id, all.Current())
	if id == "" {
		return all.start(), nil
	}
	if leave {
		g := all.app.Host.Acquire() // Nothing goes to a model, so no guard need be up.
		defer g.Release()
		if err := all.app.Agent.Rotate(ctx, g, id); err != nil {
			return "", err
		}
		return all.start(), nil
	}
	if _, err := all.app.Agent.Turns(id); err != nil && id != all.Current() {
		return "", err
	}
	all.Enter(id)
	return id, nil
}

// List returns the stored conversations, the last written first.
func (all *Conversations) List() (list []ui.Conversation, err error) {
	summaries, err := all.app.Agent.History.List()
	for _, summary := range summaries {
		list = append(list, ui.Conversation(summary))
	}
	return list, err
}

// LatestHere returns the conversation that was last written in a workspace folder.
func (all *Conversations) LatestHere() (string, error) {
	list, err := all.List()
	for _, c := range list {
		if all.app.isRoot(c.Root) {
			return c.ID, nil
		}
	}
	return "", cmp.Or(err, errors.New("this folder has no conversation to continue"))
}

// Read returns a conversation's stored turns.
func (all *Conversations) Read(id string) (turns []ui.StoredTurn, err error) {
	stored, err := all.app.Agent.Turns(id)
	journals := all.app.Reviews.Journal.List(id)
	for _, turn := range stored {
		shown := storedTurn(turn)
		shown.Outcome.Files = agent.FilesChangedBy(journals, turn.ID)
		turns = append(turns, shown)
	}
	return turns, err
}

// StopTurns stops a conversation's turns in this window.
func (all *Conversations) StopTurns(id string) {
	all.app.Operations.stop(func(o *operation) bool { return o.ConversationID == id })
}

// Delete removes a conversation for good, once no turn is running in it.
func (all *Conversations) Delete(ctx context.Context, id string) error {
	if err := all.app.Agent.Delete(ctx, id); err != nil {
		return err
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.current == id {
		all.current = ""
	}
	return nil
}
