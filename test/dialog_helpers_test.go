package test

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
)

// askedStep is one of the server's own questions.
type askedStep struct {
	Title, Message string
	Requested      bool
	Fields         []struct {
		Kind    string
		Options []string
		Default string
		Secret  bool
	}
}

// reply answers the question whose title holds that text. A select takes the start
// of an option, a func() any is called for the answer, and nil dismisses.
type reply struct {
	title  string
	answer any
}

// replies has a rich editor answer the next questions in order, and returns those asked so far.
func (w *world) replies(script ...reply) func() []askedStep {
	var mu sync.Mutex
	var asked []askedStep
	w.Handle("reasonix/question", func(params json.RawMessage) (any, error) {
		mu.Lock()
		defer mu.Unlock()
		var q askedStep
		err := json.Unmarshal(params, &q)
		asked = append(asked, q)
		if len(asked) > len(script) || !q.Requested || !strings.Contains(q.Title, script[len(asked)-1].title) {
			w.t.Errorf("question %d is unexpected: %s", len(asked), params)
			return nil, err
		}
		answer := script[len(asked)-1].answer
		if work, ok := answer.(func() any); ok {
			answer = work()
		}
		if answer == nil {
			return obj{"cancelled": true}, err
		}
		options := q.Fields[0].Options
		if i := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, answer.(string)) }); i >= 0 {
			answer = options[i]
		}
		return obj{"values": obj{"value": answer}}, err
	})
	return func() []askedStep {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(asked)
	}
}
