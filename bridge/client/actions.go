package client

import (
	"github.com/reasonix-ls/reasonix-ls/bridge/lsp"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
)

// Action is a code action. Each runs a command, so that listing or resolving
// one never does any work. None has a source.* kind: editors run those on save.
type Action struct {
	Title   string
	Kind    string
	Command string
	Args    any
	Fixes   []lsp.Diagnostic // of the server's own
}

// Run returns an action that runs a command.
func Run[A, R any](title string, command wire.Command[A, R], args A) Action {
	return Action{Title: title, Command: string(command), Args: args}
}

// Menu is a presenter's part in a list of code actions.
type Menu struct {
	First, Last []Action // they stand around those for the selection and the plugins
	// Short keeps the rest to what is worth a light bulb: actions on a selection, and cards' buttons.
	Short bool
}
