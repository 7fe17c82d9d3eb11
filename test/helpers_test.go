package test

import (
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/test/kit/await"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
	"github.com/reasonix-ls/reasonix-ls/test/kit/puppet"
)

// turn is the result of the ask command.
type turn struct {
	TurnID, ConversationID, Text, Model string
	Usage                               extension.Usage
}

func turnOf(t testing.TB, r editor.Reply) (result turn) {
	t.Helper()
	r.Into(&result)
	return result
}

// begin starts an ask with wait; more is laid over its argument.
func (w *world) begin(prompt string, more ...obj) *editor.Pending {
	arg := obj{"prompt": prompt, "wait": true}
	for _, members := range more {
		maps.Copy(arg, members)
	}
	return w.Begin("ask", arg)
}

// try asks and returns the reply, good or bad.
func (w *world) try(prompt string, more ...obj) editor.Reply {
	w.t.Helper()
	return w.begin(prompt, more...).Wait()
}

// ask expects an answer.
func (w *world) ask(prompt string, more ...obj) turn {
	w.t.Helper()
	return turnOf(w.t, w.try(prompt, more...))
}

// about attaches a document, or a range of it, to an ask.
func about(b *editor.Buffer, r ...editor.Range) obj {
	if len(r) > 0 {
		return obj{"uri": b.URI, "range": r[0]}
	}
	return obj{"uri": b.URI}
}

// act runs a sidecar's action and waits for it.
func (w *world) act(plugin, id string, args obj) editor.Reply {
	w.t.Helper()
	arg := obj{"plugin": plugin, "actionId": id, "wait": true}
	if args != nil {
		arg["args"] = args
	}
	return w.Run("action", arg)
}

// says queues the model's next answer, in pieces.
func (w *world) says(pieces ...string) { w.model.Script(mockmodel.Reply{Text: pieces}) }

// stalls makes the model's next answer stop after its first piece, until release.
func (w *world) stalls(pieces ...string) (release func()) {
	gate := make(chan struct{})
	w.model.Script(mockmodel.Reply{Text: pieces, HoldAfter: gate})
	return func() { close(gate) }
}

// lastRequest is the model's latest request.
func (w *world) lastRequest() mockmodel.Request {
	w.t.Helper()
	requests := w.model.Wait(w.t, 1)
	return requests[len(requests)-1]
}

// sent is the text of the model's latest request.
func (w *world) sent() string {
	w.t.Helper()
	return w.lastRequest().Text()
}

// modelCalls expects that the model has had n requests.
func (w *world) modelCalls(n int) {
	w.t.Helper()
	if got := len(w.model.Requests()); got != n {
		w.t.Errorf("the model got %d requests, want %d", got, n)
	}
}

// hungUp waits until the server drops the model's latest request.
func (w *world) hungUp() {
	w.t.Helper()
	closed := w.lastRequest().Closed
	if !await.True(func() bool {
		select {
		case <-closed:
			return true
		default:
			return false
		}
	}) {
		w.t.Fatal("the connection to the model stayed open")
	}
}

// spy adds a sidecar that tells what the loader reads. After start, the function
// returns the server's text of a document, or of the lines of a range.
func (w *world) spy() func(*editor.Buffer, ...editor.Range) string {
	p := w.plugin("spy").Watch(extension.PointResourceLoad)
	return func(b *editor.Buffer, r ...editor.Range) string {
		w.t.Helper()
		before := len(p.Calls(extension.PointResourceLoad))
		w.ask("look", about(b, r...))
		return p.WaitN(before+1, extension.PointResourceLoad)[before].Get("text")
	}
}

// flush returns once the notifications that p published before it were handled.
func (w *world) flush(p *puppet.Puppet) {
	w.t.Helper()
	seen := len(w.Popups("flushed"))
	must(w.t, p.Running().Toast("flushed"+strings.Repeat(".", seen)))
	w.Until("the last notification", func() bool { return len(w.Popups("flushed")) > seen })
}

// shownOnce expects one popup with every part. Popups have a queue of their own, so it may follow a later reply.
func (w *world) shownOnce(parts ...string) {
	w.t.Helper()
	w.WaitPopup(parts...)
	equal(w.t, len(w.Popups(parts...)), 1)
}

// each runs a subtest, with a world of its own, for every case.
func each[C any](t *testing.T, cases map[string]C, test func(*testing.T, *world, C)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { test(t, newWorld(t), c) })
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("unwanted %q in:\n%.4000s", part, text)
		}
	}
}
