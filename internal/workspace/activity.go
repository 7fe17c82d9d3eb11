package workspace

import "go.lsp.dev/uri"

// Changed returns a channel that is closed when a document is next opened, changed, saved or closed.
func (w *Workspace) Changed() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// Activity grows whenever a document is opened, changed or saved.
func (w *Workspace) Activity() uint64 { return w.activity.Load() }

// AsOpened returns the text that a document had when the editor opened it.
func (w *Workspace) AsOpened(u uri.URI) (text Text, open bool) {
	b := w.copyOf(u)
	return b.opened, b.doc != nil
}
