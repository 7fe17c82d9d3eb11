package extension_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"

	ext "github.com/reasonix-ls/reasonix-ls/extension"
)

type provider = func(context.Context, *ext.ProvideParams) (*ext.ProvideResult, error)

const openStream = `{"streamId":"s","providerRef":"plugin/p/a/b","model":"b","effort":"high","seqBase":1,"request":{"messages":[{"content":"hi"}]}}`

func open(t testing.TB, provide provider) *peer {
	p := start(t, func(c *ext.Client) { c.OnProvide(provide) })
	p.same(p.call(ext.MethodStreamOpen, openStream).Result, `{"accepted":true}`)
	return p
}

func burst(n int) provider {
	return func(_ context.Context, call *ext.ProvideParams) (*ext.ProvideResult, error) {
		for i := range n {
			if err := call.SendText(strconv.Itoa(i + 1)); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
}

func TestResultFollowsTheStream(t *testing.T) {
	p := open(t, func(_ context.Context, call *ext.ProvideParams) (*ext.ProvideResult, error) {
		err := call.SendReasoning(strings.Join([]string{call.ProviderRef, call.Model, call.Effort}, " "))
		return &ext.ProvideResult{Text: call.Request.Messages[0].Content, Calls: []ext.ToolCall{{ID: "1", Name: "ls"}}, Usage: &ext.Usage{TotalTokens: 3}}, err
	})
	p.same(p.next().Params, `{"streamId":"s","seq":1,"chunk":{"type":"reasoning","text":"plugin/p/a/b b high"}}`)
	p.same(p.next().Params, `{"streamId":"s","seq":2,"chunk":{"type":"text","text":"hi"}}`)
	p.same(p.next().Params, `{"streamId":"s","seq":3,"chunk":{"type":"tool_call","toolCall":{"id":"1","name":"ls","arguments":""}}}`)
	p.same(p.next().Params, `{"streamId":"s","seq":4,"chunk":{"type":"usage","usage":
		{"promptTokens":0,"completionTokens":0,"totalTokens":3,"cacheHitTokens":0,"cacheMissTokens":0,"reasoningTokens":0}}}`)
	p.same(p.next().Params, `{"streamId":"s","lastSeq":4}`)
}

func TestBurstLosesNothing(t *testing.T) {
	p := open(t, burst(100_000))
	for seq := 1; seq <= 100_000; seq++ {
		p.stdout.Scan()
		n := strconv.Itoa(seq)
		if line := p.stdout.Text(); !strings.HasSuffix(line, `"seq":`+n+`,"chunk":{"type":"text","text":"`+n+`"}}}`) {
			t.Fatalf("chunk %d: %s", seq, line)
		}
	}
	p.same(p.next().Params, `{"streamId":"s","lastSeq":100000}`)
}

func TestTextLargerThanAFrame(t *testing.T) {
	want := strings.Repeat("€", ext.MaxFrameBytes/3+1)
	p := open(t, func(context.Context, *ext.ProvideParams) (*ext.ProvideResult, error) {
		return &ext.ProvideResult{Text: want}, nil
	})
	var got strings.Builder
	for f := p.next(); f.Method == ext.MethodStreamChunk; f = p.next() {
		got.WriteString(must(ext.Decode[ext.StreamChunkParams](f.Params)).Chunk.Text)
	}
	if got.String() != want {
		t.Errorf("the text changed: %d bytes, want %d", got.Len(), len(want))
	}
}

func TestStreamCancel(t *testing.T) {
	p := open(t, func(ctx context.Context, call *ext.ProvideParams) (*ext.ProvideResult, error) {
		_ = call.SendText("first")
		<-ctx.Done()
		return nil, call.SendText("late")
	})
	p.same(p.next().Params, `{"streamId":"s","seq":1,"chunk":{"type":"text","text":"first"}}`)
	p.fails(p.call(ext.MethodStreamOpen, openStream), ext.ReasonProtocolError)
	reply, end := p.call(ext.MethodStreamCancel, `{"streamId":"s"}`), p.next()
	if reply.Method != "" {
		reply, end = end, reply
	}
	p.same(reply.Result, `{"cancelled":true}`)
	p.same(end.Params, `{"streamId":"s","lastSeq":1,"interrupted":true}`)
	p.same(p.call(ext.MethodStreamCancel, `{"streamId":"s"}`).Result, `{"cancelled":false}`)
}

func TestStreamFailure(t *testing.T) {
	p := open(t, func(context.Context, *ext.ProvideParams) (*ext.ProvideResult, error) {
		return nil, errors.New("no quota")
	})
	p.same(p.next().Params, `{"streamId":"s","lastSeq":0,"error":"no quota"}`)
	p = open(t, func(context.Context, *ext.ProvideParams) (*ext.ProvideResult, error) { panic("on purpose") })
	p.same(p.next().Params, `{"streamId":"s","lastSeq":0,"error":"extension/provider/stream/open: panic: on purpose"}`)
}

func BenchmarkChunk(b *testing.B) {
	p := open(b, burst(b.N))
	for range b.N {
		p.stdout.Scan()
	}
}
