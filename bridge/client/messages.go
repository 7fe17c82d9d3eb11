package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

const (
	// maxQueuedMessages caps the messages that wait for a slow editor. Later ones are dropped.
	maxQueuedMessages = 1024
	// readingTime is how long a message is put back after progress has hidden it.
	readingTime = 3 * time.Second
)

type messages struct {
	queue chan lsp.Message

	mu     sync.Mutex // held while one is sent, so that a repeat never hides a newer one
	last   lsp.Message
	lastAt time.Time
}

// ShowNotice shows a message, after those before it, and does not wait. It is
// one line, since Neovim stops for a key press after two.
func (c *Client) ShowNotice(n ui.Notice) {
	text := redact.Known(display.Join(": ", n.Plugin, n.Title, n.Body))
	select {
	case c.messages.queue <- lsp.Message{Type: severityOf(n.Severity), Message: display.Line(text, display.MaxMessage)}:
	default:
	}
}

// ShowFailure shows the error of work that no request is waiting for, if there is one.
func (c *Client) ShowFailure(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		c.ShowNotice(ui.Failure(err))
	}
}

// LogMessage writes a line to the editor's log.
func (c *Client) LogMessage(severity, text string) {
	c.Notify(lsp.MethodWindowLogMessage, &lsp.Message{Type: severityOf(severity), Message: display.Line(text, display.MaxMessage)})
}

func (c *Client) sendMessages() {
	for {
		select {
		case message := <-c.messages.queue:
			c.sendMessage(message)
		case <-c.Ctx.Done():
			return
		}
	}
}

func (c *Client) sendMessage(message lsp.Message) {
	c.messages.mu.Lock()
	defer c.messages.mu.Unlock()
	c.messages.last, c.messages.lastAt = message, time.Now()
	c.Notify(lsp.MethodWindowShowMessage, &message)
}

// restoreMessage follows each $/progress, which may hide the outcome of the work that it ends.
func (c *Client) restoreMessage() {
	c.messages.mu.Lock()
	defer c.messages.mu.Unlock()
	if c.ProgressHidesMessages && time.Since(c.messages.lastAt) < readingTime {
		c.Notify(lsp.MethodWindowShowMessage, &c.messages.last)
	}
}

func severityOf(severity string) int {
	switch severity {
	case extension.SeverityError:
		return lsp.Error
	case extension.SeverityWarn:
		return lsp.Warning
	}
	return lsp.Information
}
