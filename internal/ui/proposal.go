package ui

import (
	"fmt"

	"go.lsp.dev/uri"
)

// ProposalState is where a change stands in its review.
type ProposalState string

// The values of [ProposalState].
const (
	Pending   ProposalState = "pending"
	Accepted  ProposalState = "accepted"
	Rejected  ProposalState = "rejected"
	Withdrawn ProposalState = "withdrawn" // by the server, not by the user
)

// ChangeKind is what happens to a file.
type ChangeKind string

// The values of [ChangeKind].
const (
	Changed ChangeKind = "changed"
	Created ChangeKind = "created"
	Moved   ChangeKind = "moved"
	Deleted ChangeKind = "deleted"
)

// FileChange sums up the change to one file.
type FileChange struct {
	URI            uri.URI // of a moved file, the new one
	Name           string
	Change         ChangeKind
	From           uri.URI // where a moved file was
	FromName       string
	Added, Removed int    // lines
	Diff           string // unified; set only where it was asked for
	Before, After  string // the whole texts; set with Diff in a turn's changes
}

// Summary describes the change in one line.
func (f FileChange) Summary() string {
	what := f.Name
	switch f.Change {
	case Moved:
		what += ", moved from " + f.FromName
	case Created, Deleted:
		what += ", " + string(f.Change)
	}
	if f.Added+f.Removed == 0 {
		return what
	}
	return fmt.Sprintf("%s (+%d -%d)", what, f.Added, f.Removed)
}

// Proposal is a change to one file that is under review.
type Proposal struct {
	FileChange
	ID, SetID, TurnID string
	// InBatch says that a chat turn waits for the set, and takes a reason and an answer for the rest of the turn.
	InBatch        bool
	SetSize        int
	Title, Warning string
	State          ProposalState
	LanguageID     string
	Hunks          []Hunk   // those still undecided
	Warnings       []string // doubts about the change, as sentences
	// FirstLine is set if the file is so large that Texts has only the part that starts there.
	FirstLine *int
	// Texts works out the texts only on request, since a file may be large.
	Texts ProposalTexts
}

// Hunk is a run of changed lines.
type Hunk struct {
	ID                 string
	Original, Proposed Lines
}

// Lines is the lines from Start up to End, counted from 0.
type Lines struct{ Start, End int }

// Undone is what came of taking a turn's changes back.
type Undone struct {
	TurnID     string
	Restored   []FileChange
	Kept       []KeptFile
	CommandRan bool // in that turn
	// The names of restored files that are not saved, and of deleted ones whose buffers are open.
	Unsaved, StillOpen []string
	Message            string // all of that in words
}

// KeptFile is a file that an undo left as it was.
type KeptFile struct {
	URI       uri.URI
	Name, Why string
}

// ProposalTexts gives what a [Proposal] changes.
type ProposalTexts interface {
	Original() string
	Proposed() string
	Diff() string // unified
}
