package workspace

import (
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	maxMasks     = 256 // the oldest gives way
	minMaskBytes = 3
	maxMaskBytes = 128
)

// Masks remembers what guards have put in place of the text that they hid, so
// that a model's copy of it can be kept out of every file.
type Masks struct {
	mu    sync.Mutex
	known []string

	outer *Masks // the workspace's, if these are those of one conversation or edit
	typed string // by the user, there
}

// Within returns the masks of one conversation or edit, where guards have used
// known so far. A mask from elsewhere counts there too, unless the user typed it.
func (m *Masks) Within(known []string, typed string) *Masks {
	return &Masks{known: slices.Clone(known), outer: m, typed: typed}
}

type masksKey struct{}

// WithMasks returns a context whose files note their masks in m.
func WithMasks(ctx context.Context, m *Masks) context.Context {
	return context.WithValue(ctx, masksKey{}, m)
}

// MasksFor returns the masks of a context, or else those of the workspace.
func (w *Workspace) MasksFor(ctx context.Context) *Masks {
	if m, ok := ctx.Value(masksKey{}).(*Masks); ok {
		return m
	}
	return &w.Masks
}

// Known lists the masks that were noted in m itself.
func (m *Masks) Known() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.known)
}

// Learn notes what stands in shown for a piece of original, which is a file's text.
func (m *Masks) Learn(original, shown string) { m.learn(original, shown, false) }

// LearnMarked is Learn for text that plugins also reword, such as a prompt. It
// takes only what is in capitals, brackets or symbols.
func (m *Masks) LearnMarked(original, shown string) { m.learn(original, shown, true) }

func (m *Masks) learn(original, shown string, onlyMarked bool) {
	for old, next := range rewrittenWords(original, shown) {
		if strings.TrimSpace(old) == "" {
			continue // Nothing was hidden.
		}
		for line := range strings.Lines(next) {
			mask := strings.TrimSpace(line)
			if !onlyMarked || strings.IndexAny(mask, "[<«*") == 0 || strings.ContainsFunc(mask, unicode.IsUpper) && mask == strings.ToUpper(mask) {
				m.Add(mask)
			}
		}
	}
}

// Add notes one mask.
func (m *Masks) Add(mask string) {
	if m.outer != nil {
		m.outer.Add(mask)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if minMaskBytes <= len(mask) && len(mask) <= maxMaskBytes && !slices.Contains(m.known, mask) {
		m.known = append(m.known[max(0, len(m.known)+1-maxMasks):], mask)
	}
}

// Added lists the masks that after has more often than before.
func (m *Masks) Added(before, after string) (added []string) {
	known := m.Known()
	if m.outer != nil {
		known = append(known, slices.DeleteFunc(m.outer.Known(), func(mask string) bool { return strings.Contains(m.typed, mask) })...)
	}
	return slices.DeleteFunc(known, func(mask string) bool { return countWhole(after, mask) <= countWhole(before, mask) })
}

// countWhole counts mask in text, except inside a longer word or row of stars.
func countWhole(text, mask string) (count int) {
	continues := func(edge, beside rune) bool { return inWord(edge) && inWord(beside) || edge == '*' && beside == '*' }
	first, _ := utf8.DecodeRuneInString(mask)
	last, _ := utf8.DecodeLastRuneInString(mask)
	for at := 0; ; {
		found := strings.Index(text[at:], mask)
		if found < 0 {
			return count
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at+found])
		at += found + len(mask)
		after, _ := utf8.DecodeRuneInString(text[at:])
		if !continues(first, before) && !continues(last, after) {
			count++
		}
	}
}
