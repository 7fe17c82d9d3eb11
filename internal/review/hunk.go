package review

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// reviewHunk is a change that the user can take or drop by itself.
type reviewHunk struct {
	workspace.Change
	id    string
	taken bool // and not applied yet
}

func changesOf(hunks []reviewHunk) []workspace.Change {
	changes := make([]workspace.Change, len(hunks))
	for i, h := range hunks {
		changes[i] = h.Change
	}
	return changes
}

func (p *Proposal) setChanges(changes []workspace.Change) {
	p.hunks = make([]reviewHunk, len(changes))
	for i, c := range changes {
		p.hunks[i] = reviewHunk{Change: c, id: "h" + strconv.Itoa(i+1)}
	}
}

// setText makes text the whole of what is proposed.
func (p *Proposal) setText(text string) {
	if p.Create {
		p.setChanges([]workspace.Change{{New: text}})
	} else {
		p.setChanges(workspace.LineChanges(0, p.File.String(), text))
	}
}

// Take accepts all that is left of the proposal, for [Service.Apply] to make.
func (p *Proposal) Take() { p.whole = true }

// Taken reports whether any of the proposal is accepted and not applied yet.
func (p *Proposal) Taken() bool { return p.whole || len(p.takenHunks()) > 0 }

// TakenWhole reports whether the user has nothing more to decide.
func (p *Proposal) TakenWhole() bool { return p.whole }

func (p *Proposal) takenHunks() []reviewHunk {
	return slices.DeleteFunc(slices.Clone(p.hunks), func(h reviewHunk) bool { return !h.taken && !p.whole })
}

func (p *Proposal) untake() {
	p.whole = false
	for i, h := range p.hunks {
		p.stale, p.hunks[i].taken = p.stale || h.taken, false
	}
}

// decideHunks takes or drops the hunks with those ids.
func (p *Proposal) decideHunks(ids []string, take bool) error {
	for _, id := range ids {
		if p.Create || p.From != nil || !slices.ContainsFunc(p.hunks, func(h reviewHunk) bool { return h.id == id && !h.taken }) {
			return fmt.Errorf("no hunk %.40q of %s awaits review", id, p.File.Name)
		}
	}
	if take {
		for i, h := range p.hunks {
			p.hunks[i].taken = h.taken || slices.Contains(ids, h.id)
		}
	} else {
		p.dropHunks(func(h reviewHunk) bool { return slices.Contains(ids, h.id) })
	}
	p.stale, p.whole = true, false
	p.whole = len(p.hunks) > 0 && len(p.takenHunks()) == len(p.hunks)
	return nil
}

func (p *Proposal) dropHunks(unwanted func(reviewHunk) bool) {
	p.hunks, p.applied.Altered = slices.DeleteFunc(slices.Clone(p.hunks), unwanted), true
}

// correct puts the user's text in place of what is proposed.
func (p *Proposal) correct(text string) error {
	if p.Delete || p.opaque {
		return errors.New("that change has no text to correct")
	}
	start, end, whole := p.shownPart() // The user corrected only what they were shown.
	proposed := p.proposed()
	if workspace.LF(text) == workspace.LF(proposed.Slice(start, end+proposed.Len()-p.File.Len())) {
		return nil
	}
	if !p.Create {
		text = workspace.WithEndings(text, p.File.LineEnding())
	}
	if !whole && end < p.File.Len() && text != "" && !workspace.EndsLine(text) {
		text += p.File.LineEnding()
	}
	if whole {
		p.setText(text)
	} else {
		p.setChanges(workspace.LineChanges(start, p.File.Slice(start, end), text))
	}
	for i := range p.hunks { // No id may mean another hunk than it did.
		p.hunks[i].id += "-" + strconv.Itoa(p.set.decided)
	}
	p.applied.Altered, p.stale = true, true
	return nil
}

// rebase removes the hunks that were made, and carries the others over to result.
func (p *Proposal) rebase(made []reviewHunk, result *workspace.Document) {
	var left []reviewHunk
	growth := 0
	for _, h := range p.hunks {
		if slices.ContainsFunc(made, func(m reviewHunk) bool { return m.id == h.id }) {
			growth += len(h.New) - len(h.Old)
			continue
		}
		h.Start += growth
		left = append(left, h)
	}
	p.File, p.hunks, p.stale = withText(p.File, p.File.With(changesOf(made))), left, true
	if len(left) == 0 {
		return
	}
	// The user reviews the rest against their own buffer, unless they have typed over some of it.
	if changes, line := carry(changesOf(left), p.File.Document, result); line == 0 {
		p.File = withDocument(p.File, result)
		for i, c := range changes {
			p.hunks[i].Change = c
		}
	}
}
