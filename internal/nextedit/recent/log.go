// Package recent joins a document's keystrokes into its latest edits.
//
// It is part of reasonix-ls and not for outside use.
package recent

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxEdits       = 32       // the oldest gives way
	maxEditBytes   = 16 << 10 // on each side; a larger edit empties the log
	maxAroundBytes = 256
)

// Edit is whole lines before and after some keystrokes. Its Start is an offset in
// the text that the edits before it had left.
type Edit struct {
	workspace.Change
	Above, Below string // the lines around it, or as much of them as is near
	Time         uint64 // of its last keystroke, by the clock given to [Log.Record]
	Now          int    // where it starts in the present text
}

// Log holds one document's latest edits. Taking them back, the last first, gives
// each text that the document had between them.
type Log struct {
	done []Edit
	open []typing // in the order of the text, with no line in two of them
}

// typing is an edit that the next keystroke may continue. There is one for each
// of the editor's cursors. Its offsets are those of the present text.
type typing struct {
	start, end int
	old        string
	from, to   int // the last keystroke left the cursor between these
	time       uint64
}

// Record adds the changes of one message from the editor, which turned before
// into after. Each has the offsets of the text that the one before it left.
func (l *Log) Record(before, after workspace.Text, changes []workspace.Change, time uint64) {
	for i, c := range changes {
		if i > 0 {
			last := changes[i-1]
			before = before.Replace(last.Start, last.Start+len(last.Old), last.New)
		}
		l.add(before, c, time)
	}
	l.finish(after, func(t typing) bool { return t.time != time })
}

// Finish keeps the next keystroke from joining an edit.
func (l *Log) Finish(text workspace.Text) { l.finish(text, func(typing) bool { return true }) }

func (l *Log) add(text workspace.Text, c workspace.Change, time uint64) {
	end, growth := c.Start+len(c.Old), len(c.New)-len(c.Old)
	at := slices.IndexFunc(l.open, func(t typing) bool { return t.start <= c.Start && end < t.end && t.continuedBy(text, c) })
	if at < 0 {
		at = l.begin(text, c)
	}
	t := &l.open[at]
	t.end, t.to, t.time = t.end+growth, c.Start+len(c.New), time
	t.from = t.to
	if opensLine(c) {
		t.from = c.Start
	}
	if max(len(t.old), t.end-t.start) > maxEditBytes {
		*l = Log{}
		return
	}
	for i := at + 1; i < len(l.open); i++ {
		t := &l.open[i]
		t.start, t.end, t.from, t.to = t.start+growth, t.end+growth, t.from+growth, t.to+growth
	}
}

// opensLine reports whether c only makes room for a new line. Such a change doesn't
// tell where the cursor is: editors put the line break before or after it, or both.
func opensLine(c workspace.Change) bool {
	return c.Old == "" && strings.Contains(c.New, "\n") && !strings.ContainsFunc(c.New, unicode.IsLetter)
}

// continuedBy reports whether c touches the line of the last keystroke, or opens the next.
func (t typing) continuedBy(text workspace.Text, c workspace.Change) bool {
	between := text.Slice(t.to, c.Start) + text.Slice(c.Start+len(c.Old), t.from) // One is empty.
	if opensLine(c) && c.Start > t.to {
		between = workspace.TrimEnding(between)
	}
	return !strings.ContainsAny(between, "\r\n")
}

// begin opens an edit for the lines that c touches, and returns its index. An open
// edit that shares a line becomes a part of it, or is finished if c is not at its cursor.
func (l *Log) begin(text workspace.Text, c workspace.Change) int {
	start, end := text.LineStart(text.LineAt(c.Start)), text.LineStart(text.LineAt(c.Start+len(c.Old))+1)
	if len(l.open) >= maxEdits {
		l.Finish(text)
	}
	shares := func(t typing) bool {
		return t.start < end && start < t.end || t.start == start || t.start == end && end == text.Len()
	}
	l.finish(text, func(t typing) bool { return shares(t) && !t.continuedBy(text, c) })
	var old strings.Builder
	next, copied := typing{start: start}, start
	for _, t := range l.open {
		if shares(t) {
			old.WriteString(text.Slice(copied, t.start) + t.old)
			next.start, copied = min(next.start, t.start), t.end
		}
	}
	old.WriteString(text.Slice(copied, end))
	next.end, next.old = max(end, copied), old.String()
	l.open = slices.DeleteFunc(l.open, shares)
	at, _ := slices.BinarySearchFunc(l.open, next.start, func(t typing, start int) int { return cmp.Compare(t.start, start) })
	l.open = slices.Insert(l.open, at, next)
	return at
}

// finish moves the open edits that are over to the done ones, which come before all that stay open.
func (l *Log) finish(text workspace.Text, over func(typing) bool) {
	growth, kept := 0, l.open[:0]
	for _, t := range l.open {
		if !over(t) {
			growth, kept = growth+t.end-t.start-len(t.old), append(kept, t)
		} else if next := text.Slice(t.start, t.end); next != t.old {
			above := text.Slice(max(t.start-maxAroundBytes, text.LineStart(text.LineAt(t.start)-1)), t.start)
			below := text.Slice(t.end, min(t.end+maxAroundBytes, text.LineStart(text.LineAt(t.end)+1)))
			l.done = append(l.done, Edit{Change: workspace.Change{Start: t.start - growth, Old: t.old, New: strings.Clone(next)},
				Above: strings.Clone(above), Below: strings.Clone(below), Time: t.time})
		}
	}
	l.open, l.done = kept, slices.Delete(l.done, 0, max(0, len(l.done)-maxEdits))
}

// Edits lists the edits that led to text, the oldest first.
func (l *Log) Edits(text workspace.Text) []Edit {
	all := Log{slices.Clone(l.done), slices.Clone(l.open)}
	all.Finish(text)
	for i, e := range all.done {
		all.done[i].Now = e.Start
		for j := range i {
			if earlier := &all.done[j]; earlier.Now > e.Start {
				earlier.Now = max(e.Start, earlier.Now+len(e.New)-len(e.Old))
			}
		}
	}
	return all.done
}
