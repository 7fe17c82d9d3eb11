package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/config"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// overtimeLimit is how long after a stop plugins may still rule on the files that were promised.
const overtimeLimit = 3 * time.Second

// review returns once every file of the batch is applied or dropped. Under the
// policy ask, the review is the approval.
func (b *batch) review(ctx context.Context) {
	set := review.NewSet(b.prompt.TurnID, b.draft.Proposals...)
	set.InBatch = b.Writing != OneByOne
	set.KeepIn(b.journal)
	overtime, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(overtimeLimit, end) })()
	defer context.AfterFunc(b.Lifetime, end)()
	b.overtime = overtime
	defer b.windUp(ctx)
	for _, f := range b.files {
		b.classify(ctx, f)
	}
	_ = b.advance(ctx) // Nobody waits for it; the calls report their errors.
	for _, f := range b.files {
		if f.reviewed && f.State() == ui.Pending {
			b.emit(ctx, "approval_request", "")
		}
	}
	if set.Open() {
		b.hookWaiting("changes to files")
	}
	for set.Open() && ctx.Err() == nil {
		b.Reviews.Offer(set) // also what the editor did not take without a review
		d, err := set.Next(ctx)
		if err != nil {
			return
		}
		b.decide(ctx, d)
		b.rescueCorrections()
	}
}

// windUp ends the files that a stop has left open. Those that were promised no
// longer wait for the others, and are applied if the plugins allow it in time.
// An editor that is quitting would not save them.
func (b *batch) windUp(ctx context.Context) {
	b.withdraw(ctx, func(f *fileChange) bool { return !f.promised || b.Lifetime.Err() != nil })
	if slices.ContainsFunc(b.files, func(f *fileChange) bool { return f.State() == ui.Pending }) {
		_ = b.advance(ctx) // What it could not apply is withdrawn next.
		b.withdraw(ctx, func(*fileChange) bool { return true })
	}
	b.rescueCorrections()
}

// rescueCorrections gives the user back their text of the promised files that came to nothing.
func (b *batch) rescueCorrections() {
	for _, f := range b.files {
		if f.corrected == nil || f.State() != ui.Withdrawn && f.err == nil {
			continue
		}
		lost := "Your correction of " + f.File.Name + " was not applied"
		if path, err := b.Reviews.Journal.KeepCorrection(b.conv.id, *f.corrected); err != nil {
			b.user.Warn(lost + ", and could not be kept: " + err.Error())
		} else {
			b.user.Warn(lost + ". It is kept in " + path)
		}
		f.corrected = nil
	}
}

func (b *batch) withdraw(ctx context.Context, chosen func(*fileChange) bool) {
	var ended []*review.Proposal
	for _, f := range b.files {
		if f.State() == ui.Pending && chosen(f) {
			b.Reviews.End(f.Proposal, ui.Withdrawn)
			ended = append(ended, f.Proposal)
		}
	}
	b.save(ctx, ended)
}

// classify settles whether the user must look at a file's change.
func (b *batch) classify(ctx context.Context, f *fileChange) {
	f.reviewed = !f.Empty() && (f.Delete && f.TooLarge() || slices.ContainsFunc(f.calls, func(w *write) bool {
		return w.policy.always || w.policy.level == config.Ask && !b.acceptRest
	}))
	switch {
	case !f.reviewed:
		f.decided = true
		f.Take()
		if f.TooLarge() {
			b.show(ctx, ui.EventNotice, "The change to "+f.File.Name+" is too large to keep, so it can't be undone.")
		}
	case b.Writing == Unattended:
		f.decided, f.verdict = true, declined
		f.err = refusal{fmt.Errorf("a change to %s is always reviewed, which only an editor can do", f.File.Name), true}
		b.user.Warn("Refused: " + f.err.Error())
		b.Reviews.End(f.Proposal, ui.Withdrawn)
	}
}

func (b *batch) decide(ctx context.Context, d review.Decision) {
	if err := b.Reviews.Record(d); err != nil {
		d.Reply(err)
		return
	}
	accepted := d.State == ui.Accepted
	if !accepted { // Plugins may take their time, and the user need not wait for them.
		b.refresh()
		d.Reply(nil)
	}
	b.acceptRest = b.acceptRest || accepted && d.Rest
	reason := b.guardReason(ctx, d.Reason)
	var ended []*review.Proposal
	for _, f := range b.files {
		if !slices.Contains(d.Proposals, f.Proposal) {
			continue
		}
		if reason != "" {
			f.reasons = append(f.reasons, reason)
		}
		if f.corrected != nil && d.Text != nil {
			f.corrected = d.Text
		}
		if f.State() != ui.Pending {
			ended = append(ended, f.Proposal)
		}
		b.noteVerdict(ctx, f, d)
	}
	b.save(ctx, ended) // Some of their hunks may have been made.
	err := b.advance(ctx)
	stopped := ctx.Err()
	if stopped == nil { // After a stop, nothing more is shown as accepted.
		b.refresh()
		for _, f := range b.files {
			f.promised = f.reviewed && f.Taken() && f.State() == ui.Pending
			if f.promised && d.Text != nil && slices.Contains(d.Proposals, f.Proposal) {
				f.corrected = d.Text
			}
		}
	}
	if accepted {
		d.Reply(cmp.Or(err, stopped))
	}
}

