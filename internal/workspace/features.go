package workspace

import (
	"context"

	"go.lsp.dev/uri"
)

// Features is what an editor does beyond standard LSP. A member is nil where it can't.
type Features struct {
	Files       Files
	Diagnostics Diagnostics
	Symbols     Symbols
}

// Files is an editor that works on files without showing them. Each method
// returns the cause for every file that it failed on.
type Files interface {
	// Load opens buffers.
	Load(ctx context.Context, files ...uri.URI) map[uri.URI]error
	// Save writes buffers to disk.
	Save(ctx context.Context, files ...uri.URI) map[uri.URI]error
	// Reload rereads buffers that have no unsaved text.
	Reload(ctx context.Context, files ...uri.URI) map[uri.URI]error
}

// Diagnostics is an editor that passes on what its other language servers report.
type Diagnostics interface {
	// Diagnostics waits until those servers are quiet. With no files, it covers all.
	Diagnostics(ctx context.Context, files ...uri.URI) ([]Diagnostic, error)
}

// LSP's values of [Diagnostic.Severity]. Larger ones are hints.
const (
	SeverityError   = 1
	SeverityWarning = 2
)

// Diagnostic is a problem in a file. It has passed no exclusion and no guard.
type Diagnostic struct {
	URI                   uri.URI
	Range                 Range
	Severity              int
	Message, Source, Code string
}

// Symbols is an editor that asks its other language servers about symbols.
type Symbols interface {
	// Lookup asks about the symbol at a position. kind is definition, references or hover.
	Lookup(ctx context.Context, kind string, file uri.URI, at Position) ([]Symbol, error)
	// Search finds the workspace's symbols by name.
	Search(ctx context.Context, query string) ([]Symbol, error)
}

// Symbol is a place in a file. It has passed no exclusion and no guard.
type Symbol struct {
	URI   uri.URI
	Range Range
	Text  string // of a hover, or the name that a search found
}
