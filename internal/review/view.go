package review

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// texts is a file before and after a change.
type texts struct {
	file          ui.FileChange
	before, after workspace.Text
	firstLine     int // where they start, if they are only a part
}

func (t texts) Original() string { return t.before.String() }
func (t texts) Proposed() string { return t.after.String() }

func (t texts) Diff() string {
	from, to, lead := "a/"+t.file.Name, "b/"+t.file.Name, ""
	switch t.file.Change {
	case ui.Moved:
		from, lead = "a/"+t.file.FromName, "rename from "+t.file.FromName+"\nrename to "+t.file.Name+"\n"
	case ui.Deleted:
		to = "/dev/null"
	}
	return lead + workspace.UnifiedDiff(from, to, t.Original(), t.Proposed(), t.firstLine)
}

func countLines(file *ui.FileChange, changes []workspace.Change) {
	for _, c := range changes {
		file.Added, file.Removed = file.Added+len(workspace.SplitLines(c.New)), file.Removed+len(workspace.SplitLines(c.Old))
	}
}

// view returns the proposal as it stands, in a form that never changes.
func (p *Proposal) view(state ui.ProposalState) ui.Proposal {
	view := ui.Proposal{FileChange: ui.FileChange{URI: p.File.URI, Name: p.File.Name, Change: p.kind()},
		ID: p.ID, SetID: p.set.id, SetSize: p.set.offered, TurnID: p.set.TurnID, InBatch: p.set.InBatch,
		Title: p.Title, State: state, LanguageID: p.File.LanguageID, Warnings: p.Warnings}
	if p.From != nil {
		view.From, view.FromName = p.From.URI, p.From.Name
	}
	if p.tooLarge {
		view.Warnings = append(slices.Clone(p.Warnings), "This change is too large to keep, so it can't be undone.")
	}
	if state != ui.Pending {
		return view
	}
	proposed := p.proposed()
	view.Texts = texts{file: view.FileChange, before: p.File.Text, after: proposed}
	countLines(&view.FileChange, changesOf(p.hunks))
	if start, end, whole := p.shownPart(); !whole {
		part := workspace.NewText(p.File.Slice(start, end))
		view.FirstLine = new(p.File.LineAt(start))
		view.Texts = texts{view.FileChange, part, part.With(shifted(changesOf(p.hunks), -start)), *view.FirstLine}
		return view
	}
	switch view.Change {
	case ui.Deleted:
		view.Removed = p.File.LineCount()
	case ui.Changed:
		view.Hunks = hunkViews(p.hunks, p.File.Text, proposed)
	}
	return view
}

func hunkViews(hunks []reviewHunk, before, after workspace.Text) (views []ui.Hunk) {
	growth := 0
	for _, h := range hunks {
		original, aligned := linesOf(before, h.Start, len(h.Old))
		proposed, alsoAligned := linesOf(after, h.Start+growth, len(h.New))
		if !aligned || !alsoAligned { // Both sides have some of a line that changes in part.
			original.End, proposed.End = before.LineAt(h.Start+len(h.Old))+1, after.LineAt(h.Start+growth+len(h.New))+1
		}
		growth += len(h.New) - len(h.Old)
		if !h.taken {
			views = append(views, ui.Hunk{ID: h.id, Original: original, Proposed: proposed})
		}
	}
	return views
}

// linesOf returns the lines of some bytes, and whether those are whole lines.
func linesOf(text workspace.Text, start, size int) (lines ui.Lines, whole bool) {
	first, end := text.LineAt(start), start+size
	if size == 0 {
		return ui.Lines{Start: first, End: first}, text.LineStart(first) == start
	}
	last := text.LineAt(end - 1)
	return ui.Lines{Start: first, End: last + 1}, text.LineStart(first) == start && text.LineStart(last+1) == end
}
