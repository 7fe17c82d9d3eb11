package bridge

import (
	"context"
	"errors"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/agent"
	"github.com/reasonix-ls/reasonix-ls/internal/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// chatFile is one conversation as a plain client's user sees it. Turns change
// its transcript and never wait; a writer carries that to the editor.
type chatFile struct {
	server *server
	id     string // of the conversation
	name   string // of the view
	uri    uri.URI
	ctx    context.Context // ends when the conversation is deleted
	cancel context.CancelFunc

	disk sync.Mutex // taken before mu

	mu             sync.Mutex
	turns          []*chatfile.Turn
	written        string // the transcript that the buffer was last given
	sent           string // a draft that was sent, and is yet to be removed
	lastSent       string
	openings       int
	stale, writing bool
}

func (c *chatFile) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed()
}

// transcript needs c.mu.
func (c *chatFile) transcript() string {
	parts := []string{chatfile.Intro}
	for _, t := range c.turns {
		parts = append(parts, t.String())
	}
	return strings.Join(parts, "")
}

// takeDraft starts a turn with what the user has typed, and returns that.
func (c *chatFile) takeDraft() (prompt string, entry *chatEntry, err error) {
	c.update(func() {
		var text string
		if text, err = c.server.viewText(c.uri); err != nil {
			return
		}
		file := chatfile.Parse(text)
		draft := file.Draft()
		prompt = withModelines(strings.TrimLeft(strings.TrimPrefix(draft, c.sent), "\n"))
		switch {
		case file.DraftFrom < 0:
			err = errors.New("the chat had lost its heading " + chatfile.Marker + "; put the prompt under it and send again")
		case strings.TrimSpace(prompt) == "":
			err = errors.New("there is nothing to send; type under the chat's last heading")
		default:
			c.sent, c.lastSent, entry = draft, withModelines(draft), c.add(prompt, "")
		}
	})
	return prompt, entry, err
}

// add needs c.mu.
func (c *chatFile) add(prompt, attached string) *chatEntry {
	entry := &chatEntry{c, chatfile.NewTurn(prompt, attached)}
	c.turns = append(c.turns, entry.turn)
	return entry
}

// chatEntry is a turn's place in a chat file. A nil one does nothing.
type chatEntry struct {
	file *chatFile
	turn *chatfile.Turn
}

func (e *chatEntry) event(event agent.Event) {
	if e != nil && event.Kind != agent.EventReasoning {
		e.file.update(func() { render(e.turn, event) })
	}
}

func (e *chatEntry) finish(answer *agent.Answer, err error) {
	if e == nil {
		return
	}
	e.file.update(func() {
		switch {
		case errors.Is(err, context.Canceled):
			e.turn.Note("Stopped")
		case err != nil:
			e.turn.Note("Failed: " + redact.Known(err.Error()))
		case answer.Usage.Requests > 0:
			e.turn.Note(chatfile.Cost(answer.Model, answer.Usage))
		}
	})
}

func render(turn *chatfile.Turn, e agent.Event) {
	switch e.Kind {
	case agent.EventText:
		turn.Write(e.Text)
	case agent.EventReplace:
		turn.Replace(e.Text)
	case agent.EventTool:
		turn.Note(e.Name + " " + display.Clip(e.Arguments, maxTitleLen))
	case agent.EventToolResult:
		if e.IsError {
			turn.Note(joined(": ", e.Name+" failed", e.Text))
		}
	case agent.EventNotice:
		turn.Aside(e.Text)
	}
}
