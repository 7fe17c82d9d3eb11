package plain

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/plain/chatfile"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	// batchFor spaces the edits to a chat file, each of which is an undo step.
	batchFor = 150 * time.Millisecond
	// settleLimit is how long a notification may trail the reply that it belongs to.
	settleLimit = time.Second
)

// changed makes sure that the file will catch up. The caller holds c.mu.
func (c *chatFile) changed() {
	c.stale = true
	if !c.writing {
		c.writing = true
		c.Client.Tasks.Go(c.writeAll)
	}
}

func (c *chatFile) writeAll() {
	for pause := batchFor; c.takeWork(); {
		if c.catchUp() {
			pause = batchFor
		} else {
			pause = min(pause+batchFor, client.ReplyLimit)
			c.update(func() {})
		}
		select {
		case <-time.After(pause):
		case <-c.ctx.Done():
			return
		}
	}
}

func (c *chatFile) takeWork() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writing, c.stale = c.stale, false
	return c.writing
}

// catchUp brings the buffer up to date, or the disk if there is no buffer, and
// reports whether that is the end of it.
func (c *chatFile) catchUp() bool {
	c.disk.Lock()
	c.mu.Lock()
	doc := c.App.Workspace.Document(c.uri)
	if doc == nil {
		c.mu.Unlock()
		c.Client.ShowFailure(c.writeDisk())
		c.disk.Unlock()
		return true
	}
	c.disk.Unlock()
	file, wanted, sent, opening := chatfile.Parse(doc.String()), c.transcript(), c.sent, c.openings
	// The editor may have reread the disk, or applied an edit after it was given up on.
	if has := file.Transcript(); len(has) > len(c.written) && strings.HasPrefix(wanted, withModelines(has)) {
		c.written = has
	}
	changes := file.Update(c.written, wanted, sent)
	c.mu.Unlock()
	if len(changes) > 0 && !c.edit(doc, changes) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.openings == opening {
		c.written = wanted
	}
	c.sent = strings.TrimPrefix(c.sent, sent)
	return true
}

// edit reports whether the changes reached the buffer. After false they no
// longer can, as they name a version that has passed, so a retry doubles nothing.
func (c *chatFile) edit(before *workspace.Document, changes []workspace.Change) bool {
	w := c.App.Workspace
	if err := c.Client.Apply(c.ctx, "Chat", before, changes, false); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		c.Client.Log.Debug("chat edit not applied", zap.Error(err))
		return false
	}
	_ = w.Await(c.ctx, func() bool { return w.Document(c.uri) != before })
	want := before.With(changes)
	// Neovim may report the edit and the user's typing as one change.
	landed := func() bool {
		doc := w.Document(c.uri)
		return doc != nil && chatfile.Parse(doc.String()).Transcript() == chatfile.Parse(want.String()).Transcript()
	}
	return landed() || w.Confirm(c.ctx, before, want, settleLimit) != nil || landed()
}

// writeDisk writes the whole file, keeping a draft that the user saved. The
// caller holds c.disk.
func (c *chatFile) writeDisk() error {
	if c.ctx.Err() != nil {
		return nil
	}
	saved, _ := c.viewText(c.uri)
	draft := withModelines(chatfile.Parse(saved).Draft())
	c.mu.Lock()
	if draft == c.lastSent {
		draft = ""
	}
	text := chatfile.Compose(c.transcript(), draft)
	c.sent = ""
	c.mu.Unlock()
	if text == saved {
		return nil
	}
	_, err := c.views.write(c.name, text)
	return err
}

// show brings the file up. The disk is left alone while the editor reads it.
func (c *chatFile) show(ctx context.Context) error {
	w := c.App.Workspace
	c.disk.Lock()
	defer c.disk.Unlock()
	if w.Document(c.uri) == nil {
		if err := c.writeDisk(); err != nil {
			return err
		}
	}
	text, _ := c.viewText(c.uri)
	c.Client.RevealAt(ctx, c.uri, text, len(workspace.TrimEnding(text)))
	ctx, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	_ = w.Await(ctx, func() bool { return w.Document(c.uri) != nil })
	return nil
}

// opened runs open, which tells the workspace of a new buffer with that text.
// The editor may have read the disk some writes ago.
func (c *chatFile) opened(text string, open func()) {
	c.update(func() {
		open()
		c.written = chatfile.Parse(text).Transcript()
		c.openings++
	})
}
