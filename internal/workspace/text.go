package workspace

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// blockSize is roughly how much text a keystroke copies.
const blockSize = 4 << 10

// Text is an immutable text whose edits cost little more in a large file than
// in a small one. Offsets are in bytes. A line ends in LF, CRLF or CR, and the
// text always has a last line with no ending, which may be empty.
type Text struct {
	blocks []block // each but the last ends with a line ending
}

type block struct {
	text            string
	offset, endings int // of all the text before it
}

// NewText returns s as a Text.
func NewText(s string) Text { return Text{}.splice(0, 0, s) }

// Len is the size in bytes.
func (t Text) Len() int {
	if len(t.blocks) == 0 {
		return 0
	}
	last := t.blocks[len(t.blocks)-1]
	return last.offset + len(last.text)
}

// String copies the whole text.
func (t Text) String() string { return t.Slice(0, t.Len()) }

// Equal compares two texts without copying either whole.
func (t Text) Equal(other Text) bool {
	differs := func(b block) bool { return other.Slice(b.offset, b.offset+len(b.text)) != b.text }
	return t.Len() == other.Len() && !slices.ContainsFunc(t.blocks, differs)
}

func (t Text) blockAt(offset int) int {
	return max(0, sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].offset > offset })-1)
}

// Slice returns the bytes from start up to end.
func (t Text) Slice(start, end int) string {
	if start >= end {
		return ""
	}
	blocks := t.blocks[t.blockAt(start) : t.blockAt(end-1)+1]
	parts := make([]string, len(blocks))
	for i, b := range blocks {
		parts[i] = b.text[max(0, start-b.offset):min(len(b.text), end-b.offset)]
	}
	return strings.Join(parts, "")
}

// LineStart is the offset of a line, or the text's end if there is no such line.
func (t Text) LineStart(line int) int {
	if len(t.blocks) == 0 || line <= 0 {
		return 0
	}
	b := t.blocks[sort.Search(len(t.blocks), func(i int) bool { return t.blocks[i].endings > line })-1]
	at, plain := 0, !strings.Contains(b.text, "\r")
	for n := b.endings; n < line && at < len(b.text); n++ {
		if !plain {
			at += lineLen(b.text[at:])
		} else if i := strings.IndexByte(b.text[at:], '\n'); i >= 0 { // several times as fast
			at += i + 1
		} else {
			at = len(b.text)
		}
	}
	return b.offset + at
}

// LineAt is the number of the line that holds offset, counting from 0.
func (t Text) LineAt(offset int) int {
	if len(t.blocks) == 0 {
		return 0
	}
	b := t.blocks[t.blockAt(offset)]
	before, after := b.text[:offset-b.offset], b.text[offset-b.offset:]
	if strings.HasPrefix(after, "\n") {
		before = strings.TrimSuffix(before, "\r")
	}
	return b.endings + countEndings(before)
}

// Lines returns the lines from first up to end, with their endings.
func (t Text) Lines(first, end int) string { return t.Slice(t.LineStart(first), t.LineStart(end)) }

// LineCount counts the lines, without an empty last one.
func (t Text) LineCount() int {
	if t.Len() == 0 {
		return 0
	}
	return t.LineAt(t.Len()-1) + 1
}

// LineEnding is the ending of the first line, or LF if it has none.
func (t Text) LineEnding() string {
	line := t.Lines(0, 1)
	if ending := line[len(TrimEnding(line)):]; ending != "" {
		return ending
	}
	return "\n"
}

// FirstLoneCR is the first line that ends in a CR with no LF after it, or -1.
func (t Text) FirstLoneCR() int {
	for _, b := range t.blocks {
		if strings.Count(b.text, "\r") == strings.Count(b.text, "\r\n") {
			continue
		}
		for i, line := range SplitLines(b.text) {
			if strings.HasSuffix(line, "\r") {
				return b.endings + i
			}
		}
	}
	return -1
}

// Contains reports whether the text holds s, which has no line ending.
func (t Text) Contains(s string) bool {
	return slices.ContainsFunc(t.blocks, func(b block) bool { return strings.Contains(b.text, s) })
}

// ValidUTF8 reports whether the text has no stray bytes.
func (t Text) ValidUTF8() bool {
	return !slices.ContainsFunc(t.blocks, func(b block) bool { return !utf8.ValidString(b.text) })
}

// Replace returns the text with s in place of the bytes from start up to end.
func (t Text) Replace(start, end int, s string) Text {
	if len(t.blocks) == 0 {
		return NewText(s)
	}
	// The byte on either side is taken along, since a CR and an LF may meet.
	first, last := t.blockAt(start-1), t.blockAt(end)
	head, tail := t.blocks[first], t.blocks[last]
	return t.splice(first, last+1, head.text[:start-head.offset]+s+tail.text[end-tail.offset:])
}

// splice puts s in place of the blocks from first up to end.
func (t Text) splice(first, end int, s string) Text {
	blocks := append(make([]block, 0, len(t.blocks)+len(s)/blockSize+1), t.blocks[:first]...)
	var next block
	if first < len(t.blocks) {
		next = t.blocks[first]
	}
	for s != "" {
		size := len(s)
		if size > 2*blockSize {
			size = blockSize + lineLen(s[blockSize:])
		}
		next.text, s = s[:size], s[size:]
		blocks = append(blocks, next)
		next.offset, next.endings = next.offset+size, next.endings+countEndings(next.text)
	}
	rest := t.blocks[end:]
	for _, b := range rest {
		blocks = append(blocks, block{b.text, b.offset - rest[0].offset + next.offset, b.endings - rest[0].endings + next.endings})
	}
	return Text{slices.Clip(blocks)}
}

// lineLen is the length of the first line of s, with its ending.
func lineLen(s string) int {
	i := -1
	// In windows, so that a text with only CR endings is not searched to its end each time.
	for at := 0; i < 0 && at < len(s); at += blockSize {
		window := s[at:min(len(s), at+blockSize)]
		if n := strings.IndexByte(window, '\n'); n >= 0 {
			i, window = at+n, window[:n]
		}
		if r := strings.IndexByte(window, '\r'); r >= 0 {
			i = at + r
		}
	}
	switch {
	case i < 0:
		return len(s)
	case strings.HasPrefix(s[i:], "\r\n"):
		return i + 2
	}
	return i + 1
}

func countEndings(s string) int {
	n, returns := strings.Count(s, "\n"), strings.Count(s, "\r")
	if returns > 0 {
		n += returns - strings.Count(s, "\r\n")
	}
	return n
}

// SplitLines cuts s into lines that keep their endings.
func SplitLines(s string) []string {
	var lines []string
	for s != "" {
		size := lineLen(s)
		lines, s = append(lines, s[:size]), s[size:]
	}
	return lines
}

// TrimEnding removes one line ending from the end of line.
func TrimEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// EndsLine reports whether text ends with a line ending.
func EndsLine(text string) bool { return TrimEnding(text) != text }

// WithEndings returns s with every line ending turned into ending.
func WithEndings(s, ending string) string {
	if strings.Contains(s, "\r") {
		s = strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
	}
	return strings.ReplaceAll(s, "\n", ending)
}

// LF returns s with every line ending turned into a line feed.
func LF(s string) string { return WithEndings(s, "\n") }
