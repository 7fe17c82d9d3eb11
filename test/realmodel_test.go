package test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// These tests check the wire and not the model's wit. scripts/test-model starts
// their server, whose models are smol and, for a prompt with a suffix, smol-fim.

// realModelLimit allows for loading the model on a busy machine.
const realModelLimit = 2 * time.Minute

// realModelWorld points a world at the real server. extra goes into the
// provider's table.
func realModelWorld(t *testing.T, kind, extra string) *world {
	t.Helper()
	address := os.Getenv("REASONIX_LS_TEST_OLLAMA")
	if address == "" {
		t.Skip(`"make test-model" runs this test`)
	}
	w := newWorld(t)
	w.rawConfig(fmt.Sprintf(`default_model = "real/smol"
[[providers]]
name = "real"
kind = %q
base_url = "%s/v1"
models = ["smol", "smol-fim"]
max_output_tokens = 200
%s
`, kind, address, extra))
	w.opts.Profile = editor.Rich
	return w
}

func inEachFormat(t *testing.T, test func(*testing.T, *world)) {
	for _, kind := range []string{"openai", "responses", "anthropic"} {
		t.Run(kind, func(t *testing.T) { test(t, realModelWorld(t, kind, "").start()) })
	}
}

// countedByTheServer expects one call whose token counts are not estimates.
func countedByTheServer(t *testing.T, w *world, purpose string) {
	t.Helper()
	used := spendingOf(w).ByPurpose[purpose]
	t.Logf("%s used %+v", purpose, used)
	if used.Requests != 1 || used.Estimated != 0 || used.PromptTokens == 0 || used.CompletionTokens == 0 {
		t.Error("want one request with the server's own token counts")
	}
}

func TestRealModelChat(t *testing.T) {
	inEachFormat(t, func(t *testing.T, w *world) {
		got := turnOf(t, w.begin("Describe the sea in one sentence.").WaitFor(realModelLimit))
		t.Logf("answer: %q", got.Text)
		var streamed []string
		for _, m := range w.Received("reasonix/turn") {
			var event struct{ Kind, Text string }
			must(t, json.Unmarshal(m.Params, &event))
			if event.Kind == "text" {
				streamed = append(streamed, event.Text)
			}
		}
		if len(streamed) < 2 {
			t.Errorf("the answer was not streamed: %q", streamed)
		}
		equal(t, strings.Join(streamed, ""), got.Text)
		equal(t, got.Model, "real/smol")
		countedByTheServer(t, w, "chat")

		// Ollama refuses tools for this model, which is learned and told once.
		turnOf(t, w.begin("And the sky?", following(got)).WaitFor(realModelLimit))
		w.shownOnce("real/smol", "runs no tools", "does not support tools")
	})
}

func TestRealModelEdit(t *testing.T) {
	const source = "def add(a, b):\n    return a - b\n"
	inEachFormat(t, func(t *testing.T, w *world) {
		b := w.open("add.py", source)
		reply := w.Begin("edit", obj{
			"instruction": "Return the sum.", "uri": b.URI, "range": editor.Span(0, 0, 2, 0), "wait": true,
		}).WaitFor(realModelLimit)
		countedByTheServer(t, w, "edit")
		equal(t, b.Text(), source)
		if reply.Err != nil {
			t.Logf("refused: %s", reply.Err.Message)
			reply.Refused("no edit was made", "the model")
			return
		}
		var result struct{ ProposalID string }
		reply.Into(&result)
		w.Run("accept", obj{"proposalId": result.ProposalID}).OK()
		t.Logf("accepted: %q", b.Text())
		if b.Text() == source {
			t.Error("accepting the proposal changed nothing")
		}
	})
}

func TestRealModelCompletion(t *testing.T) {
	for _, c := range []struct{ kind, fim, model string }{
		{"openai", "ollama", "smol-fim"},
		{"openai", "completions", "smol-fim"},
		{"openai", "starcoder", "smol-fim"},
		{"openai", "chat", "smol"},
		{"responses", "chat", "smol"},
		{"anthropic", "chat", "smol"},
	} {
		t.Run(c.kind+"/"+c.fim, func(t *testing.T) {
			// At temperature 0 the answer can't be empty by chance.
			w := realModelWorld(t, c.kind, fmt.Sprintf(`fim = %q
extra_body = { temperature = 0 }
[completion]
model = "real/%s"`, c.fim, c.model)).start()
			// The tiny model may only echo the prompt's own header, which clean-up drops.
			for i, line := range []string{"    return ", "    total = a", "    # This function adds the", "    for i in ", "    print(\"The sum of"} {
				b := w.open(fmt.Sprintf("add%d.py", i), "def add(a, b):\n"+line+"\n\nprint(add(1, 2))\n")
				var got struct{ Items []struct{ InsertText string } }
				w.Go("textDocument/inlineCompletion", obj{
					"textDocument": obj{"uri": b.URI}, "position": obj{"line": 1, "character": len(line)}, "context": obj{"triggerKind": 1},
				}).WaitFor(realModelLimit).Into(&got)
				t.Logf("suggested: %q", got.Items)
				equal(t, spendingOf(w).ByPurpose["completion"].Requests, i+1)
				if len(got.Items) == 1 && got.Items[0].InsertText != "" {
					return
				}
				b.Close()
			}
			t.Error("want a suggestion")
		})
	}
}
