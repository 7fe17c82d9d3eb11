package test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

func mebibytes(n int) string { return strings.Repeat("x", n<<20) }

// tooDeep is valid JSON, far past the depth that the server reads.
func tooDeep() string { return strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20) }

// outlives runs past, and expects that it costs the server at most so many MiB
// and that the next turn works.
func (w *world) outlives(limit int, past func()) {
	w.t.Helper()
	check := w.boundedMemory(limit)
	past()
	check()
	equal(w.t, w.ask("still there?").Text, "ok")
}

func TestLimitsOnWhatTheEditorSends(t *testing.T) {
	each(t, map[string]func(*world){
		"prompt": func(w *world) { w.try(mebibytes(4) + "x").Refused("prompt is larger than 4 MiB") },
		"instruction": func(w *world) {
			w.Run("edit", obj{"instruction": mebibytes(4) + "x", "uri": w.open("a.go", "a").URI, "wait": true}).Refused("larger than 4 MiB")
		},
		"attached text": func(w *world) { w.try("hi", about(w.open("a.txt", mebibytes(4)+"x"))).Refused("a.txt", "4 MiB") },
		"file on disk": func(w *world) {
			must(w.t, os.Truncate(w.write("a.txt", "a"), 1<<30))
			w.try("hi", obj{"uri": w.uri("a.txt")}).Refused("a.txt", "16 MiB")
		},
		"selection": func(w *world) {
			b := w.open("a.go", strings.Repeat("a()\n", 1<<16+1))
			w.beginEdit(b.URI, editor.Span(0, 0, 1<<16+1, 0)).Wait().Refused("256 KiB")
		},
		"nesting": func(w *world) {
			w.Frame(`{"jsonrpc":"2.0","method":"workspace/didChangeWatchedFiles","params":{"changes":[],"x":` + tooDeep() + `}}`)
			w.WaitLog("depth")
		},
	}, func(_ *testing.T, w *world, past func(*world)) {
		w.start().outlives(96, func() {
			past(w)
			w.modelCalls(0)
		})
	})
}

func TestLimitOnAllOfAPromptsFiles(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a", "b", "c"} {
		w.write(name+".txt", "start of "+name+mebibytes(3))
	}
	w.start().outlives(160, func() {
		w.ask("@a.txt @b.txt @c.txt")
		has(t, w.sent(), "start of a", "start of b")
		lacks(t, w.sent(), "start of c")
		w.WaitPopup("c.txt does not fit", "8 MiB")
	})
}

func manyToolCalls() (calls []mockmodel.ToolCall) {
	for i := range 129 {
		calls = append(calls, mockmodel.ToolCall{ID: fmt.Sprint("c", i), Name: "glob", Arguments: "{}"})
	}
	return calls
}

func TestLimitsOnWhatAModelSends(t *testing.T) {
	cases := map[string]struct {
		reply func() mockmodel.Reply
		why   string
	}{
		"answer": {func() mockmodel.Reply {
			return mockmodel.Reply{Text: slices.Repeat([]string{mebibytes(1)[:32<<10]}, 1025)}
		}, "larger than 32 MiB"},
		"tool calls": {func() mockmodel.Reply { return mockmodel.Reply{ToolCalls: manyToolCalls()} }, "more than 128 tool calls"},
		"event":      {func() mockmodel.Reply { return mockmodel.Reply{Raw: []string{mebibytes(17)}} }, "larger than 16 MiB"},
		"unstreamed": {func() mockmodel.Reply {
			return mockmodel.Reply{Status: 200, Header: http.Header{"Content-Type": {"application/json"}}, Body: mebibytes(17)}
		}, "larger than 16 MiB"},
		"nesting": {func() mockmodel.Reply { return mockmodel.Reply{Raw: []string{`{"x":` + tooDeep() + `}`}} }, "the response is not"},
	}
	each(t, map[string]string{"openai": "openai", "anthropic": "anthropic"}, func(t *testing.T, w *world, kind string) {
		w.rawConfig(strings.Replace(w.configText(""), "openai", kind, 1))
		w.start()
		for name, c := range cases {
			t.Log(name)
			w.model.Script(c.reply())
			w.outlives(320, func() { w.try("hi").Refused(c.why) })
		}
	})
}

func TestLimitOnTheNestingOfASidecarsAnswer(t *testing.T) {
	w := newWorldAlone(t)
	p := w.plugin("deep")
	p.Required = true
	p.On(extension.PointInputReceive, puppet.When("nest", func(c *puppet.Call) any {
		var deep any
		for range 20_000 {
			deep = []any{deep}
		}
		return puppet.Replace(obj{"text": "hi", "x": deep})(c)
	}))
	w.start().outlives(64, func() {
		w.try("nest").Refused("plugin deep", "depth")
		w.modelCalls(0)
	})
}

func TestLimitOnRunningTurns(t *testing.T) {
	w := newWorld(t)
	w.model.Script(mockmodel.Reply{Text: []string{"ok"}}, mockmodel.Reply{Hold: make(chan struct{})})
	same := obj{"conversationId": w.start().ask("hi").ConversationID}
	w.outlives(64, func() {
		var waiting []*editor.Pending
		for range 256 {
			waiting = append(waiting, w.begin("wait", same))
		}
		w.try("one more").Refused("256 chats, edits and actions are running")
		w.model.Wait(t, 2)
		w.Run("stop", nil).OK()
		for _, p := range waiting {
			p.Wait()
		}
	})
}

func TestLimitOnUnansweredRequests(t *testing.T) {
	w := newWorld(t)
	p := w.plugin("slow")
	w.start()
	p.Handle(extension.MethodInitialize, puppet.Hang) // so that reloads wait
	w.outlives(128, func() {
		var waiting []*editor.Pending
		for range 4096 {
			waiting = append(waiting, w.Begin("reload", nil))
		}
		w.Run("status", nil).Refused("4096 requests are unanswered")
		for _, p := range slices.Backward(waiting) {
			p.Cancel()
		}
		for _, p := range waiting {
			p.Wait().Fails(editor.Cancelled)
		}
	})
}

func TestLimitOnASidecarModelsToolCalls(t *testing.T) {
	w := newWorld(t)
	ref := w.plugin("p").Provide(func(s *puppet.Stream) {
		for _, call := range manyToolCalls() {
			s.Chunk(extension.Chunk{Type: extension.ChunkToolCall, ToolCall: &call})
		}
	})
	w.start().outlives(32, func() { w.try("hi", obj{"model": ref}).Refused("more than 128 tool calls") })
}
