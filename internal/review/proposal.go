package review

import (
	"github.com/aymanbagabas/go-udiff"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Proposal is the part of a change set that is about one file.
type Proposal struct {
	ID     string // set when it is offered
	Title  string
	File   *workspace.File // as the model saw it
	Create bool
	// Warnings are doubts about the change, for whoever reviews it.
	Warnings []string

	changes []workspace.Change
	set     *Set
	ended   chan struct{}
	state   ui.ProposalState    // final once ended is closed
	sentTo  *workspace.Document // what the editor was last asked to change
	sent    []workspace.Change  // and how
}

// Change proposes changes to a file. They are in order, and all have its offsets.
func Change(title string, file *workspace.File, changes []workspace.Change) *Proposal {
	return &Proposal{Title: title, File: file, changes: changes, ended: make(chan struct{}), state: ui.Pending}
}

// Create proposes a new file, for which file holds an empty document.
func Create(title string, file *workspace.File, text string) *Proposal {
	p := Change(title, file, []workspace.Change{{New: text}})
	p.Create = true
	return p
}

// Original is the whole text as the model saw it.
func (p *Proposal) Original() string { return p.File.String() }

// Proposed is the whole text as the proposal would leave it.
func (p *Proposal) Proposed() string { return p.File.With(p.changes).String() }

// Diff is the change in unified form.
func (p *Proposal) Diff() string {
	return udiff.Unified("a/"+p.File.Name, "b/"+p.File.Name, workspace.LF(p.Original()), workspace.LF(p.Proposed()))
}

func (p *Proposal) view(state ui.ProposalState) ui.Proposal {
	file := ui.FileChange{URI: p.File.URI, Name: p.File.Name, Change: ui.Changed}
	if p.Create {
		file.Change = ui.Created
	}
	return ui.Proposal{FileChange: file, ID: p.ID, SetID: "s" + p.ID, SetSize: 1, TurnID: p.set.TurnID, Title: p.Title, State: state,
		LanguageID: p.File.LanguageID, Warnings: p.Warnings, Texts: p}
}
