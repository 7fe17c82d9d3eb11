package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// batch is the writes that follow each other in one message. They are planned
// one on top of another, and reviewed as one change set.
type batch struct {
	*dialogue
	draft    *review.Draft
	calls    []*write
	files    []*fileChange
	baseline func() tool.Baseline // waits for the editor's errors from before the batch
	overtime context.Context      // of the rulings on promised files, which outlast a stop a little
}

// write is a call in a batch.
type write struct {
	*call
	file   *fileChange // nil if it could not be planned
	judged bool        // it has passed permission.decision, or never will
	err    error
}

// fileChange is one file's proposal, with the calls that make it up.
type fileChange struct {
	*review.Proposal
	calls     []*write
	reviewed  bool     // the user must look at it
	decided   bool     // verdict is set
	verdict   decision // the user's, or allowed if there is no review
	promised  bool     // the user was told that it is accepted, while it had to wait for another file
	corrected *string  // the user's text, if it came with that promise: the editor then lets go of it
	reasons   []string // that the user gave for rejecting it, or some of it
	err       error    // why it can't be applied
	newErrors string   // that the editor reports after it
}

func (d *dialogue) newBatch() *batch {
	return &batch{dialogue: d, draft: review.NewDraft(d.Workspace)}
}

// add plans a write. If it has no room in this set, that is carried out first.
func (b *batch) add(ctx context.Context, c *call, t tool.Tool) {
	w := &write{call: c}
	var proposal *review.Proposal
	w.err = c.makePlan(ctx, t, b.draft)
	if w.err == nil {
		proposal, w.err = b.draft.Add(c.plan.Change)
	}
	if errors.Is(w.err, review.ErrNextSet) {
		b.carryOut(ctx)
		b.add(ctx, c, t)
		return
	}
	b.calls = append(b.calls, w)
	if w.err != nil {
		w.judged = c.policy.level != config.Deny // The model should not mend a call that is denied anyway.
		return
	}
	i := slices.IndexFunc(b.files, func(f *fileChange) bool { return f.Proposal == proposal })
	if i < 0 {
		i, b.files = len(b.files), append(b.files, &fileChange{Proposal: proposal})
	}
	w.file = b.files[i]
	w.file.calls = append(w.file.calls, w)
}

// carryOut has the set reviewed, applied and saved, gives each call its result,
// and leaves the batch empty.
func (b *batch) carryOut(ctx context.Context) {
	if len(b.calls) == 0 {
		return
	}
	b.takeBaseline(ctx)
	b.review(ctx)
	b.noteNewErrors(ctx)
	for _, w := range b.calls {
		ctx := ctx
		if w.file != nil && w.file.Applied().Made { // A stop must not hide a change that was made.
			ctx = context.WithoutCancel(ctx)
			b.changed = append(b.changed, w.file.File.Name)
			if from := w.file.From; from != nil {
				b.changed = append(b.changed, from.Name)
			}
		}
		output, err := w.result(ctx)
		w.finish(ctx, output, err)
	}
	*b = *b.newBatch()
}

// result is what a write has to tell, before the guards.
func (w *write) result(ctx context.Context) (string, error) {
	f := w.file
	if f == nil {
		return "", w.err
	}
	applied := f.Applied()
	reason := ""
	if len(f.reasons) > 0 {
		reason = "The user's reason: " + strings.Join(f.reasons, "\n")
	}
	if !applied.Made {
		err := cmp.Or(ctx.Err(), w.err, f.err, error(errDeclined))
		if errors.Is(err, errDeclined) && reason != "" {
			err = refusal{errors.New("the user refused this. " + reason), true}
		}
		return "", err
	}
	if w != f.calls[len(f.calls)-1] {
		return w.plan.Run(w.sourced(ctx), review.Applied{Made: true, Altered: applied.Altered})
	}
	output, err := w.plan.Run(w.sourced(ctx), applied)
	notes := slices.Concat([]string{output}, f.Warnings, []string{reason, f.newErrors})
	if f.err != nil {
		notes = append(notes, "The rest failed: "+f.err.Error())
	}
	return strings.TrimSpace(display.Join("\n", notes...)), err
}
