package workspace

import (
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk says that the lines of one text from Start up to End became those of
// another from ReplStart up to ReplEnd.
type Hunk = lcs.Diff

// DiffLines compares lines, with all line endings taken as alike.
func DiffLines(before, after []string) (hunks []Hunk) {
	head, tail, most := 0, 0, min(len(before), len(after))
	for head < most && LF(before[head]) == LF(after[head]) {
		head++
	}
	for tail < most-head && LF(before[len(before)-1-tail]) == LF(after[len(after)-1-tail]) {
		tail++
	}
	for _, h := range rewrites(before[head:len(before)-tail], after[head:len(after)-tail]) {
		hunks = append(hunks, Hunk{Start: head + h.Start, End: head + h.End, ReplStart: head + h.ReplStart, ReplEnd: head + h.ReplEnd})
	}
	return hunks
}

// rewrites lists the parts that [align] finds changed.
func rewrites(before, after []string) (hunks []Hunk) {
	for _, p := range align(before, after) {
		if !p.kept {
			hunks = append(hunks, p.Hunk)
		}
	}
	return hunks
}

// LineChanges returns the changes of whole lines that turn before, which starts
// at offset, into after. All their offsets are those of the old text.
func LineChanges(offset int, before, after string) (changes []Change) {
	old, next := SplitLines(before), SplitLines(after)
	line := 0
	for _, hunk := range DiffLines(old, next) {
		for ; line < hunk.Start; line++ {
			offset += len(old[line])
		}
		changes = append(changes, Change{offset, strings.Join(old[hunk.Start:hunk.End], ""), strings.Join(next[hunk.ReplStart:hunk.ReplEnd], "")})
	}
	return changes
}

// UnifiedDiff compares the texts of the files called from and to, with all line
// endings taken as alike. The texts start at the 0-based line firstLine of their files.
func UnifiedDiff(from, to, before, after string, firstLine int) string {
	before = LF(before)
	var edits []udiff.Edit
	for _, c := range LineChanges(0, before, LF(after)) {
		edits = append(edits, udiff.Edit{Start: c.Start, End: c.Start + len(c.Old), New: c.New})
	}
	diff, _ := udiff.ToUnifiedDiff(from, to, before, edits, udiff.DefaultContextLines) // The edits are in order.
	for _, h := range diff.Hunks {
		h.FromLine, h.ToLine = h.FromLine+firstLine, h.ToLine+firstLine
	}
	return diff.String()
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
		hunks = rewrites(original, shown)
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
