package workspace

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/sources"
)

// NoteSource adds the file at u to the context's sources, under its real path too
// if it is a link. [File.Load] and [File.Quoter] do so themselves.
func (w *Workspace) NoteSource(ctx context.Context, u uri.URI) {
	w.file(ctx, u, locate(PathOf(u)), &Document{URI: u}).noteSource(ctx)
}

func (f *File) noteSource(ctx context.Context) {
	sources.Note(ctx, f.URI)
	sources.Note(ctx, f.target)
	sources.Note(ctx, f.real)
}
