package host

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

func newTestInbox() *inbox { return &inbox{wake: make(chan struct{}, 1)} }

func numbered(seq int64) extension.Chunk {
	return extension.Chunk{Type: extension.ChunkText, Text: strconv.FormatInt(seq, 10) + ","}
}

// arrivals shuffles 1..n within the window, with repeats, and leaves out lost.
// 0 stands for the end of the stream, which may come at any time.
func arrivals(random *rand.Rand, n, lost int) (order []int64) {
	for base := 0; base < n; {
		size := min(n-base, 1+random.IntN(reorderWindow))
		for _, i := range random.Perm(size) {
			if seq := base + i + 1; seq != lost {
				order = append(order, int64(seq))
			}
			if len(order) > 0 && random.IntN(8) == 0 {
				order = append(order, order[random.IntN(len(order))])
			}
		}
		base += size
	}
	return slices.Insert(order, random.IntN(len(order)+1), 0)
}

func TestAnyArrivalOrderGivesTheTextUpToTheFirstGap(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 2))
		n, lost := 1+random.IntN(800), 0
		if seed%2 == 1 {
			lost = 1 + random.IntN(n)
		}
		var got, want strings.Builder
		for seq := 1; seq <= n && seq != lost; seq++ {
			want.WriteString(numbered(int64(seq)).Text)
		}
		in := newTestInbox()
		collect := func() (int64, error) {
			chunks, missing, err := in.take()
			for _, c := range chunks {
				got.WriteString(c.Text)
			}
			return missing, err
		}
		for _, seq := range arrivals(random, n, lost) {
			if seq == 0 {
				in.change(func() error { return in.order.close(extension.StreamEndParams{LastSeq: int64(n)}) })
			} else {
				in.add(seq, numbered(seq), 0)
			}
			if random.IntN(20) == 0 {
				_, _ = collect()
			}
		}
		missing, err := collect()
		if got.String() != want.String() || errors.Is(err, io.EOF) != (lost == 0) ||
			err == nil && missing != int64(lost) || len(in.order.early) >= reorderWindow {
			t.Fatalf("seed %d: %d chunks without %d gave missing %d, %v and\n%s", seed, n, lost, missing, err, &got)
		}
	}
}

func TestAStreamsLimits(t *testing.T) {
	for name, c := range map[string]struct {
		sidecar func(*run, *inbox)
		after   time.Duration
		want    string
	}{
		"silence": {func(*run, *inbox) {}, silenceLimit, "sent nothing"},
		"a chunk restarts the clock": {func(_ *run, in *inbox) {
			time.Sleep(time.Minute)
			in.add(1, numbered(1), 0)
		}, time.Minute + silenceLimit, "sent nothing"},
		"a question stops the clock": {func(r *run, _ *inbox) {
			_, end := r.work.beginQuestion(context.Background())
			time.Sleep(silenceLimit - time.Second)
			end()
		}, 2*silenceLimit - time.Second, "sent nothing"},
		"a gap at the end": {func(_ *run, in *inbox) {
			in.change(func() error { return in.order.close(extension.StreamEndParams{LastSeq: 1}) })
		}, gapLimit, "chunk 1 is missing"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r, in, began := &run{}, newTestInbox(), time.Now()
			go c.sidecar(r, in)
			err := r.consume(t.Context(), in, func(extension.Chunk) {})
			if took := time.Since(began); err == nil || !strings.Contains(err.Error(), c.want) || took != c.after {
				t.Errorf("%s: %v after %v, want %q after %v", name, err, took, c.want, c.after)
			}
		})
	}
}
