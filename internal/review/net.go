package review

import (
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/review/journal"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// fileSteps is the steps of a turn that are about one file, under all its names.
type fileSteps struct {
	steps []*journal.Step
	kept  error // why an undo leaves it
}

func filesOf(turn *journal.Turn) (files []*fileSteps) {
	at := map[uri.URI]*fileSteps{}
	for _, step := range turn.Steps() {
		source := step.URI
		if step.Change == ui.Moved {
			source = step.From
		}
		f := at[source]
		if f == nil || step.Change == ui.Created && f.last().State != journal.Sent {
			f = &fileSteps{}
			files = append(files, f)
		}
		f.steps = append(f.steps, step)
		delete(at, source)
		if step.Change != ui.Deleted {
			at[step.URI] = f
		}
	}
	return files
}

func (f *fileSteps) last() *journal.Step { return f.steps[len(f.steps)-1] }

func (f *fileSteps) created() bool { return f.steps[0].Change == ui.Created }

func (f *fileSteps) tooLarge() bool {
	return slices.ContainsFunc(f.steps, func(s *journal.Step) bool { return s.TooLarge })
}

// origin is where the file was before the turn.
func (f *fileSteps) origin() (u uri.URI, name string) {
	if first := f.steps[0]; first.Change == ui.Moved {
		return first.From, first.FromName
	}
	return f.steps[0].URI, f.steps[0].Name
}

// edits lists the steps that gave the file a text.
func (f *fileSteps) edits() []*journal.Step {
	return slices.DeleteFunc(slices.Clone(f.steps), func(s *journal.Step) bool { return s.Change == ui.Moved || s.Change == ui.Deleted })
}

// net is the file before and after the turn. What the user typed between two
// steps is on both sides, unless it lies in the turn's own lines.
func (f *fileSteps) net() texts {
	last, edits := f.last(), f.edits()
	origin, originName := f.origin()
	file := ui.FileChange{URI: last.URI, Name: last.Name, Change: ui.Changed}
	var before, after string
	if len(edits) > 0 && !f.tooLarge() {
		_, after = edits[len(edits)-1].Texts()
		var err error
		if before, err = revert(edits, after); err != nil {
			before, _ = edits[0].Texts()
		}
	}
	switch {
	case last.Change == ui.Deleted:
		file, after = ui.FileChange{URI: origin, Name: originName, Change: ui.Deleted}, ""
		if len(edits) == 0 && !slices.Contains(last.Before, 0) {
			before = bom.Trim(string(last.Before))
		}
	case f.created():
		file.Change, before = ui.Created, ""
	case origin != last.URI:
		file.Change, file.From, file.FromName = ui.Moved, origin, originName
	}
	return texts{file: file, before: workspace.NewText(before), after: workspace.NewText(after)}
}

// Changes returns the net effect of a turn's changes that were not undone.
func Changes(turn *journal.Turn, withDiffs bool) (changes []ui.FileChange) {
	var all []texts
	for _, f := range filesOf(turn) {
		net := f.net()
		replaced := slices.IndexFunc(all, func(t texts) bool { return t.file.Change == ui.Deleted && t.file.URI == net.file.URI })
		switch {
		case f.created() && net.file.Change == ui.Deleted:
		case f.created() && replaced >= 0:
			all[replaced].file.Change, all[replaced].after = ui.Changed, net.after
		case net.file.Change != ui.Changed || f.tooLarge() || net.Original() != net.Proposed():
			all = append(all, net)
		}
	}
	for _, net := range all {
		countLines(&net.file, workspace.LineChanges(0, net.Original(), net.Proposed()))
		if withDiffs {
			net.file.Diff, net.file.Before, net.file.After = net.Diff(), net.Original(), net.Proposed()
		}
		changes = append(changes, net.file)
	}
	return changes
}
