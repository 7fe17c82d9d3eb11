package plain

import (
	"context"
	"errors"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/plain/chatfile"
)

// chatFile is one conversation as a plain client's user sees it. Turns change
// its transcript and never wait; a writer carries that to the editor.
type chatFile struct {
	*Standard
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

func (c *chatFile) hasTurns() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.turns) > 0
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
func (c *chatFile) takeDraft() (prompt string, turn *chatfile.Turn, err error) {
	c.update(func() {
		var text string
		if text, err = c.viewText(c.uri); err != nil {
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
			c.sent, c.lastSent, turn = draft, withModelines(draft), c.add(prompt, "")
		}
	})
	return prompt, turn, err
}

// add needs c.mu.
func (c *chatFile) add(prompt, attached string) *chatfile.Turn {
	turn := chatfile.NewTurn(prompt, attached)
	c.turns = append(c.turns, turn)
	return turn
}