// noteVerdict records the first decision that takes any of a file's change, or leaves none of it.
func (b *batch) noteVerdict(ctx context.Context, f *fileChange, d review.Decision) {
	switch {
	case d.State == ui.Withdrawn:
		f.err = d.Cause
	case f.decided:
	case f.State() != ui.Pending:
		f.decided, f.verdict = true, declined
		b.emit(ctx, "prompt_answered", "")
	case f.Taken():
		f.decided, f.verdict = true, allowed
		b.emit(ctx, "prompt_answered", "")
	}
}

// guardReason passes what the user typed for the model through the guards of a prompt.
func (b *batch) guardReason(ctx context.Context, reason string) string {
	input := extension.InputPayload{Text: b.quote(strings.TrimSpace(reason))}
	if input.Text == "" {
		return ""
	}
	if _, err := host.InputReceive.Fire(ctx, b.gen, &input); err != nil {
		b.user.Warn("The model is not told your reason: " + err.Error())
		return ""
	}
	return input.Text
}

func (b *batch) refresh() {
	for _, f := range b.files {
		b.Reviews.Refresh(f.Proposal)
	}
}

// advance authorises the calls that it can, and applies and saves the files whose
// calls have all been authorised. It returns what went wrong with those files.
func (b *batch) advance(ctx context.Context) (failures error) {
	open := slices.DeleteFunc(slices.Clone(b.files), func(f *fileChange) bool { return f.State() != ui.Pending })
	inOrder := host.PermissionDecision.Heard(b.gen) // Otherwise no file need wait for an earlier one.
	for _, w := range b.calls {
		if !w.judged {
			b.authorizeWrite(ctx, w)
		}
		if !w.judged && inOrder {
			break
		}
	}
	var ended []*review.Proposal
	for _, f := range open {
		ready := f.Taken() && !f.Waits() && !slices.ContainsFunc(f.calls, func(w *write) bool { return !w.judged })
		switch {
		case f.State() != ui.Pending:
			failures = errors.Join(failures, f.err)
		case ready && f.promised:
			failures = errors.Join(failures, b.apply(context.WithoutCancel(ctx), f))
		case ready && ctx.Err() == nil:
			failures = errors.Join(failures, b.apply(ctx, f))
		}
		if f.State() != ui.Pending {
			ended = append(ended, f.Proposal)
		}
	}
	b.save(ctx, ended)
	return failures
}

// authorizeWrite passes a call through permission.decision, once the server's own ruling is known.
func (b *batch) authorizeWrite(ctx context.Context, w *write) {
	f, own := w.file, denied
	switch {
	case w.policy.level == config.Deny:
	case f.decided:
		own = f.verdict
	case f.State() != ui.Pending: // It was withdrawn before the user decided.
		w.judged = true
		return
	default:
		return
	}
	if f != nil && f.promised {
		ctx = b.overtime
	}
	err := w.authorize(ctx, own)
	w.judged = true
	if err == nil || errors.Is(err, errDeclined) {
		return
	}
	w.err = err
	if f != nil && f.err == nil {
		f.err = err
		b.Reviews.End(f.Proposal, ui.Withdrawn)
		if f.promised && ctx.Err() != nil {
			b.user.Warn("The change to " + f.File.Name + " was not applied: after the stop, the plugins did not rule in time")
		}
	}
}

// apply leaves a change that the editor did not take for the user to try again.
func (b *batch) apply(ctx context.Context, f *fileChange) error {
	b.baseline()
	whole := f.TakenWhole()
	_, err := b.Reviews.Apply(ctx, f.Proposal)
	if err != nil && (whole && review.Final(err) || b.Writing == Unattended) {
		f.err = err
		b.Reviews.End(f.Proposal, ui.Withdrawn)
	}
	return err
}

func (b *batch) save(ctx context.Context, proposals []*review.Proposal) {
	if cfg, _ := b.Config.Current(); !cfg.Edit.Save {
		return
	}
	for _, failure := range b.Reviews.SaveApplied(ctx, proposals) {
		b.user.Warn(failure.Error())
	}
}
