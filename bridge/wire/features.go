package wire

import (
	"go.lsp.dev/uri"
)

// Feature is an entry of capabilities.experimental.reasonixFeatures.
type Feature string

// The values of [Feature]. Each says that the client answers the request of that name.
const (
	FeatureFiles       Feature = "files"
	FeatureDiagnostics Feature = "diagnostics"
	FeatureSymbols     Feature = "symbols"
)

// FilesAction is what a client is asked to do with files.
type FilesAction string

// The values of [FilesAction].
const (
	FilesLoad   FilesAction = "load"
	FilesSave   FilesAction = "save"
	FilesReload FilesAction = "reload"
)

// FilesParams asks a client to load, save or reload files without showing them.
type FilesParams struct {
	Do   FilesAction `json:"do"`
	URIs []uri.URI   `json:"uris"`
}

// FilesResult lists the files for which that was not done.
type FilesResult struct {
	Failed []FileFailure `json:"failed,omitzero"`
}

// FileFailure says why nothing was done with a file.
type FileFailure struct {
	URI uri.URI `json:"uri"`
	Why string  `json:"why"`
}

// DiagnosticsParams asks what the editor's other language servers report.
type DiagnosticsParams struct {
	URIs []uri.URI `json:"uris,omitempty"` // none means every file
}

// DiagnosticsResult is what they report once they are quiet.
type DiagnosticsResult struct {
	Items []DiagnosticItem `json:"items"`
}

// DiagnosticItem is a problem in a file.
type DiagnosticItem struct {
	URI      uri.URI `json:"uri"`
	Range    Range   `json:"range"`
	Severity int     `json:"severity"` // LSP's number
	Message  string  `json:"message"`
	Source   string  `json:"source,omitzero"`
	Code     any     `json:"code,omitzero"` // a string or a number
}

// SymbolsKind is what is asked about a symbol.
type SymbolsKind string

// The values of [SymbolsKind].
const (
	SymbolsDefinition SymbolsKind = "definition"
	SymbolsReferences SymbolsKind = "references"
	SymbolsHover      SymbolsKind = "hover"
	SymbolsSearch     SymbolsKind = "search"
)

// SymbolsParams asks the editor's other language servers about a symbol. A search
// has a query, and the other kinds a uri and a position.
type SymbolsParams struct {
	Kind     SymbolsKind `json:"kind"`
	URI      uri.URI     `json:"uri,omitzero"`
	Position *Position   `json:"position,omitzero"`
	Query    *string     `json:"query,omitzero"`
}

// SymbolsResult is what they found.
type SymbolsResult struct {
	Items []SymbolItem `json:"items"`
}

// SymbolItem is a place in a file.
type SymbolItem struct {
	URI   uri.URI `json:"uri"`
	Range Range   `json:"range"`
	Text  string  `json:"text,omitzero"` // of a hover, or the name that a search found
}
