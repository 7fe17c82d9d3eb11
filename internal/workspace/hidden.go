package workspace

import (
	"context"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// maxMaskedFiles is how many files are remembered to have hidden text. The oldest gives way.
const maxMaskedFiles = 32

// Quoters is a [Quoter] for text that may quote any of several files.
type Quoters []*Quoter

// Quote returns text with a mask in place of all that the guards hide in those files.
func (all Quoters) Quote(text string) string {
	for _, q := range all {
		text = q.Quote(text)
	}
	return text
}

// HiddenSoFar returns the quoters of the files in which guards have lately hidden
// text. A language server quotes a constant's value in any file that uses it.
func (w *Workspace) HiddenSoFar(ctx context.Context, g *host.Generation) (all Quoters) {
	ctx = sources.Ignore(ctx) // No text of theirs is given out.
	for _, u := range w.masked.list() {
		file, err := w.Admit(ctx, u, ByUser)
		if err != nil {
			continue
		}
		if q, err := file.Quoter(ctx, g, extension.PurposeTool); err == nil {
			all = append(all, q)
		}
	}
	return all
}

// maskedFiles lists the files in which guards have hidden text, the latest last.
type maskedFiles struct {
	mu    sync.Mutex
	files []uri.URI
}

func (m *maskedFiles) add(u uri.URI) {
	m.mu.Lock()
	defer m.mu.Unlock()
	others := slices.DeleteFunc(m.files, func(other uri.URI) bool { return other == u })
	m.files = append(others[max(0, len(others)+1-maxMaskedFiles):], u)
}

func (m *maskedFiles) list() []uri.URI {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.files)
}
