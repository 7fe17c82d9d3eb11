package test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func TestASidecarServesAModel(t *testing.T) {
	each(t, everyForm(), func(t *testing.T, w *world, form puppet.Form) {
		p := w.plugin("p")
		p.Form = form
		ref := p.Provide(func(s *puppet.Stream) {
			s.Text("from ", "a sidecar")
			s.Chunk(extension.Chunk{Type: extension.ChunkUsage, Usage: &extension.Usage{PromptTokens: 12}})
		})
		w.plugin("mask").On(extension.PointProviderRequest, puppet.Rewrite("hunter2", "*******"))
		got := w.start().ask("it is hunter2", obj{"model": ref})
		equal(t, []any{got.Text, got.Model, got.Usage.PromptTokens}, []any{"from a sidecar", ref, 12})
		open := p.Wait(extension.MethodStreamOpen, "it is *******")
		equal(t, []string{open.Get("providerRef"), open.Get("model"), open.Get("seqBase")}, []string{ref, "model", "1"})
		has(t, fmt.Sprint(w.Status().Models), ref)
		w.modelCalls(0)
	})
}

func TestASidecarsModelCanBeTheDefault(t *testing.T) {
	w := newWorld(t)
	w.defaultModel(w.plugin("p").Provide(func(s *puppet.Stream) { s.Text("mine") }))
	w.launch()
	equal(t, w.ask("hi").Text, "mine")
}

func TestABurstOfChunksLosesNothing(t *testing.T) {
	w := newWorld(t)
	ref := w.plugin("p").Provide(func(s *puppet.Stream) { s.Text(slices.Repeat([]string{"x"}, 3000)...) })
	equal(t, len(w.start().ask("hi", obj{"model": ref}).Text), 3000)
}

func TestABrokenStreamIsAFailure(t *testing.T) {
	type row struct {
		end  func(*puppet.Stream)
		want string
	}
	each(t, map[string]row{
		"error":       {func(s *puppet.Stream) { s.End(obj{"error": "quota used up"}) }, "quota used up"},
		"interrupted": {func(s *puppet.Stream) { s.End(obj{"interrupted": true}) }, "brittle"},
		"crash":       {func(s *puppet.Stream) { s.Exit(3); s.Stall() }, "brittle"},
	}, func(_ *testing.T, w *world, r row) {
		ref := w.plugin("brittle").Provide(func(s *puppet.Stream) {
			s.Text("half an ans")
			r.end(s)
		})
		w.start().try("hi", obj{"model": ref}).Refused(r.want)
		w.modelCalls(0)
	})
}

func TestCancelReachesASidecarsStream(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("p")
	ref := p.Provide((*puppet.Stream).Stall)
	pending := w.start().begin("hi", obj{"model": ref})
	id := p.Wait(extension.MethodStreamOpen).Get("streamId")
	pending.Cancel()
	pending.Wait().Fails(editor.Cancelled)
	p.Wait(extension.MethodStreamCancel, id)
}
