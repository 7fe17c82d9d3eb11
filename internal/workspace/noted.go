package workspace

import (
	"cmp"
	"slices"

	"go.lsp.dev/uri"
)

// maxNoted is how many diagnostics are kept for one document.
const maxNoted = 100

// noted is the diagnostics that an editor has sent for one version of a document.
type noted struct {
	version int32
	items   []Diagnostic
}

// NoteDiagnostics keeps those that came with a request for code actions, until
// the document changes. Standard LSP has no other way to tell them.
func (w *Workspace) NoteDiagnostics(u uri.URI, items []Diagnostic) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.open[u]
	if b == nil {
		return
	}
	if b.noted.version != b.doc.Version {
		b.noted = noted{version: b.doc.Version}
	}
	for _, d := range items {
		if len(b.noted.items) < maxNoted && !slices.Contains(b.noted.items, d) {
			b.noted.items = append(b.noted.items, d)
		}
	}
}

// NotedDiagnostics lists those that still hold.
func (w *Workspace) NotedDiagnostics() (items []Diagnostic) {
	for _, b := range w.buffers() {
		if b.noted.version == b.doc.Version {
			items = append(items, b.noted.items...)
		}
	}
	slices.SortStableFunc(items, func(a, b Diagnostic) int { return cmp.Compare(a.URI, b.URI) })
	return items
}
