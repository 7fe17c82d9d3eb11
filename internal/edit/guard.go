package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var errUnchanged = errors.New("the model left the text unchanged")

// changesFor returns the changes to a file when the model wants next, with LF
// endings, in place of what it was shown of segments. known is what it had
// seen.
func changesFor(file *workspace.Excerpt, segments []workspace.Segment, next string, known *seen.View) ([]workspace.Change, error) {
	var original strings.Builder
	for _, seg := range segments {
		original.WriteString(seg.Original)
	}
	ending := file.LineEnding()
	if first := segments[0].Original; workspace.EndsLine(first) {
		ending = first[len(workspace.TrimEnding(first)):]
	}
	restored, err := restore(file, segments, workspace.SplitLines(workspace.WithEndings(next, ending)))
	if err != nil {
		return nil, err
	}
	changes := workspace.LineChanges(segments[0].Start, original.String(), restored)
	if len(changes) == 0 {
		return nil, errUnchanged
	}
	if err := checkElision(changes, original.String()); err != nil {
		return nil, err
	}
	return changes, checkSeen(file, changes, known)
}

// restore puts the real text back wherever lines has what a guard made of it.
func restore(file *workspace.Excerpt, segments []workspace.Segment, lines []string) (string, error) {
	var shown []string
	for _, seg := range segments {
		shown = append(shown, workspace.SplitLines(seg.Shown)...)
	}
	hunks, out, taken := workspace.DiffLines(shown, lines), append(slices.Clone(lines), ""), make([]bool, len(lines))
	hidden := make([]string, len(out)) // lines that a guard removed, by the line that they precede
	next := 0
	for _, seg := range segments {
		at, block := moved(next, hunks), workspace.SplitLines(seg.Shown)
		if next += len(block); !seg.Rewritten {
			continue
		}
		if len(block) == 0 {
			hidden[at] += seg.Original
			continue
		}
		switch at = find(lines, block, taken, at); {
		case at >= 0:
			ended := workspace.EndsLine(lines[at+len(block)-1])
			for i := range block {
				out[at+i], taken[at+i] = "", true
			}
			if out[at] = seg.Original; !ended {
				out[at] = workspace.TrimEnding(seg.Original)
			} else if seg.Original != "" && !workspace.EndsLine(seg.Original) {
				out[at] += file.LineEnding()
			}
		case seg.Original != "":
			return "", unseen(file, seg.Start)
		}
	}
	var text strings.Builder
	for i, line := range out {
		text.WriteString(hidden[i] + line)
	}
	return text.String(), nil
}

// moved returns where a line of the old text lies in the new.
func moved(line int, hunks []workspace.Hunk) int {
	to := line
	for _, h := range hunks {
		if h.Start > line {
			break
		}
		if to = h.ReplEnd + line - h.End; line < h.End {
			to = h.ReplStart
		}
	}
	return to
}

// find returns the start of a free copy of block in lines, the one at hint if
// there is one, or -1.
func find(lines, block []string, taken []bool, hint int) int {
	same := func(a, b string) bool { return workspace.TrimEnding(a) == workspace.TrimEnding(b) }
	for i := range lines {
		at := (hint + i) % len(lines)
		if end := at + len(block); end <= len(lines) && slices.EqualFunc(lines[at:end], block, same) && !slices.Contains(taken[at:end], true) {
			return at
		}
	}
	return -1
}

func unseen(file *workspace.Excerpt, offset int) error {
	return fmt.Errorf("it would change line %d of %s, which the model was not shown as it is: a guard rewrote it, or it was never read",
		file.LineAt(offset)+1, file.Name)
}

const (
	commentStart = `^\s*(//+|#+|--|/\*+|\{/\*|<!--|;+|%|\(\*|\[|\()?\s*`
	ellipsis     = `(\.\.\.|…)`
	leftOut      = `(existing|rest|remaining|remains?|unchanged|same|omitted|previous|original|other|more|as before|brevity)`
)

var (
	// A note that stands in for code.
	elision = pattern(`(?i)` + commentStart + `(` + ellipsis + `.*\b` + leftOut + `\b|\(?` + leftOut + `\b.*` + ellipsis + `\W*$` +
		`|(the )?(rest|remainder) of (the |this |your )?(code|file|function|method|class|implementation|body|logic)\b` +
		`|(\w+ ){0,3}(remains?|stays?) (unchanged|the same)\W*$|(\w+ ){0,3}(unchanged|omitted|omitted for brevity|same as before)\W*$` +
		`|(your |keep )?(existing|previous|original) (code|implementation|logic)( here| goes here)?\W*$)`)
	commented = pattern(`^\s*(//|#|--|/\*|\{/\*|<!--|;|%|\(\*|\[|\(|\.\.\. |…)`)
	inline    = pattern(`/\*.*?\*/|<!--.*?-->|\s(//|#) *` + ellipsis + `.*`)
	dotsAlone = pattern(commentStart + ellipsis + `\s*(\*/\}?|-->|\*\)|\]|\))?\s*$`)
)

// checkElision refuses changes that put such a note where code was.
func checkElision(changes []workspace.Change, original string) error {
	if !slices.ContainsFunc(changes, func(c workspace.Change) bool { return strings.TrimSpace(c.Old) != "" }) {
		return nil
	}
	for _, c := range changes {
		added, removed := workspace.SplitLines(c.New), workspace.SplitLines(c.Old)
		for _, line := range added {
			line = strings.TrimSpace(line)
			noted := slices.ContainsFunc(append(inline().FindAllString(line, -1), line), func(note string) bool {
				return commented().MatchString(note) && !strings.Contains(original, note) &&
					(elision().MatchString(note) || dotsAlone().MatchString(note))
			})
			// Bare dots are also Python, so they count only where the text shrinks.
			if noted || dotsAlone().MatchString(line) && len(removed) > len(added) {
				return fmt.Errorf("the model's answer is elided: it has %q in place of code", display.Line(line, 80))
			}
		}
	}
	return nil
}
