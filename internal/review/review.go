// Package review holds change sets while the user reviews them, carries them
// across the user's typing, applies them so that no work is lost, and takes them back.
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

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPending is how many sets may await review. The oldest gives way.
const maxPending = 64

var errTooMany = errors.New("too many proposals await review")

// ErrNoOperation is the error of an [Editor] that can't move, or can't delete.
var ErrNoOperation = errors.New("the editor has no such operation")

// Editor is where changes are made. A nil error does not prove that one was made.
type Editor interface {
	// Reveal asks the editor to open a file.
	Reveal(ctx context.Context, u uri.URI)
	// Apply asks for changes to doc, as one undo step, creating the file first if create is set.
	Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error
	// Move and Delete check nothing: an editor may overwrite a file, or drop unsaved text.
	Move(ctx context.Context, label string, from, to uri.URI) error
	Delete(ctx context.Context, label string, u uri.URI) error
}

// Service holds the proposals that await review.
type Service struct {
	Journal journal.Store

	workspace *workspace.Workspace
	presenter ui.Presenter
	editor    Editor // nil in the terminal, which writes the disk

	applying sync.Mutex // one edit at a time, so that each sees the one before

	mu          sync.Mutex
	pending     []waiting
	count, sets int
}

// waiting is a proposal as the user was last shown it.
type waiting struct {
	ui.Proposal
	set *Set
}

// New returns a service that edits through editor, or on disk if that is nil.
func New(w *workspace.Workspace, presenter ui.Presenter, editor Editor, store journal.Store) *Service {
	return &Service{Journal: store, workspace: w, presenter: presenter, editor: editor}
}

// Offer puts up for review each proposal of a set that is undecided and not up
// yet. Its owner must then take each [Set.Next] decision, until it has ended them all.
func (s *Service) Offer(set *Set) {
	fresh := slices.DeleteFunc(slices.Clone(set.Proposals), func(p *Proposal) bool { return p.state != ui.Pending || p.whole || p.ID != "" })
	if len(fresh) == 0 {
		return
	}
	s.mu.Lock()
	if set.id == "" {
		s.sets++
		set.id = "s" + strconv.Itoa(s.sets)
	}
	for _, p := range fresh {
		s.count++
		p.ID = "p" + strconv.Itoa(s.count)
	}
	s.mu.Unlock()
	set.offered += len(fresh)
	s.show(ui.Pending, fresh...)
	s.dropOldest()
}

// show lists proposals as pending, or no longer, and only then tells the user.
func (s *Service) show(state ui.ProposalState, proposals ...*Proposal) {
	views := make([]waiting, len(proposals))
	for i, p := range proposals {
		p.shown, p.stale, views[i] = state, false, waiting{p.view(state), p.set}
	}
	s.mu.Lock()
	for _, view := range views {
		switch i := slices.IndexFunc(s.pending, func(w waiting) bool { return w.ID == view.ID }); {
		case i < 0 && state == ui.Pending:
			s.pending = append(s.pending, view)
		case state == ui.Pending:
			s.pending[i] = view
		case i >= 0:
			s.pending = slices.Delete(s.pending, i, i+1)
		}
	}
	s.mu.Unlock()
	for _, view := range views {
		s.presenter.ShowProposal(view.Proposal)
	}
}

func (s *Service) dropOldest() {
	s.mu.Lock()
	defer s.mu.Unlock()
	sets := map[*Set]bool{}
	for _, w := range s.pending {
		sets[w.set] = true
	}
	if len(sets) <= maxPending {
		return
	}
	oldest := s.selectSet(s.pending[0].set)
	s.pending = slices.DeleteFunc(s.pending, func(w waiting) bool { return w.set == oldest.set })
	go func() { _ = oldest.Decide(context.Background(), Decision{State: ui.Withdrawn, Cause: errTooMany}) }()
}

// End gives a proposal its final state, which is accepted if any of it was made.
// Only its owner may call it.
func (s *Service) End(p *Proposal, state ui.ProposalState) {
	if p.state != ui.Pending {
		return
	}
	s.confirmLate(context.Background(), p)
	if p.applied.Made && state != ui.Accepted {
		state, p.applied.Altered = ui.Accepted, p.applied.Altered || len(p.hunks) > 0
	}
	p.state = state
	if p.ID != "" && p.shown != state {
		s.show(state, p)
	}
	if p.set.ended != nil && !p.set.Open() {
		close(p.set.ended)
	}
}

// Refresh shows how an offered proposal stands after a decision that did not end it.
// One that only waits to be applied is shown as accepted. Only its owner may call it.
func (s *Service) Refresh(p *Proposal) {
	switch {
	case p.state != ui.Pending || p.ID == "":
	case !p.whole && (p.stale || p.shown != ui.Pending):
		s.show(ui.Pending, p)
	case p.whole && p.shown == ui.Pending:
		s.show(ui.Accepted, p)
	}
}

// Pending lists the proposals that await review, oldest first.
func (s *Service) Pending() []ui.Proposal {
	s.mu.Lock()
	defer s.mu.Unlock()
	views := make([]ui.Proposal, len(s.pending))
	for i, w := range s.pending {
		views[i] = w.Proposal
	}
	return views
}

// Select finds a pending proposal, or all those of a set. With neither id it
// is the latest. For the rest of a turn it is a whole set, by default the latest of a chat's.
func (s *Service) Select(proposalID, setID string, rest bool) (Selection, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range slices.Backward(s.pending) {
		if proposalID != "" && w.ID != proposalID || setID != "" && w.SetID != setID || rest && proposalID+setID == "" && !w.set.fromChat {
			continue
		}
		selection := s.selectSet(w.set)
		if !rest && (proposalID != "" || setID == "") {
			selection.ids, selection.All = []string{w.ID}, len(selection.ids) == 1
		}
		return selection, nil
	}
	switch {
	case proposalID != "":
		return Selection{}, fmt.Errorf("no proposal %.80q awaits review", proposalID)
	case setID != "":
		return Selection{}, fmt.Errorf("no set %.80q awaits review", setID)
	case rest:
		return Selection{}, errors.New("no change of a chat's turn awaits review")
	}
	return Selection{}, errors.New("no edit awaits review")
}

func (s *Service) selectSet(set *Set) Selection {
	selection := Selection{SetID: set.id, All: true, set: set}
	for _, w := range s.pending {
		if w.set == set {
			selection.ids = append(selection.ids, w.ID)
		}
	}
	return selection
}
