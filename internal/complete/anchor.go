package complete

import (
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	anchorBytes = 1 << 10 // on each side, that must be as they were
	quotes      = "\"'`"
	// autoClosed is what an editor puts after the cursor as the user opens a bracket, a string or a block.
	autoClosed = closers + quotes + " \t\r\n"
)

// anchor is the place that a suggestion was asked for.
type anchor struct {
	uri           uri.URI
	offset, tail  int // the bytes before and after it
	before, after string
}

func anchorOf(r Request) anchor {
	return anchor{r.Doc.URI, r.Offset, r.Doc.Len() - r.Offset,
		strings.Clone(r.Doc.Slice(max(0, r.Offset-anchorBytes), r.Offset)), strings.Clone(textAfter(r.Doc, r.Offset))}
}

func textAfter(doc *workspace.Document, offset int) string {
	return doc.Slice(offset, min(doc.Len(), offset+anchorBytes))
}

// typing is what happened at an anchor.
type typing struct {
	typed  string
	closed string // what the editor added after the cursor
}

// typingAt reports whether the user has only typed on from the anchor to r's cursor.
func (a anchor) typingAt(r Request) (t typing, ok bool) {
	doc := r.Doc
	if doc.URI != a.uri || r.Offset < a.offset || r.Offset-a.offset > maxAnswerBytes || doc.Slice(a.offset-len(a.before), a.offset) != a.before {
		return t, false
	}
	t.typed = doc.Slice(a.offset, r.Offset)
	if end := doc.Len() - a.tail; t.typed != "" && end > r.Offset && end-r.Offset < anchorBytes && textAfter(doc, end) == a.after {
		t.closed = doc.Slice(r.Offset, end)
		return t, strings.Trim(t.closed, autoClosed) == ""
	}
	return t, textAfter(doc, r.Offset) == a.after
}

// typingIn is typingAt where the cursor is not known.
func (a anchor) typingIn(doc *workspace.Document) (typing, bool) {
	end := doc.Len() - a.tail
	if end < a.offset || end-a.offset > maxAnswerBytes {
		return typing{}, false
	}
	return a.typingAt(Request{Doc: doc, Offset: a.offset + len(strings.TrimRight(doc.Slice(a.offset, end), autoClosed))})
}

// rest returns what is left of a suggestion that the typing has begun. It ends
// where the editor's closer takes over, and more is left once the user is past that.
func (t typing) rest(suggestion string) (string, bool) {
	rest, begun := strings.CutPrefix(suggestion, t.typed)
	if !begun || rest == "" {
		return "", false
	}
	closed := strings.TrimSpace(t.closed)
	if closed == "" {
		return rest, true
	}
	at := closerIn(rest, closed[0])
	switch {
	case at < 0:
		return rest, true
	case rest[at] != closed[0]:
		return "", false
	case t.closed[0] != closed[0]: // The editor has made the room before it too.
		return strings.TrimRight(rest[:at], " \t\r\n"), true
	}
	return rest[:at], true
}

// closerIn finds where text ends the string or the brackets that it starts in, or is -1.
func closerIn(text string, closer byte) int {
	if strings.IndexByte(quotes, closer) < 0 {
		return scanner{}.firstUnmatched(text)
	}
	s := scanner{quote: closer}
	for i := range len(text) {
		s.step(text, i)
		if s.quote == 0 {
			return i
		}
	}
	return -1
}
