// Package ui is what the server shows its user, in terms that name no editor.
// The rest of the server calls a [Presenter], and never asks which one it has.
//
// It is part of reasonix-ls and not for outside use.
package ui

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Presenter shows things to the user. One is chosen at initialize, or by the
// terminal command. Its methods may be called from any goroutine.
type Presenter interface {
	// Notify shows a message, without waiting for the editor.
	Notify(Notice)
	// Acknowledge confirms a change of settings to a user who has no status on screen.
	Acknowledge(text string)
	// StatusChanged says that the [Status] may be different now. It does not wait.
	StatusChanged()
	// ShowSurface shows a sidecar's surface in place of any with its plugin and id.
	ShowSurface(Surface)
	// ShowProposal is called when a change starts to await review, and when it stops.
	ShowProposal(Proposal)
	// ShowDiagnostics shows the plugins' findings in a file, in place of the last ones.
	ShowDiagnostics(Diagnostics)
	// ShowProgress shows work under way, which stop cancels, until end is called.
	ShowProgress(title, message string, stop func()) (end func())
	// BeginTurn returns where the events of a chat turn or of an edit go.
	BeginTurn(Turn) (TurnView, error)
	// Ask returns the user's answers, or nil if there are none.
	Ask(context.Context, Question) Answers
}

// Notice is a message for the user. Plugin is empty for the server's own.
type Notice struct {
	Plugin, Title, Body string
	Severity            string // one of extension's; empty is info
}

// Info returns a notice of the outcome of something that the user did.
func Info(text string) Notice { return Notice{Title: text, Severity: extension.SeverityInfo} }

// Warning returns a notice of something that the user may want to mend.
func Warning(text string) Notice { return Notice{Title: text, Severity: extension.SeverityWarn} }

// Failure returns a notice of work that failed.
func Failure(err error) Notice {
	return Notice{Title: "reasonix-ls: " + err.Error(), Severity: extension.SeverityError}
}
