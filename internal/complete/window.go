package complete

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// The window's start moves in steps, so that while the user types, each prefix
// begins as the one before did and the provider's cache hits.
const (
	prefixBytes = 6 << 10 // at least, and at most a step more
	stepBytes   = 2 << 10
	suffixBytes = 2 << 10
)

var errRewritten = errors.New("a guard rewrites this line, so no completion is asked for on it")

// window is the text around the cursor, as the guards left it, with LF endings.
type window struct {
	file           *workspace.File
	step           int // where it starts, before snapping to a line
	prefix, suffix string
}

func loadWindow(ctx context.Context, g *host.Generation, file *workspace.File, cursor int) (*window, error) {
	w := &window{file: file, step: max(0, cursor-prefixBytes) / stepBytes * stepBytes}
	line := file.LineAt(cursor)
	span := workspace.LineSpan{First: min(line, file.LineAt(w.step)+min(1, w.step)), End: max(line+1, file.LineAt(min(file.Len(), cursor+suffixBytes)))}
	if cursor+suffixBytes >= file.Len() {
		span.End = file.LineAt(file.Len()) + 1
	}
	excerpt, err := file.Load(ctx, g, extension.PurposeCompletion, span)
	if err != nil {
		return nil, err
	}
	start := file.LineStart(span.First)
	at, ok := shownOffset(excerpt, start, cursor)
	// Later guards get the two sides of the cursor apart, and may know neither half of a key.
	if !ok || workspace.HasGuards(g) && redact.InKey(excerpt.Shown, at) {
		return nil, errRewritten
	}
	// Only a long line, or a guard that adds text, leaves anything to cut.
	w.prefix = workspace.LF(redact.Tail(excerpt.Shown[:at], min(at-max(0, w.step-start), 2*prefixBytes)))
	w.suffix = workspace.LF(redact.Head(excerpt.Shown[at:], 2*suffixBytes))
	return w, nil
}

// shownOffset finds the cursor in what the guards left, unless they rewrote its line.
func shownOffset(e *workspace.Excerpt, start, cursor int) (int, bool) {
	if e.Shown == e.Original {
		return cursor - start, true
	}
	at := 0
	for _, seg := range e.Segments() {
		end := seg.Start + len(seg.Original)
		if seg.Original != "" && (cursor < end || cursor == end && workspace.TrimEnding(seg.Original) == seg.Original) {
			return at + cursor - seg.Start, !seg.Rewritten
		}
		at += len(seg.Shown)
	}
	return at, true
}

func (w *window) messages() []extension.Message {
	return append(w.wholeLine(), contextMessage(w.file.Name, ""),
		extension.Message{Role: extension.RoleUser, Name: extension.NamePrefix, Content: w.prefix},
		extension.Message{Role: extension.RoleUser, Name: extension.NameSuffix, Content: w.suffix})
}

// wholeLine is a message for the guards alone, when the cursor splits its line:
// they might not know either half of a secret.
func (w *window) wholeLine() []extension.Message {
	head, rest := lastLine(w.prefix), firstLine(w.suffix)
	if blank(head) || strings.TrimFunc(rest, notInWord) == "" {
		return nil
	}
	return []extension.Message{contextMessage(w.file.Name+" (the cursor's line)", head+rest)}
}

// contextMessage names a file and gives a piece of it. With no text, it names
// the file that is being completed.
func contextMessage(name, text string) extension.Message {
	content := "File: " + display.Line(name, 1024)
	if text != "" {
		content += "\n" + text
	}
	return extension.Message{Role: extension.RoleUser, Name: extension.NameContext, Content: content}
}

// checkLine refuses a request in which a later hook rewrote the cursor's line.
func (w *window) checkLine(final *extension.Request) error {
	for _, line := range w.wholeLine() {
		i := slices.IndexFunc(final.Messages, func(m extension.Message) bool { return m.Content == line.Content })
		if i < 0 {
			return errRewritten
		}
		final.Messages = slices.Concat(final.Messages[:i], final.Messages[i+1:])
	}
	var prefix, suffix string
	for _, m := range final.Messages {
		switch m.Name {
		case extension.NamePrefix:
			prefix = m.Content
		case extension.NameSuffix:
			suffix = m.Content
		}
	}
	if lastLine(prefix) != lastLine(w.prefix) || firstLine(suffix) != firstLine(w.suffix) {
		return errRewritten
	}
	return nil
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// clipStart keeps the last limit bytes of text, or fewer to start on a character.
func clipStart(text string, limit int) string {
	at := max(0, len(text)-limit)
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return text[at:]
}

// clipEnd keeps the first limit bytes of text, or fewer to end on a character.
func clipEnd(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}
