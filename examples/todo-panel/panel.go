package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// panel keeps the card in step with the disk.
type panel struct {
	client *extension.Client
	mute   *mute

	notes   sync.Mutex        // guards pending alone, so note never waits for the disk
	pending map[string]string // path to its latest change
	wake    chan struct{}

	mu    sync.Mutex        // held through a scan and its publication, which keeps cards in order
	files map[string][]todo // by path; only files that have some
	// had is how many a file had before the disk changed under it. A save's disk event may come first.
	had map[string]int
}

func newPanel(client *extension.Client, quiet *mute) *panel {
	return &panel{client: client, mute: quiet, pending: map[string]string{}, wake: make(chan struct{}, 1), files: map[string][]todo{}, had: map[string]int{}}
}

// note queues a file to be read.
func (p *panel) note(change extension.ResourcesChangedPayload) {
	file, err := uri.Parse(change.URI)
	if err != nil || !file.IsFile() || change.Change == extension.ChangeClosed {
		return
	}
	path := file.FsPath()
	onDisk := change.Change == extension.ChangeCreated || change.Change == extension.ChangeChanged
	if onDisk && inSkippedFolder(p.client.Session().WorkspaceRoot, path) {
		return
	}
	p.notes.Lock()
	// A disk event says less than an opening, and that less than a save.
	if earlier := p.pending[path]; earlier != extension.ChangeSaved && (!onDisk || earlier != extension.ChangeOpened) {
		p.pending[path] = change.Change
	}
	p.notes.Unlock()
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// follow reads the queued files until ctx ends. A burst of changes gives one card.
func (p *panel) follow(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-p.wake:
		}
		p.notes.Lock()
		batch := p.pending
		p.pending = map[string]string{}
		p.notes.Unlock()
		if err := p.update(ctx, batch); err != nil && ctx.Err() == nil {
			log.Print(err)
		}
	}
}

func (p *panel) update(ctx context.Context, batch map[string]string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	changed, added := false, 0
	for path, change := range batch {
		if change == extension.ChangeDeleted { // it may have been a folder
			for known := range p.files {
				if _, inside := relative(path, known); inside {
					changed = p.read(known) || changed
				}
			}
			continue
		}
		before, known := p.had[path]
		if !known {
			before = len(p.files[path])
		}
		delete(p.had, path)
		changed = p.read(path) || changed
		gained := len(p.files[path]) - before
		if change == extension.ChangeSaved {
			added += max(0, gained)
		} else if change != extension.ChangeOpened && gained > 0 {
			p.had[path] = before
		}
	}
	if changed {
		if err := p.publish(ctx); err != nil {
			return err
		}
	}
	if added == 0 || p.mute.active() {
		return nil
	}
	return p.client.Notify(ctx, extension.Notification{Title: count(added, "new TODO"), Body: summary(p.files)})
}

// read takes in the file at path, and reports whether its entries changed.
func (p *panel) read(path string) bool {
	todos := scanFile(path)
	changed := !slices.Equal(todos, p.files[path])
	p.files[path] = todos
	if len(todos) == 0 {
		delete(p.files, path)
	}
	return changed
}

// rescan reads the known files and the whole workspace, and returns a summary.
func (p *panel) rescan(ctx context.Context) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path := range p.files {
		p.read(path)
	}
	complete, err := walk(ctx, p.client.Session().WorkspaceRoot, func(path string) { p.read(path) })
	if err != nil {
		return "", err
	}
	result := summary(p.files)
	if !complete {
		result += fmt.Sprintf(" (stopped after %d files)", maxFiles)
	}
	return result, p.publish(ctx)
}

func (p *panel) publish(ctx context.Context) error {
	return p.client.ShowCard(ctx, "todos", card(p.client.Session().WorkspaceRoot, p.files, p.mute.active()))
}

// redraw shows the card again, with no scan.
func (p *panel) redraw(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.publish(ctx)
}
