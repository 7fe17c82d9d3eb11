package wire

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// EditArgs asks for a selection to be rewritten.
type EditArgs struct {
	Instruction string  `json:"instruction,omitzero"` // without it, the user is asked
	URI         uri.URI `json:"uri"`
	Range       *Range  `json:"range,omitzero"` // an empty one inserts, and none selects the whole text
	Model       string  `json:"model,omitzero"`
	Fix         bool    `json:"fix,omitzero"` // the model may also change the lines around the range
	Wait        bool    `json:"wait,omitzero"`
}

// EditResult names an edit.
type EditResult struct {
	TurnID     string `json:"turnId"`
	ProposalID string `json:"proposalId,omitzero"` // with wait, when one awaits review
}

// AcceptArgs takes a proposal, by default the latest, or a whole set.
type AcceptArgs struct {
	ProposalID string   `json:"proposalId,omitzero"`
	SetID      string   `json:"setId,omitzero"`   // takes all of that set that is pending
	Rest       bool     `json:"rest,omitzero"`    // takes the whole set, and the turn's later writes need no review
	HunkIDs    []string `json:"hunkIds,omitzero"` // takes only these hunks of the proposal
	Text       *string  `json:"text,omitzero"`    // the whole file as the user corrected it, in place of proposed
}

// RejectArgs drops a proposal, by default the latest, or a whole set.
type RejectArgs struct {
	ProposalID string   `json:"proposalId,omitzero"`
	SetID      string   `json:"setId,omitzero"`     // drops all of that set that is pending
	HunkIDs    []string `json:"hunkIds,omitzero"`   // drops only these hunks of the proposal
	Reason     string   `json:"reason,omitzero"`    // for the model
	AskReason  bool     `json:"askReason,omitzero"` // asks the user for the reason first, in the background
}

// ProposalState is where a change stands in its review.
type ProposalState string

// The values of [ProposalState].
const (
	ProposalPending   ProposalState = "pending"
	ProposalAccepted  ProposalState = "accepted"
	ProposalRejected  ProposalState = "rejected"
	ProposalWithdrawn ProposalState = "withdrawn"
)

// Proposal is a change to one file. The texts and hunks come only while it is pending.
type Proposal struct {
	FileChange
	ProposalID string        `json:"proposalId"`
	SetID      string        `json:"setId"`
	SetSize    int           `json:"setSize"` // how many proposals the set has in all
	TurnID     string        `json:"turnId,omitzero"`
	State      ProposalState `json:"state"`
	Title      string        `json:"title"`
	LanguageID string        `json:"languageId"`
	Create     bool          `json:"create,omitzero"`   // the file does not exist yet
	Warnings   []string      `json:"warnings,omitzero"` // to show with a pending change: a doubt about it, or that it can't be undone
	Original   *string       `json:"original,omitzero"`
	Proposed   *string       `json:"proposed,omitzero"`
	FirstLine  *int          `json:"firstLine,omitzero"` // set if the file is so large that the two texts are only the part that starts there
	Hunks      []Hunk        `json:"hunks,omitzero"`     // those still undecided, of a changed file
}

// Hunk is a run of changed lines, which can be taken or dropped by itself.
type Hunk struct {
	HunkID   string `json:"hunkId"`
	Original Lines  `json:"original"`
	Proposed Lines  `json:"proposed"`
}

// Lines is the lines from start up to end, counted from 0. With none, start is where they would stand.
type Lines struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// ProposalOf converts a proposal for the wire.
func ProposalOf(p ui.Proposal) Proposal {
	proposal := Proposal{FileChange: fileChangeOf(p.FileChange), ProposalID: p.ID, SetID: p.SetID, SetSize: p.SetSize, TurnID: p.TurnID,
		State: ProposalState(p.State), Title: p.Title, LanguageID: p.LanguageID, Create: p.Change == ui.Created}
	if p.State == ui.Pending {
		proposal.Original, proposal.Proposed, proposal.Diff = new(p.Texts.Original()), new(p.Texts.Proposed()), p.Texts.Diff()
		proposal.Warnings, proposal.FirstLine = p.Warnings, p.FirstLine
		proposal.Hunks = listOf(p.Hunks, func(h ui.Hunk) Hunk { return Hunk{h.ID, Lines(h.Original), Lines(h.Proposed)} })
	}
	return proposal
}
