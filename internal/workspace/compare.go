package workspace

import (
	"io"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

// SameLines reports whether two texts differ at most in their kind of line
// endings and in a final one, which an editor may change as it opens a file.
func (t Text) SameLines(other Text) bool { return sameText(t.trimmed(), other.trimmed()) }

// HasBOM reports whether the text starts with a byte order mark.
func (t Text) HasBOM() bool { return bom.Has(t.Slice(0, min(t.Len(), len(bom.Mark)))) }

// WriteLines writes what [Text.SameLines] compares.
func (t Text) WriteLines(w io.Writer) {
	for _, b := range t.trimmed().blocks {
		_, _ = io.WriteString(w, LF(b.text))
	}
}

// trimmed is the text without its final line ending.
func (t Text) trimmed() Text {
	tail := t.Slice(max(0, t.Len()-2), t.Len())
	if size := len(tail) - len(TrimEnding(tail)); size > 0 {
		return t.Replace(t.Len()-size, t.Len(), "")
	}
	return t
}

// sameText compares texts with all line endings taken as alike, and copies neither.
func sameText(a, b Text) bool {
	restA, restB, x, y := a.blocks, b.blocks, "", ""
	for {
		if x == "" && len(restA) > 0 {
			x, restA = LF(restA[0].text), restA[1:]
		}
		if y == "" && len(restB) > 0 {
			y, restB = LF(restB[0].text), restB[1:]
		}
		n := min(len(x), len(y))
		if n == 0 || x[:n] != y[:n] {
			return x == y
		}
		x, y = x[n:], y[n:]
	}
}
