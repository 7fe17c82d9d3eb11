package openai

import (
	"net/http"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

func labelled(kind, body string) reply {
	return reply{Body: body, Header: http.Header{"Content-Type": {kind}}}
}

func TestAnAnswerIsReadWhateverItsLabel(t *testing.T) {
	const whole = `{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`
	hi := d(`{"content":"hi"}`)
	for name, r := range map[string]reply{
		"a document as text":     labelled("text/plain; charset=utf-8", whole),
		"a document as a stream": labelled("text/event-stream", whole),
		"a stream as a document": labelled("application/json", "data: "+hi+"\n\ndata: [DONE]\n\n"),
		"a document in an event": raw(whole, "[DONE]"),
		"deltas and a document":  raw(hi, whole, "[DONE]"),
	} {
		if got, _ := play(t, r); got.err != nil || got.text != "hi" {
			t.Errorf("%s: got %q, %v", name, got.text, got.err)
		}
	}
}

func TestAFailureInAStreamIsNeverTakenForItsEnd(t *testing.T) {
	hi := d(`{"content":"hi"}`)
	for _, c := range []struct {
		reply reply
		words string
		cause providers.Cause
	}{
		{labelled("text/event-stream", `error: {"code":400,"message":"the request exceeds the available context size"}`+"\n\ndata: [DONE]\n\n"),
			"failed: the request exceeds", providers.CauseTooLong},
		{labelled("text/event-stream", `{"error":{"message":"the prompt is too long"}}`), "failed: the prompt", providers.CauseTooLong},
		{labelled("text/event-stream", "data: "+hi+"\n\n"+`{"error":{"message":"out of memory"}}`), "failed: out of memory", ""},
		{raw(`{"code":"data_inspection_failed","message":"not this"}`, "[DONE]"), "not this", providers.CauseFiltered},
		{raw(hi, `{"choices":[{"finish_reason":"error","error":{"code":502,"message":"it died"}}]}`), "it died", providers.CauseServerFault},
		{raw(hi, fin("network_error")), "network_error", ""},
		{raw(hi, fin("sensitive")), "sensitive", providers.CauseFiltered},
		{raw(hi, fin("SAFETY")), "SAFETY", providers.CauseFiltered},
	} {
		if got, _ := play(t, c.reply); got.err == nil || !strings.Contains(got.err.Error(), c.words) || providers.CauseOf(got.err) != c.cause {
			t.Errorf("%s: got %v, of the cause %q", c.words, got.err, providers.CauseOf(got.err))
		}
	}
	for _, reason := range []string{"MAX_TOKENS", "model_context_window_exceeded"} {
		if got, _ := play(t, raw(hi, fin(reason))); got.usage[0].FinishReason != extension.FinishLength {
			t.Errorf("%s: got %+v", reason, got)
		}
	}
}
