package workspace

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk says that the lines of one text from Start up to End became those of
// another from ReplStart up to ReplEnd.
type Hunk = lcs.Diff

// DiffLines compares lines, with all line endings taken as alike.
func DiffLines(before, after []string) []Hunk {
	keys := func(lines []string) []string {
		plain := make([]string, len(lines))
		for i, line := range lines {
			plain[i] = LF(line)
		}
		return plain
	}
	return lcs.DiffLines(keys(before), keys(after))
}

// LineChanges returns the changes of whole lines that turn before, which starts
// at offset, into after. All their offsets are those of the old text.
func LineChanges(offset int, before, after string) []Change {
	old, next := SplitLines(before), SplitLines(after)
	return changesOf(offset, old, next, DiffLines(old, next))
}

func changesOf(offset int, old, next []string, hunks []Hunk) (changes []Change) {
	line := 0
	for _, hunk := range hunks {
		for ; line < hunk.Start; line++ {
			offset += len(old[line])
		}
		changes = append(changes, Change{offset, strings.Join(old[hunk.Start:hunk.End], ""), strings.Join(next[hunk.ReplStart:hunk.ReplEnd], "")})
	}
	return changes
}

// Pieces splits a change into the smallest ones that do the same, in order and
// with the offsets of the old text. Some editors report far more than was typed.
func (c Change) Pieces() []Change {
	if c.Old == "" || c.New == "" {
		return []Change{c}
	}
	old, next := SplitLines(c.Old), SplitLines(c.New)
	pieces := changesOf(c.Start, old, next, lcs.DiffLines(old, next))
	for i, piece := range pieces {
		pieces[i] = piece.Trim(len(piece.Old), len(piece.Old))
	}
	return pieces
}

// Trim drops what Old and New share, up to head bytes at their start and tail
// bytes at their end. It never cuts a character or a CRLF in two.
func (c Change) Trim(head, tail int) Change {
	n := 0
	for n < min(head, len(c.Old), len(c.New)) && c.Old[n] == c.New[n] {
		n++
	}
	for !boundary(c.Old, n) || !boundary(c.New, n) {
		n--
	}
	c = Change{c.Start + n, c.Old[n:], c.New[n:]}
	n = 0
	for n < min(tail, len(c.Old), len(c.New)) && c.Old[len(c.Old)-1-n] == c.New[len(c.New)-1-n] {
		n++
	}
	for !boundary(c.Old, len(c.Old)-n) || !boundary(c.New, len(c.New)-n) {
		n--
	}
	return Change{c.Start, c.Old[:len(c.Old)-n], c.New[:len(c.New)-n]}
}

func boundary(s string, i int) bool {
	return i == 0 || i == len(s) || utf8.RuneStart(s[i]) && s[i-1:i+1] != "\r\n"
}

// With returns the text after changes, which are in order and all have its offsets.
func (t Text) With(changes []Change) Text {
	for i := len(changes) - 1; i >= 0; i-- {
		c := changes[i]
		t = t.Replace(c.Start, c.Start+len(c.Old), c.New)
	}
	return t
}

// Segment is a line of an excerpt that the guards left alone, or some lines
// that they rewrote together. Either side of a rewrite may be empty.
type Segment struct {
	Start           int // of Original, in the file
	Original, Shown string
	Rewritten       bool
}

// Segments lines up what a model is shown with the real text.
func (e *Excerpt) Segments() []Segment {
	original, shown := SplitLines(e.Original), SplitLines(e.Shown)
	segments, at := make([]Segment, 0, len(original)), e.LineStart(e.Span.First)
	add := func(original, shown string) {
		alike := original == shown || LF(original) == LF(shown)
		segments, at = append(segments, Segment{at, original, shown, !alike}), at+len(original)
	}
	var hunks []Hunk
	if e.Original != e.Shown {
		hunks = DiffLines(original, shown)
	}
	i, j := 0, 0
	for _, h := range append(hunks, Hunk{Start: len(original), End: len(original), ReplStart: len(shown), ReplEnd: len(shown)}) {
		paired := h.End-h.Start == h.ReplEnd-h.ReplStart
		for ; i < h.Start || paired && i < h.End; i, j = i+1, j+1 {
			add(original[i], shown[j])
		}
		if !paired {
			add(strings.Join(original[i:h.End], ""), strings.Join(shown[j:h.ReplEnd], ""))
			i, j = h.End, h.ReplEnd
		}
	}
	return segments
}
