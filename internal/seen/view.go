package seen

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// View is what the model had seen when it gave one answer. What that answer's
// own calls read is not part of it, but what they write is.
type View struct {
	*Record
	answer string                 // its digest
	held   func() map[string]bool // the digests of the conversation's messages
	sent   func() lines           // the request, after every guard
}

// Answered returns the view of the last of messages, which answered sent.
func (r *Record) Answered(messages []extension.Message, sent extension.Request) *View {
	r.pending, r.others, messages = nil, map[version][]Range{}, slices.Clone(messages)
	return &View{Record: r, answer: digestOf(messages[len(messages)-1]),
		sent: sync.OnceValue(func() lines { return linesOf(sent.Messages) }),
		held: sync.OnceValue(func() map[string]bool {
			held := map[string]bool{}
			for _, m := range messages {
				held[digestOf(m)] = true
			}
			return held
		})}
}

// Request returns the view of a model that has no conversation, and is sent one request.
func Request(sent extension.Request) *View {
	return NewRecord().Answered([]extension.Message{{}}, sent)
}

func (v *View) rangesOf(file *workspace.File) []Range {
	return slices.DeleteFunc(slices.Clone(v.ranges(versionOf(file, file.Text))), func(r Range) bool { return !v.held()[r.Message] })
}

// Lines returns a test of whether the model knows some lines of a file word for
// word: they were in the request after every guard, or it wrote them itself.
func (v *View) Lines(file *workspace.File) (knows func(text string) bool) {
	own := sync.OnceValue(func() lines {
		own := lines{}
		for _, r := range v.rangesOf(file) {
			if r.Own {
				own.add(file.Lines(r.First, r.End))
			}
		}
		return own
	})
	return func(text string) bool {
		return !slices.ContainsFunc(workspace.SplitLines(text), func(line string) bool { return !v.sent().has(line) && !own().has(line) })
	}
}

// CheckWhole refuses to replace a file unless the model has seen all of it as it
// is now. A whole text from an older reading would undo what was done since.
func (v *View) CheckWhole(whole *workspace.Excerpt) error {
	now := versionOf(whole.File, whole.Text)
	ranges, knows := v.rangesOf(whole.File), v.Lines(whole.File)
	if met, ok := v.files[now.path]; ok && met.Version != now.digest && len(ranges) == 0 {
		return fmt.Errorf("%s has changed since you read it; read it again", whole.Name)
	}
	line := 0
	for _, segment := range whole.Segments() {
		for _, text := range workspace.SplitLines(segment.Original) {
			covered := slices.ContainsFunc(ranges, func(r Range) bool { return r.First <= line && line < r.End })
			line++
			if !blank(text) && (!covered || !segment.Rewritten && !knows(text)) {
				return fmt.Errorf("%s may have changed since you read it, or line %d was never read; read it again, all of it, or use edit_file", whole.Name, line)
			}
		}
	}
	return nil
}

// CheckNew refuses to make a file that has gone since the model read it, as its
// text would undo that. It refuses once: the model then knows.
func (v *View) CheckNew(file *workspace.File) error {
	read := slices.ContainsFunc(v.files[pathOf(file)].Ranges, func(r Range) bool { return !r.Own })
	if !read {
		return nil
	}
	v.Gone(file)
	return fmt.Errorf("%s was deleted or moved since you read it; write it again only if it should come back", file.Name)
}

// Plan records what the model will know of a file if its changes are made. They
// are in order, and all have the file's offsets.
func (v *View) Plan(file *workspace.File, changes []workspace.Change) {
	ranges, text, knows := slices.Clone(v.ranges(versionOf(file, file.Text))), file.Text, v.Lines(file)
	replaced := lines{}
	for _, c := range changes {
		replaced.add(c.Old)
	}
	for _, c := range slices.Backward(changes) {
		next := text.With([]workspace.Change{c})
		h := hunkOf(c, text, next)
		if h.ReplStart == h.ReplEnd && c.Old != "" { // Only this answer tells the model that the lines are gone.
			ranges = v.dependOnAnswer(ranges, h)
		}
		ranges = around(ranges, h)
		for i, line := range workspace.SplitLines(next.Lines(h.ReplStart, h.ReplEnd)) {
			if replaced[bare(line)] && !knows(line) { // It was only carried along.
				continue
			}
			if n, at := len(ranges), h.ReplStart+i; i > 0 && n > 0 && ranges[n-1].End == at && ranges[n-1].Own && ranges[n-1].Message == v.answer {
				ranges[n-1].End++
			} else {
				ranges = append(ranges, Range{at, at + 1, v.answer, true})
			}
		}
		text = next
	}
	v.add(versionOf(file, text), ranges...)
}

// PlanMove records that the lines which the model wrote in a file stay its own under a new name.
func (v *View) PlanMove(from, to *workspace.File) {
	v.add(versionOf(to, to.Text), slices.DeleteFunc(v.rangesOf(from), func(r Range) bool { return !r.Own })...)
	v.Gone(from)
}

// dependOnAnswer makes the lines beside a hunk count only together with this answer.
func (v *View) dependOnAnswer(ranges []Range, h workspace.Hunk) []Range {
	for _, line := range []int{h.Start - 1, h.End} {
		i := slices.IndexFunc(ranges, func(r Range) bool { return r.First <= line && line < r.End && v.held()[r.Message] })
		if i >= 0 {
			tied := Range{line, line + 1, v.answer, ranges[i].Own}
			ranges = append(around(ranges, workspace.Hunk{Start: line, End: line + 1, ReplEnd: line + 1}), tied)
		}
	}
	return ranges
}

// hunkOf returns the whole lines that a change touches, before and after it.
func hunkOf(c workspace.Change, before, after workspace.Text) workspace.Hunk {
	first, end := before.LineAt(c.Start), before.LineAt(c.Start+len(c.Old))
	head := before.Slice(before.LineStart(first), c.Start)
	whole := func(text string) bool { return text == "" || strings.ContainsAny(text[len(text)-1:], "\r\n") }
	if !whole(head+c.Old) || !whole(head+c.New) {
		end = min(end+1, before.LineCount())
	}
	return workspace.Hunk{Start: first, End: end, ReplStart: first, ReplEnd: end + after.LineCount() - before.LineCount()}
}
