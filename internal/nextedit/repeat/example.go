package repeat

import (
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/nextedit/recent"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxLineBytes = 1 << 10 // a longer line is not one that a person edits
	maxLines     = 64      // of an edit that is taken apart
)

type kind int

const (
	inLine      kind = iota // some tokens are replaced, inserted or deleted
	addLines                // new is whole lines
	deleteLines             // old is one line, without its indentation and ending
)

// change is what the user did, wherever they did it.
type change struct {
	kind     kind
	old, new string
}

// example is one place where the user made a change.
type example struct {
	change
	context
	at       int      // where its line starts in the edit's new text
	with     []change // all that were made in that line
	reshapes bool     // together they changed its [syntaxOf]
}

// context is the text on each side of a change: the rest of its line, without
// indentation and between line feeds, or the lines around those that are added.
type context struct{ left, right string }

func contextIn(line string, start, end int) context {
	return context{"\n" + strings.TrimLeft(line[:start], " \t"), workspace.TrimEnding(line[end:]) + "\n"}
}

func contextBetween(above, below string) context {
	return context{"\n" + workspace.TrimEnding(above) + "\n", workspace.TrimEnding(below) + "\n"}
}

// examplesIn takes an edit apart into its changes.
func examplesIn(e recent.Edit) (examples []example) {
	old, next := workspace.SplitLines(e.Old), workspace.SplitLines(e.New)
	if max(len(old), len(next)) > maxLines {
		return nil
	}
	around := append(append([]string{e.Above}, next...), e.Below)
	for _, h := range workspace.DiffLines(old, next) {
		at := len(strings.Join(next[:h.ReplStart], ""))
		between := contextBetween(around[h.ReplStart], around[h.ReplEnd+1])
		switch added := strings.Join(next[h.ReplStart:h.ReplEnd], ""); {
		case h.Start == h.End && hasWord(added):
			examples = append(examples, example{change: change{addLines, "", workspace.LF(added)}, context: between, at: at})
		case h.End == h.Start+1 && added == "" && hasWord(old[h.Start]):
			examples = append(examples, example{change: change{deleteLines, strings.TrimSpace(old[h.Start]), ""}, context: between, at: at})
		case h.End-h.Start == h.ReplEnd-h.ReplStart:
			for i, line := range next[h.ReplStart:h.ReplEnd] {
				examples, at = append(examples, examplesInLine(old[h.Start+i], line, at)...), at+len(line)
			}
		}
	}
	return examples
}

func examplesInLine(old, next string, at int) (examples []example) {
	old, next = workspace.TrimEnding(old), workspace.TrimEnding(next)
	if max(len(old), len(next)) > maxLineBytes {
		return nil
	}
	a, b := tokens(old), tokens(next)
	changeIn := func(h workspace.Hunk) change {
		return change{inLine, strings.Join(a[h.Start:h.End], ""), strings.Join(b[h.ReplStart:h.ReplEnd], "")}
	}
	oneRename := func(h, other workspace.Hunk) bool { return changeIn(h).isRename() && changeIn(h) == changeIn(other) }
	var hunks []workspace.Hunk
	for _, h := range workspace.DiffLines(a, b) {
		if last := len(hunks) - 1; last >= 0 && !hasWord(strings.Join(a[hunks[last].End:h.Start], "")) && !oneRename(h, hunks[last]) {
			hunks[last].End, hunks[last].ReplEnd = h.End, h.ReplEnd // Only punctuation parts them.
		} else {
			hunks = append(hunks, h)
		}
	}
	for _, h := range hunks {
		c := changeIn(h)
		if start := len(strings.Join(a[:h.Start], "")); strings.TrimSpace(c.old+c.new) != "" {
			examples = append(examples, example{change: c, context: contextIn(old, start, start+len(c.old)), at: at})
		}
	}
	var all []change
	for _, x := range examples {
		all = append(all, x.change)
	}
	reshapes := syntaxOf(old) != syntaxOf(next)
	for i := range examples {
		examples[i].with, examples[i].reshapes = all, reshapes
	}
	return examples
}

// shared returns the whole tokens next to the change that both contexts have.
func (c context) shared(other context) context {
	return context{c.left[len(c.left)-sharedEnd(c.left, other.left):], c.right[:sharedStart(c.right, other.right)]}
}

// holds reports whether c starts, on each side of the change, with all of part.
func (c context) holds(part context) bool {
	return strings.HasSuffix(c.left, part.left) && !insideToken(c.left, len(c.left)-len(part.left)) &&
		strings.HasPrefix(c.right, part.right) && !insideToken(c.right, len(part.right))
}

// callee returns the word before the innermost parenthesis that is open at the change, or "".
func (c context) callee() string {
	depth := 0
	for i := len(c.left) - 1; i >= 0; i-- {
		switch c.left[i] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth < 0 {
			return c.left[len(strings.TrimRightFunc(c.left[:i], inWord)):i]
		}
	}
	return ""
}
