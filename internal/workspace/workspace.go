// Package workspace holds the editor's folders and open documents, converts
// positions, and has the one loader through which file text reaches a model.
//
// It is part of reasonix-ls and not for outside use.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
)

// Options configures a [Workspace].
type Options struct {
	Encoding Encoding
	Features Features
	Host     *host.Host
	Config   *config.Store
	// Private lists the server's own folders, whose files are never context.
	Private []string
}

// Workspace is safe for concurrent use.
type Workspace struct {
	Masks    Masks
	Encoding Encoding
	Features Features
	host     *host.Host
	config   *config.Store
	private  func() []location
	masked   maskedFiles
	activity atomic.Uint64

	mu      sync.Mutex
	roots   []location
	open    map[uri.URI]*buffer
	clock   uint64
	changed chan struct{} // closed at the next change; nil while nobody waits
}

// buffer is an open document.
type buffer struct {
	doc     *Document
	real    func() string // its path, with links resolved
	touched uint64
	opened  Text // its text at first
	noted   noted
	edited  bool // by the server, and not saved since
	disk    diskRecord
}

// New returns a workspace with no folders.
func New(opts Options) *Workspace {
	w := &Workspace{Encoding: opts.Encoding, Features: opts.Features, host: opts.Host, config: opts.Config, open: map[uri.URI]*buffer{}}
	w.private = sync.OnceValue(func() (dirs []location) {
		for _, dir := range opts.Private {
			dirs = append(dirs, locate(dir))
		}
		return dirs
	})
	w.host.SetExcluded(func(u string) bool { return w.IsExcluded(uri.URI(u)) })
	return w
}

// Open records a document that the editor has opened.
func (w *Workspace) Open(u uri.URI, languageID string, version int32, text string) {
	doc := &Document{Text: NewText(text), URI: u, LanguageID: languageID, Version: version, Open: true, latest: &revision{}}
	b := &buffer{opened: doc.Text, real: sync.OnceValue(func() string { return locate(PathOf(u)).real })}
	w.mu.Lock()
	w.open[u] = b
	w.store(b, doc)
	b.disk.savedAt, b.disk.savedText = b.touched, doc.Text
	w.mu.Unlock()
	w.reportNotebook(u, extension.ChangeOpened)
	w.Report(u, extension.ChangeOpened)
}

// Change applies the editor's edits, in order.
func (w *Workspace) Change(u uri.URI, version int32, edits []Edit) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.open[u]
	if b == nil {
		return fmt.Errorf("%s is not open", u)
	}
	w.store(b, b.doc.apply(version, edits, w.Encoding))
	if b.disk.behind && b.doc.SameAsFile(b.disk.newer) { // The editor has reloaded it.
		b.disk.behind, b.disk.newer, b.disk.matched = false, Text{}, b.doc.Text
	}
	return nil
}

// LoseChange records that a change to a document could not be read.
func (w *Workspace) LoseChange(u uri.URI) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.open[u]; b != nil {
		doc := *b.doc
		doc.OutOfSync = true
		w.store(b, &doc)
	}
}

// Close forgets a document.
func (w *Workspace) Close(u uri.URI) {
	w.mu.Lock()
	_, wasOpen := w.open[u]
	delete(w.open, u)
	w.wake()
	w.mu.Unlock()
	if wasOpen {
		w.Report(u, extension.ChangeClosed)
		w.reportNotebook(u, extension.ChangeClosed)
	}
}

// Report fires ResourcesChanged, except for the server's own files.
func (w *Workspace) Report(u uri.URI, change string) {
	if !w.IsPrivate(u) {
		w.host.FileChanged(string(u), change)
	}
	if change == extension.ChangeSaved {
		w.activity.Add(1)
		w.mu.Lock()
		defer w.mu.Unlock()
		if b := w.open[u]; b != nil {
			b.edited, b.disk = false, diskRecord{savedAt: b.touched, savedText: b.doc.Text}
		}
		w.wake()
	}
}

func (w *Workspace) store(b *buffer, doc *Document) {
	w.clock++
	w.activity.Add(1)
	b.doc, b.touched = doc, w.clock
	w.wake()
}

func (w *Workspace) wake() {
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
}

// Document returns an open document, or nil.
func (w *Workspace) Document(u uri.URI) *Document {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.open[u]; b != nil {
		return b.doc
	}
	return nil
}

// Recent lists the open documents, the one last opened or changed first.
func (w *Workspace) Recent() []*Document {
	buffers := w.buffers()
	slices.SortFunc(buffers, func(a, b buffer) int { return cmp.Compare(b.touched, a.touched) })
	docs := make([]*Document, len(buffers))
	for i, b := range buffers {
		docs[i] = b.doc
	}
	return docs
}

func (w *Workspace) buffers() []buffer {
	w.mu.Lock()
	defer w.mu.Unlock()
	buffers := make([]buffer, 0, len(w.open))
	for _, b := range w.open {
		buffers = append(buffers, *b)
	}
	return buffers
}

// MarkEdited records that the server changed a buffer.
func (w *Workspace) MarkEdited(u uri.URI) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if b := w.open[u]; b != nil {
		b.edited = true
	}
}

// UnsavedEdits names the files whose accepted edits are not on disk yet.
func (w *Workspace) UnsavedEdits() (files []uri.URI) {
	for _, b := range w.buffers() {
		if !b.edited || b.disk.behind || PathOf(b.doc.URI) == "" {
			continue
		}
		if disk, err := ReadDisk(b.doc.URI); err != nil || disk.String() != b.doc.String() {
			files = append(files, b.doc.URI)
		}
	}
	slices.Sort(files)
	return files
}

// Await returns once holds is true. It is tried again whenever a document is
// opened, changed, saved or closed.
func (w *Workspace) Await(ctx context.Context, holds func() bool) error {
	for {
		changed := w.Changed()
		if holds() {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// PathOf returns the path of a file URI, or "" for any other, such as that of
// an unnamed buffer.
func PathOf(u uri.URI) string {
	if !u.IsFile() || strings.Trim(u.Path(), "/") == "" {
		return ""
	}
	if u.Authority() == "localhost" {
		u = uri.URI("file://" + strings.TrimPrefix(string(u), "file://localhost"))
	}
	return cleanPath(u.FsPath())
}
