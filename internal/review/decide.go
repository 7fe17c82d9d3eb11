package review

import (
	"context"
	"errors"

	"github.com/reasonix-ls/reasonix-ls/internal/ui"
)

// Record notes a decision on its proposals, and ends those of which it leaves
// nothing to apply. Only their owner may call it.
func (s *Service) Record(d Decision) error {
	for _, p := range d.Proposals {
		var err error
		switch {
		case d.State == ui.Withdrawn:
			s.End(p, ui.Withdrawn)
		case len(d.HunkIDs) > 0:
			err = p.decideHunks(d.HunkIDs, d.State == ui.Accepted)
		case d.State == ui.Rejected && p.Taken(): // Hunks that wait to be applied stand.
			p.dropHunks(func(h reviewHunk) bool { return !h.taken })
			p.Take()
		case d.State == ui.Rejected:
			s.End(p, ui.Rejected)
		case d.Text != nil:
			err = p.correct(*d.Text)
			p.whole = err == nil
		default:
			p.Take()
		}
		if err != nil {
			return err
		}
		if p.Empty() {
			s.End(p, ui.Rejected)
		}
	}
	return nil
}

// Own does an owner's work for an offered set that needs no permission: it
// applies what the user accepts. A proposal that can't be applied stays pending.
func (s *Service) Own(ctx context.Context, set *Set) {
	for set.Open() {
		d, err := set.Next(ctx)
		if err != nil {
			return
		}
		err = s.Record(d)
		for _, p := range d.Proposals {
			if p.state == ui.Pending && p.Taken() {
				_, failure := s.Apply(ctx, p)
				err = errors.Join(err, failure)
			}
			s.Refresh(p)
		}
		d.Reply(err)
	}
}
