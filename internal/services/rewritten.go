package services

import (
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxRewrittenBytes = 1 << 20 // the oldest lines give way

// rewrittenLines remembers the lines of a process's requests that did not reach
// the model as they were. A guard at a request's points shows nowhere else.
type rewrittenLines struct {
	mu    sync.Mutex
	lines []string
	bytes int
}

// learn compares a request with what the guards made of it, and teaches masks what they put in.
func (r *rewrittenLines) learn(asked, sent []extension.Message, masks *workspace.Masks) {
	before, after := textOf(asked), textOf(sent)
	if before == after {
		return
	}
	masks.LearnMarked(before, after)
	kept := map[string]bool{}
	for line := range strings.Lines(after) {
		kept[strings.TrimSpace(line)] = true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range strings.Lines(before) {
		if line = strings.TrimSpace(line); !kept[line] {
			kept[line] = true
			r.lines, r.bytes = append(r.lines, strings.Clone(line)), r.bytes+len(line)
		}
	}
	for r.bytes > maxRewrittenBytes && len(r.lines) > 1 {
		r.lines, r.bytes = r.lines[1:], r.bytes-len(r.lines[0])
	}
}

// holdsAny reports whether a line of text is among them. A plugin may have put
// something before it, such as its number.
func (r *rewrittenLines) holdsAny(text string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && slices.ContainsFunc(r.lines, func(known string) bool { return strings.HasSuffix(known, line) }) {
			return true
		}
	}
	return false
}

func textOf(messages []extension.Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Content + "\n")
	}
	return text.String()
}
