package host

import (
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// reorderWindow is how far ahead of the next chunk a sidecar may send.
const reorderWindow = 256

// reorderer puts a stream's chunks in order, and knows when all have come.
type reorderer struct {
	delivered int64
	early     map[int64]extension.Chunk
	end       *extension.StreamEndParams
}

// add passes to deliver every chunk that is now in order. Of two copies, the
// first counts.
func (o *reorderer) add(seq int64, chunk extension.Chunk, deliver func(extension.Chunk)) error {
	switch {
	case o.end != nil && seq > o.end.LastSeq:
		return fmt.Errorf("chunk %d is past the stream's end at %d", seq, o.end.LastSeq)
	case seq <= o.delivered:
		return nil
	case seq-o.delivered > reorderWindow:
		return fmt.Errorf("chunk %d is missing, and chunk %d is too far ahead of it", o.delivered+1, seq)
	case seq > o.delivered+1:
		if o.early == nil {
			o.early = map[int64]extension.Chunk{}
		}
		if _, repeat := o.early[seq]; !repeat {
			o.early[seq] = chunk
		}
		return nil
	}
	for ok := true; ok; chunk, ok = o.early[o.delivered+1] {
		o.delivered++
		delete(o.early, o.delivered)
		deliver(chunk)
	}
	return nil
}

func (o *reorderer) close(end extension.StreamEndParams) error {
	if o.end != nil && *o.end != end {
		return fmt.Errorf("the stream ended twice, at %d and at %d", o.end.LastSeq, end.LastSeq)
	}
	highest := o.delivered
	for seq := range o.early {
		highest = max(highest, seq)
	}
	if highest > end.LastSeq {
		return fmt.Errorf("chunk %d is past the stream's end at %d", highest, end.LastSeq)
	}
	o.end = &end
	return nil
}

func (o *reorderer) complete() bool { return o.end != nil && o.delivered == o.end.LastSeq }
