package agent

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

// overflowed reports whether a model's server refused a request as too long.
// Servers agree on no code for that, so it goes by their words.
func overflowed(err error) bool {
	refusal, ok := errors.AsType[*providers.Error](err)
	if !ok || refusal.Status != http.StatusBadRequest && refusal.Status != http.StatusRequestEntityTooLarge {
		return false
	}
	message := strings.ToLower(refusal.Message)
	return refusal.Status == http.StatusRequestEntityTooLarge || slices.ContainsFunc(
		[]string{"context length", "context_length", "context size", "context window", "too long", "too many tokens"},
		func(words string) bool { return strings.Contains(message, words) })
}

// dropRefusedResults empties the latest tool results if the request that first
// held them was blocked or too long. Stored, they would fail every later turn.
func (d *dialogue) dropRefusedResults(err error) {
	if _, blocked := errors.AsType[*host.Blocked](err); !blocked && !overflowed(err) {
		return
	}
	for _, list := range [][]extension.Message{d.messages, d.added} {
		for i := len(list) - 1; i >= 0 && list[i].Role == extension.RoleTool; i-- {
			list[i].Content = "error: this result was dropped, as the request that held it was blocked or too long"
		}
	}
}
