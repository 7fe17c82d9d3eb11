package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"unicode/utf16"
)

const (
	replayed      = "internal/workspace/text.go"
	bytesPerToken = 4
	freeTarget    = 80 // per cent
)

// replay types a file into an empty buffer, and invokes a completion after each
// character. A request counts as free only if it made no call and still gave
// the text that comes next, so an empty or wrong reply earns nothing.
func replay() ([]figure, error) {
	data, err := os.ReadFile(replayed)
	if err != nil {
		return nil, err
	}
	source := string(data)
	var typed atomic.Int64
	m := newModel(func(body []byte) []byte { return continuation(source[typed.Load():], body) })
	defer m.Close()
	return withSession(m, nil, func(s *session) ([]figure, error) {
		b, err := s.open(filepath.Base(replayed), "")
		if err != nil {
			return nil, err
		}
		var at position
		var requests, free, calls int
		for _, r := range source {
			b.replace(at, at, string(r))
			at = at.after(r)
			rest := source[typed.Add(int64(len(string(r)))):]
			text, _, err := b.complete(at)
			if err != nil {
				return nil, err
			}
			before := calls
			calls, _ = m.seen()
			requests++
			if calls == before && text != "" && strings.HasPrefix(rest, text) {
				free++
			}
		}
		share := 100 * float64(free) / float64(requests)
		return []figure{{
			label: "answered with no call", value: fmt.Sprintf("%.1f%%", share),
			target: fmt.Sprintf("at least %d%%", freeTarget), missed: share < freeTarget,
			detail: fmt.Sprintf("%d of %d requests, %d model calls", free, requests, calls),
		}}, nil
	})
}

func (p position) after(r rune) position {
	if r == '\n' {
		return position{p.Line + 1, 0}
	}
	return position{p.Line, p.Character + utf16.RuneLen(r)}
}

// continuation streams rest as a model would: token by token, and only as far
// as the request's stop strings and token limit allow.
func continuation(rest string, body []byte) []byte {
	request := struct {
		MaxTokens int `json:"max_tokens"`
		Stop      []string
	}{MaxTokens: 16} // the default of /completions
	if json.Unmarshal(body, &request) != nil {
		return nil // the server reports an empty stream
	}
	for _, stop := range request.Stop {
		rest, _, _ = strings.Cut(rest, stop)
	}
	var tokens []string
	start := 0
	for i := range rest {
		if i-start >= bytesPerToken {
			tokens, start = append(tokens, rest[start:i]), i
		}
	}
	tokens = append(tokens, rest[start:])
	if len(tokens) > request.MaxTokens {
		return events("length", tokens[:request.MaxTokens]...)
	}
	return events("stop", tokens...)
}
