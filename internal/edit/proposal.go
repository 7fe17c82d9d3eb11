package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPending is how many proposals may await review. The oldest gives way.
const maxPending = 64

// The states of a [Proposal].
const (
	Pending   = "pending"
	Accepted  = "accepted"
	Rejected  = "rejected"
	Withdrawn = "withdrawn" // by the server, not by the user
)

// Editor is where proposals are shown and applied.
type Editor interface {
	// Review is called when a proposal starts to await review, and when it stops.
	Review(p *Proposal, state string)
	// Reveal asks the editor to open a file.
	Reveal(ctx context.Context, u uri.URI)
	// Apply asks for changes to doc, as one undo step, creating the file first if
	// create is set. A nil error is only the editor's word.
	Apply(ctx context.Context, label string, doc *workspace.Document, changes []workspace.Change, create bool) error
}

// Proposal is a change to one file.
type Proposal struct {
	ID     string // set when it is offered
	Title  string
	TurnID string
	File   *workspace.File // as the model saw it
	Create bool
	// Gate, if set, is asked when the user accepts. Its error, or a conflict,
	// ends the proposal, since a turn is waiting for the outcome.
	Gate func() error

	changes []workspace.Change
	sentTo  *workspace.Document // what the editor was last asked to change
	wanted  workspace.Text      // and into what
	turn    sync.Mutex          // held while it is being accepted or ended
	done    chan struct{}
	state   string
	err     error
	result  *workspace.Document
}

func newProposal(title string, file *workspace.File, changes []workspace.Change) *Proposal {
	return &Proposal{Title: title, File: file, changes: changes, done: make(chan struct{}), state: Pending}
}

// Insertion returns a proposal to put text at an offset.
func Insertion(file *workspace.File, offset int, text string) *Proposal {
	return newProposal("Complete", file, []workspace.Change{{Start: offset, New: text}})
}

// Proposed is the whole text as the proposal would leave it.
func (p *Proposal) Proposed() string { return p.File.With(p.changes).String() }

// Diff is the change in unified form.
func (p *Proposal) Diff() string {
	return udiff.Unified("a/"+p.File.Name, "b/"+p.File.Name, workspace.LF(p.File.String()), workspace.LF(p.Proposed()))
}

// Done is closed when the proposal has ended.
func (p *Proposal) Done() <-chan struct{} { return p.done }

// Outcome is valid after Done: the state, the document after an accepted edit,
// and why a withdrawn one was.
func (p *Proposal) Outcome() (string, *workspace.Document, error) { return p.state, p.result, p.err }

// Offer puts a proposal up for review.
func (s *Service) Offer(p *Proposal) {
	s.mu.Lock()
	s.count++
	p.ID = "p" + strconv.Itoa(s.count)
	s.pending = append(s.pending, p)
	oldest, full := s.pending[0], len(s.pending) > maxPending
	s.mu.Unlock()
	p.turn.Lock()
	if p.state == Pending {
		s.editor.Review(p, Pending)
	}
	p.turn.Unlock()
	if full {
		s.Withdraw(oldest, errors.New("too many proposals await review"))
	}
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

// Accept applies a proposal. If that fails, it stays pending.
func (s *Service) Accept(ctx context.Context, p *Proposal) error {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.state != Pending {
		return errors.New("the edit was already " + p.state)
	}
	if p.Gate != nil {
		if err := p.Gate(); err != nil {
			s.end(p, Withdrawn, err)
			return err
		}
	}
	result, err := s.apply(ctx, p)
	if _, conflict := errors.AsType[*Conflict](err); conflict && p.Gate != nil {
		s.end(p, Withdrawn, err)
	} else if err == nil {
		p.result = result
		s.end(p, Accepted, nil)
	}
	return err
}

// Reject ends a proposal at the user's wish.
func (s *Service) Reject(p *Proposal) { s.close(p, Rejected, nil) }

// Withdraw ends a proposal that nobody waits for any more.
func (s *Service) Withdraw(p *Proposal, cause error) { s.close(p, Withdrawn, cause) }

func (s *Service) close(p *Proposal, state string, cause error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.state == Pending {
		s.end(p, state, cause)
	}
}

func (s *Service) end(p *Proposal, state string, cause error) {
	p.state, p.err = state, cause
	s.mu.Lock()
	s.pending = slices.DeleteFunc(s.pending, func(other *Proposal) bool { return other == p })
	offered := p.ID != ""
	s.mu.Unlock()
	if offered {
		s.editor.Review(p, state)
	}
	close(p.done)
}
