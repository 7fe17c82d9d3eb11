package review

import (
	"context"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Set is a change set: proposals that are reviewed together. Whoever makes it is
// its owner, and alone applies and ends them. The user's commands only deliver
// a [Decision], so the owner's checks run on the owner's goroutine.
type Set struct {
	TurnID    string
	Proposals []*Proposal

	decisions chan Decision
}

// NewSet groups proposals that belong to no other set.
func NewSet(turnID string, proposals ...*Proposal) *Set {
	set := &Set{TurnID: turnID, Proposals: proposals, decisions: make(chan Decision)}
	for _, p := range proposals {
		p.set = set
	}
	return set
}

// Decision asks a set's owner to bring a proposal to a state.
type Decision struct {
	Proposal *Proposal
	State    ui.ProposalState // Accepted, Rejected or Withdrawn
	Cause    error            // of a withdrawal

	reply chan error
}

// Next waits for a decision. The owner must answer it with [Decision.Reply].
func (s *Set) Next(ctx context.Context) (Decision, error) {
	select {
	case d := <-s.decisions:
		return d, nil
	case <-ctx.Done():
		return Decision{}, ctx.Err()
	}
}

// Reply tells whoever decided how it went.
func (d Decision) Reply(err error) { d.reply <- err }

// Open reports whether any proposal has yet to end. Only the owner may call it.
func (s *Set) Open() bool {
	for _, p := range s.Proposals {
		if p.state == ui.Pending {
			return true
		}
	}
	return false
}
