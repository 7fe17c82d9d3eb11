package puppet

import (
	"encoding/json"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
)

// Stream is one model call that a puppet serves. Use it from one goroutine.
type Stream struct {
	*Process
	Open extension.StreamOpenParams

	lastSeq   int
	ended     bool
	cancelled chan struct{}
	cancel    func()
}

// Provide declares the puppet's model, and returns its ref. Each stream is
// accepted, given to serve, and then ended well unless serve ended it.
func (p *Puppet) Provide(serve func(*Stream)) (ref string) {
	ref = "plugin/" + p.Name + "/fake/model"
	p.declare(func(d *extension.Declaration) {
		d.Providers = []extension.ProviderDescriptor{{Ref: ref, Model: "model", Tools: true}}
	})
	p.Handle(extension.MethodStreamOpen, func(c *Call) any {
		c.after = func() {
			_ = json.Unmarshal(c.Params, &c.stream.Open) // checked on arrival
			serve(c.stream)
			if !c.stream.ended {
				c.stream.End(nil)
			}
		}
		return Object{"accepted": true}
	})
	return ref
}

func (p *Process) stream(id string) *Stream {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.streams[id] == nil {
		s := &Stream{Process: p, cancelled: make(chan struct{})}
		s.cancel = sync.OnceFunc(func() { close(s.cancelled) })
		p.streams[id] = s
	}
	return p.streams[id]
}

// Text sends one text chunk for each piece.
func (s *Stream) Text(pieces ...string) {
	for _, piece := range pieces {
		s.Chunk(extension.Chunk{Type: extension.ChunkText, Text: piece})
	}
}

// Chunk sends the next chunk.
func (s *Stream) Chunk(chunk any) { s.ChunkAt(s.lastSeq+1, chunk) }

// ChunkAt sends a chunk under any number, to reorder, repeat or skip.
func (s *Stream) ChunkAt(seq int, chunk any) {
	s.lastSeq = max(s.lastSeq, seq)
	s.Notify(extension.MethodStreamChunk, Object{"streamId": s.Open.StreamID, "seq": seq, "chunk": chunk})
}

// End closes the stream, with members such as "error" laid over the frame.
func (s *Stream) End(members Object) {
	s.ended = true
	s.Notify(extension.MethodStreamEnd, overlay(Object{"streamId": s.Open.StreamID, "lastSeq": s.lastSeq}, members))
}

// Stall waits until the host cancels the stream or the process ends.
func (s *Stream) Stall() {
	select {
	case <-s.cancelled:
	case <-s.gone:
	}
	s.End(Object{"interrupted": true})
}
