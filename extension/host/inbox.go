package host

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	maxStreamBytes = 32 << 20 // of one whole answer
	chunkOverhead  = 128      // what a chunk that is not plain text counts for
)

// inbox holds one stream's chunks between the sidecar's reader and their
// consumer. Adding never blocks: Reasonix's SDK hangs up on a host that pauses.
// Runs of text are joined instead, so a burst costs only its bytes.
type inbox struct {
	wake chan struct{}

	mu    sync.Mutex
	order reorderer
	ready []extension.Chunk
	text  []byte // continues the last of ready
	size  int
	err   error // io.EOF after a whole answer
}

func (in *inbox) change(apply func() error) {
	in.mu.Lock()
	if in.err == nil {
		err := apply() // It may set in.err itself.
		if in.err == nil {
			in.err = err
		}
	}
	if end := in.order.end; in.err == nil && in.order.complete() {
		in.err = endError(end)
	}
	in.mu.Unlock()
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

func endError(end *extension.StreamEndParams) error {
	switch {
	case end.Error != "":
		return errors.New(display.Clip(redact.Text(end.Error), maxLogLine))
	case end.Interrupted:
		return errors.New("the stream was interrupted")
	}
	return io.EOF
}

func (in *inbox) add(seq int64, chunk extension.Chunk, frameSize int) {
	in.change(func() error {
		if plainText(chunk) {
			in.size += len(chunk.Text) + 1
		} else {
			in.size += frameSize + chunkOverhead
		}
		if in.size > maxStreamBytes {
			return fmt.Errorf("the answer is larger than %d MiB", maxStreamBytes>>20)
		}
		return in.order.add(seq, chunk, in.keep)
	})
}

func plainText(c extension.Chunk) bool {
	return (c.Type == extension.ChunkText || c.Type == extension.ChunkReasoning) &&
		c.Signature == "" && c.ToolCall == nil && c.Usage == nil && c.Epoch == ""
}

func (in *inbox) keep(chunk extension.Chunk) {
	last := len(in.ready) - 1
	switch {
	case in.err != nil:
	case chunk.Type == extension.ChunkError:
		in.err = errors.New(display.Clip(redact.Text(chunk.Error.Message), maxLogLine))
	case last >= 0 && in.ready[last].Type == chunk.Type && plainText(chunk) && plainText(in.ready[last]):
		in.text = append(in.text, chunk.Text...)
	default:
		in.seal()
		in.ready = append(in.ready, chunk)
	}
}

func (in *inbox) seal() {
	if len(in.text) > 0 {
		in.ready[len(in.ready)-1].Text += string(in.text)
		in.text = in.text[:0]
	}
}

// take returns the chunks that are ready; the number of the chunk that a
// closed stream still lacks, or 0; and how the stream ended, if it has.
func (in *inbox) take() (chunks []extension.Chunk, missing int64, err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.seal()
	chunks, in.ready = in.ready, nil
	if in.order.end != nil {
		missing = in.order.delivered + 1
	}
	return chunks, missing, in.err
}

// ended reports whether the sidecar has sent the end of the stream.
func (in *inbox) ended() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.order.end != nil
}
