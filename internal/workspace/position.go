package workspace

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Encoding is the unit in which an editor counts columns.
type Encoding string

// The encodings of LSP. An invalid byte is one unit in each.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

// Position is a place as the editor counts it, from 0.
type Position struct {
	Line      uint32 `json:"line"`
	Character uint32 `json:"character"`
}

// Range runs from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Empty reports whether r selects nothing.
func (r Range) Empty() bool { return r.Start == r.End }

// LastLine is the last line that r touches. A range that stops at the start of
// a line does not touch it.
func (r Range) LastLine() uint32 {
	if r.End.Character == 0 && r.End.Line > r.Start.Line {
		return r.End.Line - 1
	}
	return r.End.Line
}

func (e Encoding) width(r rune, size int) int {
	switch e {
	case UTF8:
		return size
	case UTF32:
		return 1
	}
	return utf16.RuneLen(r)
}

// Offset converts a position. One past the end of its line or of the text acts
// as that end, and one inside a character as that character's start.
func (t Text) Offset(p Position, e Encoding) int {
	start := t.LineStart(int(p.Line))
	line := TrimEnding(t.Slice(start, t.LineStart(int(p.Line)+1)))
	at := 0
	for end := min(int(p.Character), len(line)); at < end && line[at] < utf8.RuneSelf; {
		at++ // ASCII is one unit in every encoding.
	}
	for left := int(p.Character) - at; at < len(line); {
		r, size := utf8.DecodeRuneInString(line[at:])
		left -= e.width(r, size)
		if left < 0 {
			break
		}
		at += size
	}
	return start + at
}

// Offsets converts a range, whose ends may come in either order.
func (t Text) Offsets(r Range, e Encoding) (start, end int) {
	start, end = t.Offset(r.Start, e), t.Offset(r.End, e)
	return min(start, end), max(start, end)
}

// Position converts an offset.
func (t Text) Position(offset int, e Encoding) Position {
	line, column := t.LineAt(offset), 0
	for before := t.Slice(t.LineStart(line), offset); before != ""; {
		r, size := utf8.DecodeRuneInString(before)
		column, before = column+e.width(r, size), before[size:]
	}
	return Position{uint32(line), uint32(column)}
}

// LineSpan is the whole lines from First up to End.
type LineSpan struct{ First, End int }

// Span returns the lines that the bytes from start up to end touch. A selection
// that stops at the start of a line does not include that line.
func (t Text) Span(start, end int) LineSpan {
	return LineSpan{t.LineAt(start), t.LineAt(max(start, end-1)) + 1}
}
