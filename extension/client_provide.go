package extension

import (
	"context"
	"errors"
	"sync"
	"unicode/utf8"

	"go.lsp.dev/jsonrpc2"
)

// ProvideParams is one call to a model that the sidecar serves. Its methods
// stream the answer; they are safe for concurrent use until the handler returns.
type ProvideParams struct {
	ProviderRef string // the Ref of a declared [ProviderDescriptor]
	Model       string
	Effort      string
	Request     Request

	emit func(Chunk) error
}

// ProvideResult ends an answer. Its parts follow whatever was streamed, so a
// provider that does not stream needs nothing else. It may be nil.
type ProvideResult struct {
	Text  string
	Calls []ToolCall
	Usage *Usage
}

// Send streams one chunk. No chunk is dropped: Send waits while the host is
// behind. It fails once the stream is cancelled or has ended.
func (p *ProvideParams) Send(chunk Chunk) error {
	if p.emit == nil {
		return errors.New("these ProvideParams belong to no stream")
	}
	return p.emit(chunk)
}

// SendText streams a piece of the answer, of any length.
func (p *ProvideParams) SendText(text string) error { return p.sendPieces(ChunkText, text) }

// SendReasoning streams a piece of the model's reasoning, of any length.
func (p *ProvideParams) SendReasoning(text string) error { return p.sendPieces(ChunkReasoning, text) }

func (p *ProvideParams) sendPieces(kind, text string) error {
	const pieceBytes = MaxFrameBytes / 8 // fits a frame even if every byte becomes \u00XX
	for text != "" {
		n := min(len(text), pieceBytes)
		for n < len(text) && n > pieceBytes-utf8.UTFMax && !utf8.RuneStart(text[n]) {
			n--
		}
		if err := p.Send(Chunk{Type: kind, Text: text[:n]}); err != nil {
			return err
		}
		text = text[n:]
	}
	return nil
}

func (p *ProvideParams) sendResult(result *ProvideResult) error {
	if err := p.SendText(result.Text); err != nil {
		return err
	}
	for _, call := range result.Calls {
		if err := p.Send(Chunk{Type: ChunkToolCall, ToolCall: &call}); err != nil {
			return err
		}
	}
	if result.Usage == nil {
		return nil
	}
	return p.Send(Chunk{Type: ChunkUsage, Usage: result.Usage})
}

// stream numbers the chunks of one answer.
type stream struct {
	link *link
	open *StreamOpenParams

	mu      sync.Mutex
	lastSeq int64
	ended   bool
}

func (s *stream) send(ctx context.Context, chunk Chunk) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return errors.New("the stream has ended")
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	seq := max(s.lastSeq+1, s.open.SeqBase)
	// Generation and epoch go back only to a host that sent them, and so knows them.
	chunk.Generation, chunk.Epoch = 0, ""
	params := StreamChunkParams{StreamID: s.open.StreamID, Seq: seq, Chunk: chunk, Generation: s.open.Generation, Epoch: s.open.Epoch}
	if err := s.link.notify(MethodStreamChunk, &params, false); err != nil {
		return err
	}
	s.lastSeq = seq
	return nil
}

func (s *stream) end(interrupted bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = true
	params := StreamEndParams{StreamID: s.open.StreamID, LastSeq: s.lastSeq, Interrupted: interrupted}
	if err != nil && !interrupted {
		params.Error = errorText(err)
	}
	_ = s.link.notify(MethodStreamEnd, params, true) // fails only when the host is gone
}

// admitStream registers the stream on the reader, so a cancel right behind finds it.
func (c *Client) admitStream(call *jsonrpc2.Call) (func(), error) {
	open, err := decodeParams[StreamOpenParams](call.Params())
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(c.life)
	_, used := c.streams.LoadOrStore(open.StreamID, cancel)
	if used {
		cancel()
		return nil, ReasonProtocolError.Errorf("stream %q is already open", open.StreamID)
	}
	id := call.ID()
	return func() {
		defer cancel()
		<-c.declared
		c.link.reply(id, Accepted{true}, nil)
		s := &stream{link: c.link, open: open}
		err := protect(MethodStreamOpen, func() error { return c.provide(ctx, s) })
		c.streams.Delete(open.StreamID)
		s.end(ctx.Err() != nil, err)
	}, nil
}

func (c *Client) provide(ctx context.Context, s *stream) error {
	params := &ProvideParams{
		ProviderRef: s.open.ProviderRef,
		Model:       s.open.Model,
		Effort:      s.open.Effort,
		Request:     s.open.Request,
		emit:        func(chunk Chunk) error { return s.send(ctx, chunk) },
	}
	result, err := c.on.provide(ctx, params)
	if err != nil || result == nil {
		return err
	}
	return params.sendResult(result)
}

func (c *Client) cancelStream(p *StreamCancelParams) (StreamCancelResult, error) {
	cancel, running := c.streams.Load(p.StreamID)
	if running {
		cancel.(context.CancelFunc)()
	}
	return StreamCancelResult{Cancelled: running}, nil
}

func (c *Client) catalog(*struct{}) (CatalogResult, error) {
	return CatalogResult{Providers: c.providers}, nil
}
