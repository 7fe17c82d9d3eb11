package review

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Set is a change set: proposals that are reviewed together. Whoever makes it is
// its owner, and alone applies and ends them. The user's commands only deliver
// a [Decision], so the owner's checks run on the owner's goroutine.
type Set struct {
	TurnID    string
	Proposals []*Proposal
	// InBatch says that a chat turn waits for the set, and takes a reason and Rest.
	InBatch bool

	id               string
	journal          *journal.Turn // nil unless a chat's tools made the set
	fromChat         bool          // its changes, or their undoing, may be saved without asking
	offered, decided int
	decisions        chan Decision
	ended            chan struct{}
}

// NewSet groups proposals that belong to no other set.
func NewSet(turnID string, proposals ...*Proposal) *Set {
	set := &Set{TurnID: turnID, Proposals: proposals, decisions: make(chan Decision), ended: make(chan struct{})}
	for _, p := range proposals {
		p.set = set
	}
	return set
}

// KeepIn has the set's changes stored for undo, as far as they fit.
func (s *Set) KeepIn(turn *journal.Turn) {
	s.journal, s.fromChat = turn, true
	room := turn.Room()
	for _, p := range s.Proposals {
		size := p.bytesToKeep()
		p.tooLarge = size > min(room, journal.MaxFileBytes)
		if !p.tooLarge {
			room -= size
		}
	}
}

func (p *Proposal) bytesToKeep() int {
	if info, err := os.Stat(workspace.PathOf(p.File.URI)); err == nil && p.Delete {
		return int(min(info.Size(), journal.MaxFileBytes+1))
	}
	if len(p.hunks) == 0 {
		return 0
	}
	return p.File.Len() + p.proposed().Len()
}

// Decision is what the user wants done with some proposals of a set.
type Decision struct {
	State   ui.ProposalState // Accepted, Rejected or Withdrawn
	HunkIDs []string         // limits it to these hunks of its one proposal
	Text    *string          // accepted in place of its one proposal's text
	Rest    bool             // the turn's later writes need no review
	Reason  string           // of a rejection, for the model
	Cause   error            // of a withdrawal

	Proposals []*Proposal // set by [Set.Next]

	ids   []string
	reply chan error
}

// Next waits for a decision. The owner must answer it with [Decision.Reply].
func (s *Set) Next(ctx context.Context) (Decision, error) {
	for {
		select {
		case d := <-s.decisions:
			for _, p := range s.Proposals {
				if p.shown == ui.Pending && slices.Contains(d.ids, p.ID) {
					d.Proposals = append(d.Proposals, p)
				}
			}
			if len(d.Proposals) > 0 {
				s.decided++
				return d, nil
			}
			d.Reply(errDecided)
		case <-ctx.Done():
			return Decision{}, ctx.Err()
		}
	}
}

var errDecided = errors.New("the edit was already decided")

// Reply tells whoever decided how it went.
func (d Decision) Reply(err error) { d.reply <- err }

// Open reports whether any proposal has yet to end. Only the owner may call it.
func (s *Set) Open() bool {
	return slices.ContainsFunc(s.Proposals, func(p *Proposal) bool { return p.state == ui.Pending })
}

// Selection is the pending proposals that one of the user's commands is about.
type Selection struct {
	SetID string
	All   bool // nothing else of the set is pending

	set *Set
	ids []string
}

// Decide hands a decision to the set's owner, and waits for the outcome. After
// an error, a proposal may still be pending.
func (s Selection) Decide(ctx context.Context, d Decision) error {
	d.ids, d.reply = s.ids, make(chan error, 1)
	err := errDecided
	select {
	case s.set.decisions <- d:
		err = <-d.reply
	case <-s.set.ended:
	case <-ctx.Done():
		return ctx.Err()
	}
	if d.State != ui.Accepted && errors.Is(err, errDecided) {
		return nil // One that has ended needs no rejecting.
	}
	return err
}
