// Package providers defines what a model back end is. Each subpackage is one
// back end, and keeps its vendor's JSON to itself.
//
// It is part of reasonix-ls and not for outside use.
package providers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers/adapt"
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
	Models(ctx context.Context) ([]Listed, error)
}

// Listed is a model in a server's list.
type Listed struct {
	ID     string
	Window int // in tokens; 0 if the list doesn't say
}

// Find returns a model's entry. Gemini lists it under "models/", and Ollama with
// the tag ":latest".
func Find(list []Listed, model string) (Listed, bool) {
	for _, id := range []string{model, "models/" + model, model + ":latest"} {
		if i := slices.IndexFunc(list, func(l Listed) bool { return l.ID == id }); i >= 0 {
			return list[i], true
		}
	}
	return Listed{}, false
}

// ErrNoList is what a [Lister] returns for an endpoint of an unusual form.
var ErrNoList = errors.New("request_url does not say where its models are listed")

// Call is one request to a model, after every hook has run.
type Call struct {
	Model   string // the back end's own name for it
	Purpose string // one of the extension.Purpose constants
	Request extension.Request

	// The rest is optional. The functions are called on the goroutine of emit.

	Form   Form
	Memory *adapt.Memory // what has been learned of the model
	// OnLoss is told of a capability that the model turns out to lack, once for each
	// Memory, as the rest of a sentence that starts with the model's name.
	OnLoss func(string)
	// OnRetry is called as the wait before another try begins.
	OnRetry func(Retry)
	// OnCacheWrite is told how many of the prompt's tokens were written to the cache.
	OnCacheWrite func(tokens int)
}

// Form says how a completion's messages become a prompt.
type Form struct {
	Layout Layout
	Stops  []string // that end the answer to a [Raw] prompt
}

// Layout is a kind of prompt.
type Layout int

// The values of [Layout].
const (
	Gap       Layout = iota // a prefix and a suffix, with a gap to fill
	AsWritten               // a chat
	Raw                     // text to continue, with no chat template
)

// Retry is a pause before a call is tried again.
type Retry struct {
	Wait time.Duration
	Err  error // of the last try
}

// String says, in a sentence, what happened and how long the wait is.
func (r Retry) String() string {
	return fmt.Sprintf("%v; trying again in %d s", r.Err, (r.Wait+time.Second-1)/time.Second)
}

// Key is an API key and a phrase that says where it came from.
type Key struct {
	Value  string // empty when the back end needs none
	Source string // such as "the environment variable ACME_API_KEY"
}

// KeyFunc finds a back end's key. It is called for each request.
type KeyFunc func(context.Context) (Key, error)
