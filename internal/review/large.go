package review

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	// maxWholeBytes is the size of the largest file that a review takes whole. Of a
	// larger one it takes a part, since each copy would cost as much as the file.
	maxWholeBytes = 8 << 20
	// followBytes is how much of such a file, on each side of a change, tells where that belongs.
	followBytes = 256 << 10
)

// shownPart returns the bytes of File that the user reviews, which are whole lines.
func (p *Proposal) shownPart() (start, end int, whole bool) {
	if p.File.Len() <= maxWholeBytes || p.Delete {
		return 0, p.File.Len(), true
	}
	if len(p.hunks) == 0 {
		return 0, 0, false
	}
	first, last := p.hunks[0], p.hunks[len(p.hunks)-1]
	span := p.File.Span(first.Start, last.Start+len(last.Old))
	return p.File.LineStart(span.First - udiff.DefaultContextLines), p.File.LineStart(span.End + udiff.DefaultContextLines), false
}

// followNearby is [follow], which in a large file looks only around the changes.
func followNearby(changes []workspace.Change, base, now *workspace.Document) ([]workspace.Change, int) {
	if base.Len() <= maxWholeBytes || len(changes) == 0 {
		return follow(changes, base, now)
	}
	last := changes[len(changes)-1]
	span := base.Span(max(0, changes[0].Start-followBytes), min(base.Len(), last.Start+len(last.Old)+followBytes))
	start := base.LineStart(span.First)
	end := base.LineStart(span.End)
	before, after, nowAt := now.PartSince(base, start, end)
	if after == nil { // After a wholesale change, all of the part must still be there, once.
		nowAt, found := onlyPlace(now.Text, base.Slice(start, end))
		if !found || byteAt(now, nowAt-1) != '\n' || byteAt(now, nowAt+end-start) != '\n' && !workspace.EndsLine(base.Slice(end-1, end)) {
			return nil, base.LineAt(changes[0].Start) + 1
		}
		return shifted(changes, nowAt-start), 0
	}
	followed, line := follow(shifted(changes, -start), before, after)
	if line > 0 {
		return nil, now.LineAt(nowAt) + line
	}
	return shifted(followed, nowAt), 0
}

// onlyPlace returns where part is in text, if it is there exactly once. It copies
// only a piece of text at a time.
func onlyPlace(text workspace.Text, part string) (at int, found bool) {
	stride := max(len(part), maxWholeBytes/4)
	for from := 0; from < text.Len(); from += stride {
		piece := text.Slice(from, min(text.Len(), from+stride+len(part)-1))
		first := strings.Index(piece, part)
		if first < 0 {
			continue
		}
		if found || strings.Contains(piece[first+1:], part) {
			return 0, false
		}
		at, found = from+first, true
	}
	return at, found
}

func shifted(changes []workspace.Change, by int) []workspace.Change {
	moved := make([]workspace.Change, len(changes))
	for i, c := range changes {
		moved[i] = workspace.Change{Start: c.Start + by, Old: c.Old, New: c.New}
	}
	return moved
}
