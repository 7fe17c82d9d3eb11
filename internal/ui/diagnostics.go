package ui

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Diagnostics is all that plugins have found in one file.
type Diagnostics struct {
	URI     uri.URI
	Version *int32 // the editor's; nil for a file that is not open
	Items   []Diagnostic
}

// Diagnostic is one finding. Its Range counts columns as the editor does, which need not be in UTF-16.
type Diagnostic struct {
	Plugin, Message string
	Severity        string // one of extension's
	Range           extension.Range
}
