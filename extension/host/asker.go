package host

import (
	"context"
	"slices"
)

// asker is a sidecar on whose behalf a file's verdict is wanted. It may ask from
// inside its own ruling on that file, which the verdict would otherwise wait for.
type asker struct {
	sidecar  *sidecar
	forModel bool
}

type askerKey struct{}

func withAsker(ctx context.Context, s *sidecar, forModel bool) context.Context {
	return context.WithValue(ctx, askerKey{}, asker{s, forModel})
}

// noteRuling records the link of a chain whose ruling on f is awaited, until end is called.
func (fs *files) noteRuling(f *file, s *sidecar, chain []*sidecar) (end func()) {
	set := func(ruling *sidecar) {
		fs.mu.Lock()
		defer fs.mu.Unlock()
		f.ruling, f.chain = ruling, chain
	}
	set(s)
	return func() { set(nil) }
}

// verdictDuringRuling gives the verdict to an asker that is ruling on f right now.
// A model gets nothing that another sidecar has yet to rule on, so then it reports
// false. The caller holds the lock of the files.
func (f *file) verdictDuringRuling(ctx context.Context) (known bool, verdict error) {
	a, ok := ctx.Value(askerKey{}).(asker)
	switch {
	case !ok || f.ruling != a.sidecar:
		return false, nil
	case len(f.chain) == 1, len(f.pending) == 0 && slices.Index(f.chain, f.ruling) == len(f.chain)-1:
		return true, nil
	}
	return !a.forModel, f.verdict
}
