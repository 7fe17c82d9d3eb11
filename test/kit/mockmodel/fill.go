package mockmodel

import (
	"cmp"
	"strings"
)

// fillEvents is the reply in the format of the fill-in-the-middle endpoint at
// path, if it is one. Mistral's answers in the chat format.
func (r Reply) fillEvents(path string) (events []string, ok bool) {
	var piece func(text string) object
	var end []string
	finish, u := cmp.Or(r.Finish, "stop"), r.Usage
	switch {
	case strings.HasSuffix(path, "/chat/completions"), strings.HasSuffix(path, "/fim/completions"):
		return nil, false
	case strings.HasSuffix(path, "/completions"):
		piece = func(text string) object { return object{"choices": []object{{"text": text, "finish_reason": nil}}} }
		end = append([]string{encode(object{"choices": []object{{"text": "", "finish_reason": finish}}})}, r.closing()...)
	case sendsLines(path):
		piece = func(text string) object { return object{"response": text, "done": false} }
		end = []string{encode(object{"response": "", "done": true, "done_reason": finish,
			"prompt_eval_count": u.PromptTokens, "eval_count": u.CompletionTokens})}
	case strings.HasSuffix(path, "/infill"):
		piece = func(text string) object { return object{"content": text, "stop": false} }
		end = []string{encode(object{"content": "", "stop": true, "stop_type": cmp.Or(when(finish == "length", "limit"), "eos"),
			"tokens_evaluated": u.PromptTokens, "tokens_predicted": u.CompletionTokens, "timings": object{"cache_n": u.CacheHitTokens}})}
	default:
		return nil, false
	}
	for _, text := range r.Text {
		events = append(events, encode(piece(text)))
	}
	if r.Cut {
		return events, true
	}
	return append(events, end...), true
}

// sendsLines reports whether path streams JSON lines and not server-sent events.
func sendsLines(path string) bool { return strings.HasSuffix(path, "/api/generate") }
