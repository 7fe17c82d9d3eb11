// Package review holds change sets while the user reviews them, carries them
// across the user's typing, and applies them so that no work is lost.
//
// It is part of reasonix-ls and not for outside use.
package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPending is how many proposals may await review. The oldest gives way.
const maxPending = 64

var errTooMany = errors.New("too many proposals await review")

// Editor is where changes are made.
type Editor interface {
	// Reveal asks the editor to open a file.
	Reveal(ctx context.Context, u uri.URI)
	// Apply asks for changes to doc, as one undo step, creating the file first if
	// create is set. A nil error is only the editor's word.
	Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error
}

// Service holds the proposals that await review.
type Service struct {
	workspace *workspace.Workspace
	presenter ui.Presenter
	editor    Editor

	applying sync.Mutex // one edit at a time, so that each sees the one before

	mu      sync.Mutex
	pending []*Proposal
	count   int
}

// New returns a service that edits through editor.
func New(w *workspace.Workspace, presenter ui.Presenter, editor Editor) *Service {
	return &Service{workspace: w, presenter: presenter, editor: editor}
}

// Offer puts a set up for review. Its owner must then take each [Set.Next]
// decision, until it has ended every proposal.
func (s *Service) Offer(set *Set) {
	s.mu.Lock()
	for _, p := range set.Proposals {
		s.count++
		p.ID = "p" + strconv.Itoa(s.count)
	}
	s.pending = append(s.pending, set.Proposals...)
	excess := slices.Clone(s.pending[:max(0, len(s.pending)-maxPending)])
	s.pending = slices.Delete(s.pending, 0, len(excess))
	s.mu.Unlock()
	for _, p := range set.Proposals {
		s.presenter.ShowProposal(p.view(ui.Pending))
	}
	for _, p := range excess {
		go func() {
			_ = deliver(context.Background(), Decision{Proposal: p, State: ui.Withdrawn, Cause: errTooMany})
		}()
	}
}

// End gives a proposal its final state. Only its owner may call it.
func (s *Service) End(p *Proposal, state ui.ProposalState) {
	if p.state != ui.Pending {
		return
	}
	p.state = state
	s.mu.Lock()
	s.pending = slices.DeleteFunc(s.pending, func(other *Proposal) bool { return other == p })
	s.mu.Unlock()
	if p.ID != "" {
		s.presenter.ShowProposal(p.view(state))
	}
	close(p.ended)
}

// Pending lists the proposals that await review, oldest first.
func (s *Service) Pending() []*Proposal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.pending)
}

// Find returns a pending proposal; with no id, the latest.
func (s *Service) Find(id string) (*Proposal, error) {
	for _, p := range slices.Backward(s.Pending()) {
		if id == "" || p.ID == id {
			return p, nil
		}
	}
	if id == "" {
		return nil, errors.New("no edit awaits review")
	}
	return nil, fmt.Errorf("no proposal %q awaits review", id)
}

// Accept tells the owner that the user wants the change, and waits for the
// outcome. After an error the proposal may still be pending.
func (p *Proposal) Accept(ctx context.Context) error {
	return deliver(ctx, Decision{Proposal: p, State: ui.Accepted})
}

// Reject tells the owner that the user does not want the change.
func (p *Proposal) Reject(ctx context.Context) {
	_ = deliver(ctx, Decision{Proposal: p, State: ui.Rejected}) // One that has ended needs no rejecting.
}

func deliver(ctx context.Context, d Decision) error {
	d.reply = make(chan error, 1)
	select {
	case d.Proposal.set.decisions <- d:
		return <-d.reply
	case <-d.Proposal.ended:
		return errors.New("the edit was already " + string(d.Proposal.state))
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Own does an owner's work for an offered set that needs no permission: it
// applies what the user accepts. A proposal that can't be applied stays pending.
func (s *Service) Own(ctx context.Context, set *Set) {
	for set.Open() {
		d, err := set.Next(ctx)
		if err != nil {
			return
		}
		if d.State == ui.Accepted && d.Proposal.state == ui.Pending {
			_, err = s.Apply(ctx, d.Proposal)
		} else {
			s.End(d.Proposal, d.State)
		}
		d.Reply(err)
	}
}
