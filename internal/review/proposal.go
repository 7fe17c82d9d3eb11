package review

import (
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Proposal is the part of a change set that is about one file. Once it is in a
// set, only the set's owner may use it.
type Proposal struct {
	ID    string // set when it is offered
	Title string
	// File has the text that the hunks apply to: at first, the text as the model saw it.
	File           *workspace.File
	Create, Delete bool
	From           *workspace.File // of a move, whose File has the new name
	// Warnings are doubts about the change, for whoever reviews it.
	Warnings []string

	hunks    []reviewHunk
	entry    uri.URI   // what is moved or deleted; the buffer's URI may be that of a link to it
	opaque   bool      // the file is no text, so File is empty
	after    *Proposal // takes away the file that is in this one's way
	tooLarge bool      // to keep for undo

	set     *Set
	state   ui.ProposalState
	whole   bool // the user accepts all that is left of it
	shown   ui.ProposalState
	stale   bool // its hunks have changed since it was shown
	moved   bool
	sent    *attempt // the last edit, if it was not confirmed
	applied Applied
}

// attempt is an edit that the editor was asked to make.
type attempt struct {
	to      *workspace.Document
	changes []workspace.Change
	hunks   []reviewHunk
	step    *journal.Step
	ours    bool // the file held no unsaved text of the user's
}

// Applied is what came of a proposal.
type Applied struct {
	// Made is set once any of it is made.
	Made bool
	// Before is the file as the model saw it, and Proposed what it wanted.
	Before   *workspace.Document
	Proposed workspace.Text
	// Result is the file afterwards. It is nil if no text was changed.
	Result *workspace.Document
	// Altered says that the user dropped some hunks, or corrected the text.
	Altered bool
	Saved   bool
	// NotSaved is why the server did not save a file that it would have.
	NotSaved error
}

// Change proposes changes to a file. They are in order, and all have its offsets.
func Change(title string, file *workspace.File, changes []workspace.Change) *Proposal {
	p := &Proposal{Title: title, File: file, state: ui.Pending, set: &Set{}}
	p.setChanges(changes)
	p.applied.Before, p.applied.Proposed = file.Document, p.proposed()
	return p
}

// Create proposes a new file, for which file holds an empty document.
func Create(title string, file *workspace.File, text string) *Proposal {
	p := Change(title, file, []workspace.Change{{New: text}})
	p.Create = true
	return p
}

// Proposed is the whole text as the proposal would leave it.
func (p *Proposal) Proposed() string { return p.proposed().String() }

func (p *Proposal) proposed() workspace.Text {
	if p.Delete {
		return workspace.Text{}
	}
	return p.File.With(changesOf(p.hunks))
}

// Applied tells what has come of the proposal so far.
func (p *Proposal) Applied() Applied { return p.applied }

// State is [ui.Pending] until the proposal has ended.
func (p *Proposal) State() ui.ProposalState { return p.state }

// Empty reports whether the proposal has nothing left to do.
func (p *Proposal) Empty() bool {
	return len(p.hunks) == 0 && !p.Create && !p.Delete && (p.From == nil || p.moved)
}

// Waits reports whether an earlier proposal must end before this one can be applied.
func (p *Proposal) Waits() bool { return p.after != nil && p.after.state == ui.Pending }

// TooLarge reports whether the change could not be undone.
func (p *Proposal) TooLarge() bool { return p.tooLarge }

func (p *Proposal) kind() ui.ChangeKind {
	switch {
	case p.Create:
		return ui.Created
	case p.Delete:
		return ui.Deleted
	case p.From != nil:
		return ui.Moved
	}
	return ui.Changed
}

// withDocument returns file with another text, or under another URI.
func withDocument(file *workspace.File, doc *workspace.Document) *workspace.File {
	other := *file
	other.Document = doc
	return &other
}

// withText returns file with a text that no editor has shown.
func withText(file *workspace.File, text workspace.Text) *workspace.File {
	return withDocument(file, &workspace.Document{Text: text, URI: file.URI, LanguageID: file.LanguageID})
}
