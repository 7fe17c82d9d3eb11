package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// masked is some lines that a guard rewrote together, or alike.
type masked struct {
	start      int // of original, in the file
	original   string
	first, end int // the lines that were shown for it
}

// maskedIn lists what the guards rewrote, and returns the lines shown, behind above.
func maskedIn(above []string, segments []workspace.Segment) (blocks []masked, shown []string) {
	shown = slices.Clone(above)
	for i, seg := range segments {
		first := len(shown)
		shown = append(shown, workspace.SplitLines(seg.Shown)...)
		switch {
		case !seg.Rewritten:
		case i > 0 && segments[i-1].Rewritten && (isBlank(seg.Shown) || sameLine(seg.Shown, segments[i-1].Shown)):
			last := &blocks[len(blocks)-1]
			last.original, last.end = last.original+seg.Original, len(shown)
		default:
			blocks = append(blocks, masked{seg.Start, seg.Original, first, len(shown)})
		}
	}
	return blocks, shown
}

// restore puts the real text back where lines has what a guard made of segments.
// above is the lines shown before them. Each secret must be in its own place.
func restore(file *workspace.Excerpt, above []string, segments []workspace.Segment, lines []string) (string, error) {
	if !slices.ContainsFunc(segments, isRewritten) {
		return strings.Join(lines, ""), nil
	}
	blocks, shown := maskedIn(above, segments)
	lines = slices.Concat(above, lines)
	pair := newPairing(shown, lines)
	out, ahead := append(slices.Clone(lines), ""), map[int]string{}
	for _, b := range blocks {
		at, err := pair.place(b)
		end := at + b.end - b.first
		switch {
		case err != nil && b.original == "": // The guard only added these lines.
		case err != nil || at < len(above) || !slices.Equal(out[at:end], lines[at:end]):
			return "", misplaced(file, b, err)
		case at == end && at > 0 && !workspace.EndsLine(lines[at-1]):
			ahead[at] += file.LineEnding() + b.original
		case at == end:
			ahead[at] += b.original
		default:
			clear(out[at:end])
			out[at] = b.original
			if !workspace.EndsLine(lines[end-1]) {
				out[at] = workspace.TrimEnding(b.original)
			} else if b.original != "" && !workspace.EndsLine(b.original) {
				out[at] += file.LineEnding()
			}
		}
	}
	var text strings.Builder
	for i := len(above); i < len(out); i++ {
		text.WriteString(ahead[i] + out[i])
	}
	return text.String(), nil
}

func misplaced(file *workspace.Excerpt, b masked, cause error) error {
	if cause == nil {
		cause = errMoved
	}
	return fmt.Errorf("line %d of %s holds text that a guard rewrote, and %w; leave that line as it was shown, under the same heading",
		file.LineAt(b.start)+1, file.Name, cause)
}

func isRewritten(seg workspace.Segment) bool { return seg.Rewritten }

func sameLine(a, b string) bool { return workspace.TrimEnding(a) == workspace.TrimEnding(b) }

// checkHomes refuses changes that put a masked line under another heading. Those
// among returned were placed by [restore] already.
func checkHomes(file *workspace.Excerpt, changes []workspace.Change, returned []workspace.Segment) error {
	if file.Original == file.Shown {
		return nil
	}
	text := file.With(changes)
	end := text.Len() - (file.Len() - file.LineStart(file.Span.End))
	before := workspace.NewOutline(workspace.SplitLines(file.Original))
	after := workspace.NewOutline(workspace.SplitLines(text.Slice(file.LineStart(file.Span.First), end)))
	growth := 0
	for _, seg := range file.Segments() {
		for ; len(changes) > 0 && changes[0].Start+len(changes[0].Old) <= seg.Start; changes = changes[1:] {
			growth += len(changes[0].New) - len(changes[0].Old)
		}
		_, placed := slices.BinarySearchFunc(returned, seg.Start, func(s workspace.Segment, start int) int { return s.Start - start })
		touched := placed || len(changes) > 0 && changes[0].Start <= seg.Start
		if seg.Rewritten && seg.Original != "" && !touched &&
			before.Rehomed(file.LineAt(seg.Start)-file.Span.First, after, text.LineAt(seg.Start+growth)-file.Span.First) {
			return misplaced(file, masked{start: seg.Start}, errMoved)
		}
	}
	return nil
}
