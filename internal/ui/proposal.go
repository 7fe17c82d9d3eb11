package ui

import "go.lsp.dev/uri"

// ProposalState is where a change stands in its review.
type ProposalState string

// The values of [ProposalState].
const (
	Pending   ProposalState = "pending"
	Accepted  ProposalState = "accepted"
	Rejected  ProposalState = "rejected"
	Withdrawn ProposalState = "withdrawn" // by the server, not by the user
)

// Proposal is a change to one file.
type Proposal struct {
	ID, TurnID, Title string
	State             ProposalState
	URI               uri.URI
	Name, LanguageID  string
	Create            bool
	// Texts works out the texts only on request, since a file may be large.
	Texts ProposalTexts
}

// ProposalTexts gives what a [Proposal] changes.
type ProposalTexts interface {
	Original() string
	Proposed() string
	Diff() string // unified
}
