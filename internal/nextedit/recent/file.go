package recent

import (
	"slices"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxRejected = 20       // the oldest gives way
	maxChanges  = 256      // of one message; more empty the log
	maxDiffed   = 64 << 10 // bytes of one change that are compared line by line
)

// File is what is remembered of one document: its edits, and the offers made in
// it. Those follow the user's typing, and are forgotten when it touches them.
type File struct {
	log      Log
	offered  []workspace.Change // one at most
	rejected []workspace.Change
	undos    []workspace.Change // each takes back an offer that was made
}

// Changed takes in one message from the editor, as [Log.Record] does. An offer
// that is made and then undone counts as rejected.
func (f *File) Changed(before, after workspace.Text, changes []workspace.Change, time uint64) {
	changes = narrowed(changes)
	taken, undone := inverses(slices.Concat(f.offered, f.rejected), before, after), inverses(f.undos, before, after)
	for _, c := range changes {
		f.offered, f.rejected, f.undos = follow(f.offered, c), follow(f.rejected, c), follow(f.undos, c)
	}
	f.undos, f.rejected = latest(append(f.undos, taken...)), latest(append(f.rejected, undone...))
	if len(changes) > maxChanges {
		f.log = Log{}
	} else if len(changes) > 0 {
		f.log.Record(before, after, changes, time)
	}
}

// inverses returns the change that leads back from after to before, if one of
// candidates led there. It compares texts, as each editor words a change in its own way.
func inverses(candidates []workspace.Change, before, after workspace.Text) []workspace.Change {
	for _, c := range candidates {
		if after.Len()-before.Len() == len(c.New)-len(c.Old) && after.Slice(c.Start, c.Start+len(c.New)) == c.New &&
			before.Replace(c.Start, c.Start+len(c.Old), c.New).Equal(after) {
			return []workspace.Change{{Start: c.Start, Old: c.New, New: c.Old}}
		}
	}
	return nil
}

func latest(offers []workspace.Change) []workspace.Change {
	return slices.Delete(offers, 0, max(0, len(offers)-maxRejected))
}

// narrowed leaves out of changes what they don't alter. Formatters, and editors
// that send the whole text, replace much more than that.
func narrowed(changes []workspace.Change) (narrow []workspace.Change) {
	for _, c := range changes {
		switch c = c.Trim(len(c.Old), len(c.Old)); {
		case c.Old == c.New:
		case c.Old == "" || c.New == "" || len(c.Old)+len(c.New) > maxDiffed:
			narrow = append(narrow, c)
		default:
			growth := 0
			for _, part := range lineChanges(c) {
				part.Start += growth
				narrow, growth = append(narrow, part), growth+len(part.New)-len(part.Old)
			}
		}
	}
	return narrow
}

// lineChanges splits c at the lines that it keeps, unless it alters line endings too.
func lineChanges(c workspace.Change) []workspace.Change {
	parts := workspace.LineChanges(0, c.Old, c.New)
	if len(parts) < 2 || workspace.NewText(c.Old).With(parts).String() != c.New {
		return []workspace.Change{c}
	}
	for i, part := range parts {
		part.Start += c.Start
		parts[i] = part.Trim(len(part.Old), len(part.Old))
	}
	return parts
}

func follow(offers []workspace.Change, c workspace.Change) []workspace.Change {
	kept := offers[:0]
	for _, offer := range offers {
		switch {
		case c.Start+len(c.Old) <= offer.Start:
			offer.Start += len(c.New) - len(c.Old)
		case c.Start < offer.Start+len(offer.Old):
			continue
		}
		kept = append(kept, offer)
	}
	return kept
}

// Edits lists the edits that led to text, the oldest first.
func (f *File) Edits(text workspace.Text) []Edit { return f.log.Edits(text) }

// Offer notes a change to the present text as the last offer.
func (f *File) Offer(c workspace.Change) { f.offered = []workspace.Change{c} }

// Accepted makes an offer that was just applied an edit of its own.
func (f *File) Accepted(text workspace.Text) { f.log.Finish(text) }

// Reject withdraws the last offer.
func (f *File) Reject() {
	f.offered, f.rejected = nil, latest(append(f.rejected, f.offered...))
}

// Rejected lists the offers that the user rejected, as changes to the present text.
func (f *File) Rejected() []workspace.Change { return slices.Clone(f.rejected) }
