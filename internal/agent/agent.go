// Package agent runs conversations with a model: turns, tools, permissions,
// compaction and stored history.
//
// It is part of reasonix-ls and not for outside use.
package agent

import (
	"context"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/agent/history"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/mcp"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Agent answers prompts. Its exported fields are set before its first use.
type Agent struct {
	Workspace *workspace.Workspace
	Models    *inference.Service
	Config    *config.Store
	Paths     config.Paths
	Host      *host.Host
	History   history.Store
	Reviews   *review.Service
	Servers   *mcp.Service
	Jobs      *tool.Jobs
	Writing   Writing
	// Lifetime ends when the editor quits, which stops every turn.
	Lifetime context.Context
	// CanMove and CanDelete offer the tools that do that.
	CanMove, CanDelete bool
	// Untrusted turns off tools, and the project's rules, skills and commands.
	Untrusted bool
	// RunAction runs a plugin's action and tells the user of its outcome.
	RunAction func(context.Context, extension.UIActionPayload) (extension.UIActionResult, error)

	conversations conversations
	contributed   contributed
	warned        sync.Map // the warnings that are shown only once
	journals      sync.Map // the id of each running turn, to its journal
}

// Writing is how the changes of a model's tools reach the files.
type Writing int

// The values of [Writing].
const (
	NoWrites   Writing = iota // nobody reviews, and no tool writes
	OneByOne                  // the user reviews one call at a time
	InSets                    // the user reviews a message's writes together
	Unattended                // nobody reviews, so a change that is always reviewed is refused
)

// canAsk reports whether there is a user to approve a call.
func (w Writing) canAsk() bool { return w == OneByOne || w == InSets }

// Attachment is a file, or some of it, that the user sends with a prompt.
type Attachment struct {
	URI      uri.URI
	Snapshot *workspace.Document // nil reads the file as it is when the turn runs
	Range    *workspace.Range    // nil or empty attaches all of it
	Pasted   bool                // Snapshot is text that the editor gave, and no document
}

// Prompt starts a turn.
type Prompt struct {
	Text           string
	Attachments    []Attachment
	Model          string
	ConversationID string
	TurnID         string
	// Near picks the workspace folder when nothing is attached.
	Near uri.URI
	// Attached is how the user is shown the attachments.
	Attached []ui.Attachment
	// Replaces names the turns that a retry takes the place of, the one that it repeats first.
	Replaces []string
	// Steering is the prompts that joined the turn that a retry repeats. They join this one at once.
	Steering []Prompt
	// Inbox, if set, has the prompts that steer the turn.
	Inbox *Inbox
	// AwaitEarlier, if set, waits for the conversation's prompts that were sent before this one.
	AwaitEarlier func(context.Context) error
}

// User is whoever a turn is for. Its methods are never called at the same time.
type User interface {
	Show(ui.Event)
	// Warn shows a message that no sidecar can hide.
	Warn(text string)
	// Approve asks whether a tool may run. Anything but a clear yes is false. If the
	// user chose Always allow, rule is the one to remember.
	Approve(context.Context, ui.Approval) (approved bool, rule string)
}

// Answer ends a turn.
type Answer struct {
	Text    string // of the model's last message
	Model   string
	Usage   inference.Totals
	Context ui.Context
}
