package workspace

import (
	"context"

	"go.lsp.dev/uri"
)

type sourcesKey struct{}

// WithSources returns a context in which note is told of each file whose text is
// given out for a model, under its real path too if it is a link.
func WithSources(ctx context.Context, note func(uri.URI)) context.Context {
	return context.WithValue(ctx, sourcesKey{}, note)
}

// NoteSource tells the context's note, if any, of a file. [File.Load] and
// [File.Quoter] do so themselves.
func NoteSource(ctx context.Context, u uri.URI) {
	if note, ok := ctx.Value(sourcesKey{}).(func(uri.URI)); ok && u != "" {
		note(u)
	}
}

func (f *File) noteSource(ctx context.Context) {
	NoteSource(ctx, f.URI)
	NoteSource(ctx, f.target)
}
