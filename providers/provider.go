// Package providers defines what a model back end is. Each subpackage is one
// back end, and keeps its vendor's JSON to itself.
//
// It is part of reasonix-ls and not for outside use.
package providers

import (
	"context"
	"errors"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Provider streams answers from the models of one back end.
type Provider interface {
	// Stream makes one call and passes each chunk to emit, in order and from one
	// goroutine. It returns nil only for a whole answer. When ctx ends it closes
	// its connection and returns promptly.
	Stream(ctx context.Context, call Call, emit func(extension.Chunk)) error
}

// Lister is a [Provider] that can ask its server which models it has.
type Lister interface {
	Models(ctx context.Context) ([]string, error)
}

// ErrNoList is what a [Lister] returns for an endpoint of an unusual form.
var ErrNoList = errors.New("request_url does not say where its models are listed")

// Call is one request to a model, after every hook has run.
type Call struct {
	Model   string // the back end's own name for it
	Purpose string // one of the extension.Purpose constants
	Request extension.Request
}

// Key is an API key and a phrase that says where it came from.
type Key struct {
	Value  string // empty when the back end needs none
	Source string // such as "the environment variable ACME_API_KEY"
}

// KeyFunc finds a back end's key. It is called for each request.
type KeyFunc func(context.Context) (Key, error)
