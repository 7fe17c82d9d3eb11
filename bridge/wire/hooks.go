package wire

import "github.com/reasonix-ls/reasonix-ls/internal/ui"

// HookState is how a command hook is doing.
type HookState string

// The values of [HookState].
const (
	HookReady      HookState = "ready"
	HookFailed     HookState = "failed"
	HookUnapproved HookState = "unapproved"
	HookDisabled   HookState = "disabled"
)

// Hook is one of a plugin's command hooks.
type Hook struct {
	Event   string    `json:"event"`
	Match   string    `json:"match,omitzero"`
	Command string    `json:"command"` // or the file whose text it gives
	State   HookState `json:"state"`
	Error   string    `json:"error,omitzero"` // of its latest run
	Log     []string  `json:"log,omitempty"`  // the last lines of that run's stderr
}

func hookOf(h ui.Hook) Hook {
	return Hook{Event: h.Event, Match: h.Match, Command: h.Command, State: HookState(h.State), Error: h.Error, Log: h.Log}
}
