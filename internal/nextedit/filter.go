package nextedit

import (
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/repeat"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	errNoChange nothing = "the model expects no change here"
	errCutOff   nothing = "the model's answer was cut off"
	errNoRegion nothing = "the model did not answer with the lines at the cursor"
	errElided   nothing = "the model left lines out of its answer"
	errIndented nothing = "the model did not keep the indentation"
	errMasked   nothing = "the model's edit touches text that a guard hides"
	errUndoes   nothing = "the model only takes back your last edit"
)

// changeTo returns the change to the file that a rewritten region stands for,
// unless it is of a kind that nobody wants. edits are the file's recent ones.
func (s *scene) changeTo(rewritten string, edits []recent.Edit) (*workspace.Change, error) {
	shown := workspace.SplitLines(endLine(s.region.Shown))
	answer := s.withoutOverrun(shown, workspace.SplitLines(endLine(rewritten)))
	hunks := s.withoutNoise(shown, answer, workspace.DiffLines(shown, answer))
	if len(hunks) == 0 {
		return nil, errNoChange
	}
	first, last := hunks[0], hunks[len(hunks)-1]
	if written(shown) > 1 && !keepsALine(shown, answer) && len(answer) != len(shown) {
		return nil, errNoRegion
	}
	if first.Start == 0 && leavesOut(first) && s.line >= first.End || written(shown[last.End:]) == 0 && leavesOut(last) {
		return nil, errCutOff
	}
	old, next := strings.Join(shown[first.Start:last.End], ""), strings.Join(answer[first.ReplStart:last.ReplEnd], "")
	if edit.Elides(old, next) {
		return nil, errElided
	}
	if reindents(shown, answer, first) {
		return nil, errIndented
	}
	c, clear := s.inFile(first.Start, old, next)
	if !clear || len(s.masks.Added(old, next))+len(s.region.Masks.Added(old, next)) > 0 {
		return nil, errMasked
	}
	if len(edits) > 0 && undoes(c, edits[len(edits)-1]) {
		return nil, errUndoes
	}
	return new(repeat.Narrow(c)), nil
}

// withoutOverrun cuts off the lines at each end of an answer that are the file's own
// from beyond the region, changed or not. Taken as new, they would be there twice.
func (s *scene) withoutOverrun(shown, answer []string) []string {
	hunks, span := workspace.DiffLines(shown, answer), s.region.Span
	if len(hunks) == 0 {
		return answer
	}
	growth := func(h workspace.Hunk) int { return h.ReplEnd - h.ReplStart - (h.End - h.Start) }
	first, last, from, to := hunks[0], hunks[len(hunks)-1], 0, len(answer)
	if n := growth(last); last.End == len(shown) && n > 0 && mostlyFrom(answer[to-n:], s.region.Lines(span.End, span.End+n), shown[last.Start:]) {
		to -= n
	}
	if n := growth(first); first.Start == 0 && n > 0 && n <= to && mostlyFrom(answer[:n], s.region.Lines(span.First-n, span.First), shown[:first.End]) {
		from = n
	}
	return answer[from:to]
}

// mostlyFrom reports whether more than half of the lines that are not blank
// resemble one in text, and no less than they do any of own, which they replace.
func mostlyFrom(lines []string, text string, own []string) bool {
	others, count := workspace.SplitLines(text), 0
	for _, line := range lines {
		if likeness(line, others...) >= max(1, likeness(line, own...)) {
			count++
		}
	}
	return 2*count > written(lines)
}

// likeness returns the most bytes that line shares, at its two ends, with one of others.
// It is 0 unless that is over half of the shorter, so that one may be the other after an edit.
func likeness(line string, others ...string) (most int) {
	line = strings.TrimSpace(line)
	for _, other := range others {
		other = strings.TrimSpace(other)
		if kept := len(line) - len(repeat.Narrow(workspace.Change{Old: line, New: other}).Old); 2*kept > min(len(line), len(other)) {
			most = max(most, kept)
		}
	}
	return most
}

// firstWritten returns the first line that is not blank, or "".
func firstWritten(lines []string) string {
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }); i >= 0 {
		return lines[i]
	}
	return ""
}

func lastWritten(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if strings.TrimSpace(line) != "" {
			return line
		}
	}
	return ""
}

