package wire

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Trigger is when completion runs.
type Trigger string

// The values of [Trigger].
const (
	TriggerAuto   Trigger = "auto"
	TriggerManual Trigger = "manual"
	TriggerOff    Trigger = "off"
)

// Completion is the state of completion.
type Completion struct {
	Trigger  Trigger `json:"trigger"`
	Paused   bool    `json:"paused,omitzero"`
	Problem  string  `json:"problem,omitzero"`  // why the last request got no suggestion
	Cause    string  `json:"cause,omitzero"`    // of the problem, if it is known
	Provider string  `json:"provider,omitzero"` // whose call failed
}

// CompletionOf converts the state of completion for the wire.
func CompletionOf(c ui.Completion) Completion {
	return Completion{Trigger(c.Trigger), c.Paused, c.Problem, c.Cause, c.Provider}
}

// CompletionArgs chooses a trigger. With none it ends a pause, or else switches between auto and manual.
type CompletionArgs struct {
	Trigger Trigger `json:"trigger,omitzero"`
}

// CompleteArgs inserts a suggestion.
type CompleteArgs struct {
	URI      uri.URI  `json:"uri"`
	Position Position `json:"position"`
}
