package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

const (
	silenceLimit = 5 * time.Minute // between two chunks, as in Reasonix
	gapLimit     = time.Second     // for chunks that are missing at the end
	cancelLimit  = 2 * time.Second
)

// streams maps the id of each open stream to its *inbox.
type streams struct{ sync.Map }

func (s *streams) find(id string) *inbox {
	value, _ := s.Load(id)
	in, _ := value.(*inbox)
	return in
}

// Stream calls the sidecar model ref and passes its chunks to emit, in order.
// It returns nil only for a whole answer.
func (g *Generation) Stream(ctx context.Context, ref string, request extension.Request, emit func(extension.Chunk)) error {
	r, model, err := g.findModel(ref)
	if err != nil {
		return err
	}
	params := extension.StreamOpenParams{StreamID: "es_" + rand.Text(), ProviderRef: model.Ref, Model: model.Model, Request: request, SeqBase: 1}
	in := &inbox{wake: make(chan struct{}, 1)}
	r.streams.Store(params.StreamID, in) // Chunks may come ahead of the answer to open.
	defer r.streams.Delete(params.StreamID)

	defer r.work.track(ctx)()

	var opened extension.Accepted
	err = r.call(ctx, silenceLimit, extension.MethodStreamOpen, params, &opened)
	if err == nil && !opened.Accepted {
		err = errors.New("it refused the request")
	}
	if err == nil {
		err = r.consume(ctx, in, emit)
	}
	if err == nil {
		return nil
	}
	if !in.ended() {
		g.host.background(func() {
			_ = r.call(r.ctx, cancelLimit, extension.MethodStreamCancel, extension.StreamCancelParams{StreamID: params.StreamID}, nil)
		})
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("the model %s of plugin %s failed: %w", model.Ref, r.name, err)
}

// consume emits a stream's chunks until it ends. Its time limits are paused while
// the sidecar waits for the user.
func (r *run) consume(ctx context.Context, in *inbox, emit func(extension.Chunk)) error {
	for gone := false; ; {
		chunks, missing, err := in.take()
		for _, chunk := range chunks {
			emit(chunk)
		}
		limit := silenceLimit
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case gone:
			return fmt.Errorf("it crashed: %w", r.cause)
		case missing > 0:
			limit = gapLimit
		}
		timed, stop := r.withLimit(ctx, limit)
		late := false
		select {
		case <-in.wake:
		case <-r.gone:
			gone = true
		case <-timed.Done():
			late = true
		}
		stop()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case late && missing > 0:
			return fmt.Errorf("chunk %d is missing from its stream", missing)
		case late:
			return fmt.Errorf("it sent nothing for %v", silenceLimit)
		}
	}
}

func (r *run) streamChunk(raw []byte) {
	p, err := r.decodeChunk(raw)
	if err != nil {
		r.failStream(raw, err)
		return
	}
	generation := p.Generation
	if generation == 0 {
		generation = p.Chunk.Generation
	}
	if in := r.streams.find(p.StreamID); in != nil && (generation == 0 || generation >= r.session.Generation) {
		in.add(p.Seq, p.Chunk, len(raw))
	}
}

func (r *run) decodeChunk(raw []byte) (extension.StreamChunkParams, error) {
	var frame struct {
		extension.StreamChunkParams
		Chunk struct {
			extension.Chunk
			Usage *jsonx.Counts[extension.Usage] `json:"usage"`
		} `json:"chunk"`
	}
	if err := r.decode(raw, &frame); err != nil {
		return extension.StreamChunkParams{}, err
	}
	p := frame.StreamChunkParams
	p.Chunk = frame.Chunk.Chunk
	if usage := frame.Chunk.Usage; usage != nil {
		p.Chunk.Usage = &usage.V
	}
	return p, checkChunk(p.Chunk)
}

func (r *run) streamEnd(raw []byte) {
	var p extension.StreamEndParams
	if err := r.decode(raw, &p); err != nil {
		r.failStream(raw, err)
	} else if in := r.streams.find(p.StreamID); in != nil {
		in.change(func() error { return in.order.close(p) })
	}
}

// failStream ends the stream that a malformed frame belongs to. Dropping the
// frame would hide the cause, and the stream would fail with a missing chunk.
func (r *run) failStream(raw []byte, cause error) {
	var p extension.StreamCancelParams
	_ = jsonx.Unmarshal(raw, &p)
	if in := r.streams.find(p.StreamID); in != nil {
		detail := display.Clip(redact.Text(cause.Error()), maxLogLine)
		in.change(func() error { return errors.New("it sent a malformed stream frame: " + detail) })
	}
}

func checkChunk(c extension.Chunk) error {
	switch c.Type {
	case extension.ChunkText, extension.ChunkReasoning, extension.ChunkDone,
		extension.ChunkToolCallStart, extension.ChunkToolCallArgsDelta:
		return nil
	case extension.ChunkToolCall:
		return need(c.ToolCall != nil && c.ToolCall.ID != "" && c.ToolCall.Name != "", "a toolCall with an id and a name")
	case extension.ChunkUsage:
		return need(c.Usage != nil, "a usage")
	case extension.ChunkError:
		return need(c.Error != nil, "an error")
	}
	return fmt.Errorf("the chunk type %q is unknown", display.Clip(c.Type, 40))
}