// reindents reports whether the first hunk's indentation is not the file's: tabs
// and spaces are exchanged, or the whole region has moved, from its first line on.
func reindents(shown, answer []string, h workspace.Hunk) bool {
	indents := func(old, next []string) (a, b string) {
		a, b = firstWritten(old), firstWritten(next)
		if a == "" || b == "" {
			return "", ""
		}
		return a[:len(a)-len(strings.TrimLeft(a, " \t"))], b[:len(b)-len(strings.TrimLeft(b, " \t"))]
	}
	old, next := indents(shown[h.Start:h.End], answer[h.ReplStart:h.ReplEnd])
	top, nextTop := indents(shown, answer)
	return !strings.HasPrefix(old, next) && !strings.HasPrefix(next, old) || len(next) < len(old) && len(nextTop) < len(top)
}

// withoutNoise drops, from each end of hunks, those that change only white space
// or copy the lines beyond the region.
func (s *scene) withoutNoise(shown, answer []string, hunks []workspace.Hunk) []workspace.Hunk {
	if squeezed(shown...) == squeezed(answer...) {
		return nil
	}
	span := s.region.Span
	noise := func(h workspace.Hunk) bool {
		added, lines := squeezed(answer[h.ReplStart:h.ReplEnd]...), h.ReplEnd-h.ReplStart
		return added == squeezed(shown[h.Start:h.End]...) ||
			h.End == 0 && added == squeezed(s.region.Lines(span.First-lines, span.First)) ||
			h.Start == len(shown) && added == squeezed(s.region.Lines(span.End, span.End+lines))
	}
	for len(hunks) > 0 && noise(hunks[0]) {
		hunks = hunks[1:]
	}
	for len(hunks) > 0 && noise(hunks[len(hunks)-1]) {
		hunks = hunks[:len(hunks)-1]
	}
	return hunks
}

func squeezed(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, "")), "")
}

// written counts the lines that are not blank.
func written(lines []string) (count int) {
	for _, line := range lines {
		count += min(1, len(strings.TrimSpace(line)))
	}
	return count
}

func keepsALine(shown, answer []string) bool {
	return slices.ContainsFunc(answer, func(line string) bool { return strings.TrimSpace(line) != "" && slices.Contains(shown, line) })
}

// leavesOut reports whether a hunk has fewer lines than before. At an end of the
// region, that is more likely a model that stopped early than a deletion.
func leavesOut(h workspace.Hunk) bool { return h.ReplEnd-h.ReplStart < h.End-h.Start }

// inFile returns the change of whole lines that starts at a line of the shown
// region, and whether the guards left all of them alone.
func (s *scene) inFile(line int, old, next string) (c workspace.Change, clear bool) {
	r := s.region
	c.Start = r.LineStart(r.Span.End)
	for _, segment := range r.Segments() {
		lines := len(workspace.SplitLines(segment.Shown))
		if line < lines {
			c.Start = segment.Start
			break
		}
		line -= lines
	}
	first := r.LineAt(c.Start)
	c.Old = r.Slice(c.Start, r.LineStart(first+strings.Count(old, "\n")))
	if line > 0 || endLine(workspace.LF(c.Old)) != old {
		return c, false
	}
	if end := c.Start + len(c.Old); end == r.Len() && end > 0 && !workspace.EndsLine(r.Slice(end-1, end)) {
		next = strings.TrimSuffix(next, "\n") // The file's last line keeps its lack of an ending.
		if old == "" {
			next = "\n" + next
		}
	}
	c.New = workspace.WithEndings(next, r.LineEnding())
	return c, true
}

// undoes reports whether c, a change of whole lines, brings back a line that the
// edit removed, or only removes lines that it added.
func undoes(c workspace.Change, e recent.Edit) bool {
	if c.Start > e.Now+len(e.New) || c.Start+len(c.Old) < e.Now {
		return false
	}
	among := func(lines []string) func(string) bool {
		return func(line string) bool { return slices.Contains(lines, line) }
	}
	added, removed := linesOnlyIn(c.New, c.Old), linesOnlyIn(c.Old, c.New)
	return slices.ContainsFunc(added, among(linesOnlyIn(e.Old, e.New))) ||
		len(added) == 0 && slices.ContainsFunc(removed, among(linesOnlyIn(e.New, e.Old)))
}

// linesOnlyIn lists the lines that text has more often than other, without their white space.
func linesOnlyIn(text, other string) (lines []string) {
	spare := map[string]int{}
	for _, line := range workspace.SplitLines(other) {
		spare[squeezed(line)]++
	}
	for _, line := range workspace.SplitLines(text) {
		line = squeezed(line)
		spare[line]--
		if line != "" && spare[line] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}
