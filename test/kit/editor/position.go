package editor

import (
	"unicode/utf16"
	"unicode/utf8"
)

// The position encodings.
const (
	UTF8  = "utf-8"
	UTF16 = "utf-16"
	UTF32 = "utf-32"
)

// Position is an LSP position.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range is an LSP range.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// At is the empty range at a position.
func At(line, character int) Range { return Span(line, character, line, character) }

// Span is the range between two positions.
func Span(line, character, endLine, endCharacter int) Range {
	return Range{Position{line, character}, Position{endLine, endCharacter}}
}

// step returns the position after the character or line ending that begins
// text, and its size in bytes.
func step(text string, at Position, encoding string) (Position, int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '\r' && len(text) > 1 && text[1] == '\n':
		return Position{at.Line + 1, 0}, 2
	case r == '\r' || r == '\n':
		return Position{at.Line + 1, 0}, 1
	case encoding == UTF8:
		at.Character += size
	case encoding == UTF16:
		at.Character += utf16.RuneLen(r)
	default:
		at.Character++
	}
	return at, size
}

// end is the position after text.
func end(text, encoding string) Position {
	var at Position
	for text != "" {
		next, size := step(text, at, encoding)
		at, text = next, text[size:]
	}
	return at
}

// offset is the byte offset of p, held within its line and within the text.
func offset(text string, p Position, encoding string) int {
	var at Position
	for i := 0; i < len(text); {
		next, size := step(text[i:], at, encoding)
		if at.Line == p.Line && (at.Character >= p.Character || next.Line > at.Line) {
			return i
		}
		at, i = next, i+size
	}
	return len(text)
}
