package host

import "hash/maphash"

const (
	maxWithheld   = 4096    // files that are withheld and not open
	forgottenBits = 1 << 20 // 128 KiB
)

// withheldFiles bounds the memory of files that are withheld and not open. While
// a required plugin is down, that is every file that changes.
type withheldFiles struct {
	order []*file // oldest first

	// forgotten has a bit set for the hash of each URI whose verdict was dropped.
	// Such a file is ruled on again before it is read, so none passes unasked.
	// A collision costs one more event.
	forgotten []byte
	seed      maphash.Seed
}

// rememberWithheld lists f, and drops the oldest verdict if there are too many.
// The caller holds fs.mu.
func (fs *files) rememberWithheld(f *file) {
	w := &fs.withheld
	if f.listed {
		return
	}
	f.listed = true
	w.order = append(w.order, f)
	if len(w.order) <= maxWithheld {
		return
	}
	oldest := w.order[0]
	w.order[0], w.order = nil, w.order[1:]
	oldest.listed = false
	inUse := oldest.open || oldest.busy || len(oldest.pending) > 0
	if fs.byURI[oldest.uri] == oldest && !inUse {
		delete(fs.byURI, oldest.uri)
		w.markForgotten(oldest.uri)
	}
}

func (w *withheldFiles) markForgotten(uri string) {
	if w.forgotten == nil {
		w.forgotten, w.seed = make([]byte, forgottenBits/8), maphash.MakeSeed()
	}
	index, mask := w.bitOf(uri)
	w.forgotten[index] |= mask
}

func (w *withheldFiles) mayHaveForgotten(uri string) bool {
	if w.forgotten == nil {
		return false
	}
	index, mask := w.bitOf(uri)
	return w.forgotten[index]&mask != 0
}

func (w *withheldFiles) bitOf(uri string) (index uint64, mask byte) {
	bit := maphash.String(w.seed, uri) % forgottenBits
	return bit / 8, 1 << (bit % 8)
}
