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
	Wait        bool    `json:"wait,omitzero"`
}

// EditResult names an edit.
type EditResult struct {
	TurnID     string `json:"turnId"`
	ProposalID string `json:"proposalId,omitzero"` // with wait, when one awaits review
}

// AcceptArgs takes a proposal, by default the latest.
type AcceptArgs struct {
	ProposalID string `json:"proposalId,omitzero"`
}

// RejectArgs drops a proposal, by default the latest.
type RejectArgs struct {
	ProposalID string `json:"proposalId,omitzero"`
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

// Proposal is a change to one file. The texts come only while it is pending.
type Proposal struct {
	ProposalID string        `json:"proposalId"`
	TurnID     string        `json:"turnId,omitzero"`
	State      ProposalState `json:"state"`
	Title      string        `json:"title"`
	URI        uri.URI       `json:"uri"`
	Name       string        `json:"name"` // the path in its workspace folder
	LanguageID string        `json:"languageId"`
	Create     bool          `json:"create,omitzero"` // the file does not exist yet
	Original   *string       `json:"original,omitzero"`
	Proposed   *string       `json:"proposed,omitzero"`
	Diff       string        `json:"diff,omitzero"` // unified
}

// ProposalOf converts a proposal for the wire.
func ProposalOf(p ui.Proposal) Proposal {
	proposal := Proposal{ProposalID: p.ID, TurnID: p.TurnID, State: ProposalState(p.State), Title: p.Title,
		URI: p.URI, Name: p.Name, LanguageID: p.LanguageID, Create: p.Create}
	if p.State == ui.Pending {
		proposal.Original, proposal.Proposed, proposal.Diff = new(p.Texts.Original()), new(p.Texts.Proposed()), p.Texts.Diff()
	}
	return proposal
}
