package workspace

import (
	"context"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
)

// shortestRun is the fewest bytes that count as a piece of a hidden text. A
// quote may shorten a value, or escape some of it.
const shortestRun = 6

// Quoter makes text that quotes a file fit for a model: a diagnostic's message,
// hover text, a symbol's line, a diff. A guard knows a secret by what surrounds
// it in the file, and a quote has lost that.
type Quoter struct {
	hidden []string // what the guards took out, in lower case
	shown  string   // what they left, in lower case
}

// Quoter passes the whole file through ResourceLoad, to learn what the guards
// hide in it. If it fails, nothing may be quoted of the file.
func (f *File) Quoter(ctx context.Context, g *host.Generation, purpose string) (*Quoter, error) {
	if !host.ResourceLoad.Heard(g) {
		f.noteSource(ctx)
		return &Quoter{}, nil
	}
	e, err := f.Load(ctx, g, purpose, f.All())
	if err != nil {
		return nil, err
	}
	return e.Nearby(), nil
}

// Quoter is [File.Quoter], with no second pass if the guards saw the whole file.
func (e *Excerpt) Quoter(ctx context.Context, g *host.Generation, purpose string) (*Quoter, error) {
	if len(e.Original) == e.Len() || len(e.wide) == e.Len() {
		return e.Nearby(), nil
	}
	return e.File.Quoter(ctx, g, purpose)
}

// Nearby returns a Quoter that knows only the excerpt and its margins.
func (e *Excerpt) Nearby() *Quoter { return NewQuoter(e.wide, e.wideShown) }

// NewQuoter returns the Quoter for a text that the guards turned into shown.
func NewQuoter(original, shown string) *Quoter {
	if original == shown {
		return &Quoter{}
	}
	q := &Quoter{shown: lowerASCII(shown)}
	for old := range rewrittenWords(original, shown) {
		for _, line := range SplitLines(old) {
			line = strings.TrimSpace(line)
			if len(line) >= 4 || strings.ContainsFunc(line, inWord) {
				q.hidden = append(q.hidden, lowerASCII(line))
			}
		}
	}
	return q
}

// Quote returns text with a mask in place of all that the guards hide.
func (q *Quoter) Quote(text string) string {
	text = sendable(text)
	if len(q.hidden) == 0 {
		return text
	}
	lower, masked := lowerASCII(text), make([]bool, len(text))
	q.markRuns(lower, masked)
	q.markWords(lower, masked)
	var out strings.Builder
	inMask := false
	for at, r := range text {
		hide := slices.Contains(masked[at:at+len(string(r))], true)
		if !hide {
			out.WriteRune(r)
		} else if !inMask {
			out.WriteString(redact.Hidden)
		}
		inMask = hide
	}
	return out.String()
}

// markRuns marks each run that text shares with a hidden text, unless the file
// shows that run elsewhere and it is only a part of what was hidden.
func (q *Quoter) markRuns(text string, masked []bool) {
	offsets := map[string][]int{}
	for at := 0; at+shortestRun <= len(text); at++ {
		offsets[text[at:at+shortestRun]] = append(offsets[text[at:at+shortestRun]], at)
	}
	for _, hidden := range q.hidden {
		for from := 0; from+shortestRun <= len(hidden); from++ {
			for _, at := range offsets[hidden[from:from+shortestRun]] {
				if from > 0 && at > 0 && hidden[from-1] == text[at-1] {
					continue // The run began earlier.
				}
				size := shortestRun
				for from+size < len(hidden) && at+size < len(text) && hidden[from+size] == text[at+size] {
					size++
				}
				if size == len(hidden) || !strings.Contains(q.shown, text[at:at+size]) {
					mark(masked[at : at+size])
				}
			}
		}
	}
}

// markWords marks what is too short for a run: a whole hidden text, and a word
// of one that the file shows nowhere.
func (q *Quoter) markWords(text string, masked []bool) {
	words := map[string]bool{}
	for _, hidden := range q.hidden {
		if len(hidden) < shortestRun {
			markWhole(text, hidden, masked)
		}
		for word := range strings.FieldsFuncSeq(hidden, func(r rune) bool { return !inWord(r) }) {
			if len(word) > 1 && len(word) < shortestRun {
				words[word] = true
			}
		}
	}
	for word := range words {
		if strings.Contains(text, word) && !strings.Contains(q.shown, word) {
			markWhole(text, word, masked)
		}
	}
}

// markWhole marks piece wherever it is not a part of a longer word.
func markWhole(text, piece string, masked []bool) {
	joined := func(at int) bool {
		return at > 0 && at < len(text) && isAlnum(text[at-1]) && isAlnum(text[at])
	}
	for at := 0; ; at++ {
		found := strings.Index(text[at:], piece)
		if found < 0 {
			return
		}
		at += found
		if !joined(at) && !joined(at+len(piece)) {
			mark(masked[at : at+len(piece)])
		}
	}
}

func mark(masked []bool) {
	for i := range masked {
		masked[i] = true
	}
}

func isAlnum(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }

// lowerASCII keeps every offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] = b + 'a' - 'A'
		}
	}
	return string(lower)
}
