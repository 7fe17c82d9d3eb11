package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// fewLines is so little code that a model gains nothing by leaving it out.
const fewLines = 3

var (
	// The groups of each comment hold its words.
	lineComment   = lazy.Regexp(`^(?://+|#+(?:\s|$)|#+\.\.|--\s|/\*+|\{/\*|<!--|;+\s|%\s|\(\*|\*(?:\s|/|$))\s*(.*)`)
	proseComment  = lazy.Regexp(`^(?:<!--(.*)|[*_]*[\[(（]([^\[\]()]*)[\])）][*_]*$)`)
	innerComment  = lazy.Regexp(`/\*(.*?)\*/|<!--(.*?)-->|\s(?://|#)(.*)`)
	leadingDots   = lazy.Regexp(`^[\[(]?\s*(\.{3,}($|[\s\])*/-])|…)`)
	dotsInComment = lazy.Regexp(`^\s*(\.\.|…)`)
	leftForLater  = lazy.Regexp(`\b(TODO|FIXME)\b`)
)

// note is a line of an answer that may stand in for code.
type note struct {
	words string
	dots  bool // it starts with an ellipsis
	alone bool // the line has no code
}

func noteIn(line string, prose bool) (n note, ok bool) {
	comment := lineComment()
	if prose {
		comment = proseComment()
	}
	if leadingDots().MatchString(line) {
		return note{line, true, true}, true
	}
	if m := comment.FindStringSubmatch(line); m != nil {
		words := strings.TrimSpace(strings.Join(m[1:], ""))
		return note{words, dotsInComment().MatchString(strings.TrimLeft(line, "/#*-<!{;%( ")), true}, true
	}
	for _, m := range innerComment().FindAllStringSubmatch(line, -1) {
		if words := strings.Join(m[1:], ""); dotsInComment().MatchString(words) {
			return note{words: words, dots: true}, true
		}
	}
	return note{}, false
}

func isCode(line string, prose bool) bool {
	n, noted := noteIn(line, prose)
	return line != "" && (!noted || !n.alone)
}

func isOnlyComment(answer string, prose bool) bool {
	return !slices.ContainsFunc(trimmedLines(answer), func(line string) bool { return isCode(line, prose) })
}

// exchange is the lines that some changes remove and add, without their indentation.
type exchange struct {
	removed, added map[string]bool
	netLoss        int // of lines of code
}

func exchangeOf(changes []workspace.Change, prose bool) exchange {
	e := exchange{removed: map[string]bool{}, added: map[string]bool{}}
	for _, c := range changes {
		for _, line := range trimmedLines(c.Old) {
			e.removed[line] = true
		}
		for _, line := range trimmedLines(c.New) {
			n, _ := noteIn(line, prose)
			e.added[line], e.added[n.words] = true, true // Code that is commented out is not lost.
		}
		e.netLoss += codeLines(c.Old, nil, prose) - codeLines(c.New, nil, prose)
	}
	return e
}

// codeLines counts the lines of code in text that are not among except.
func codeLines(text string, except map[string]bool, prose bool) (count int) {
	for _, line := range trimmedLines(text) {
		if isCode(line, prose) && !except[line] {
			count++
		}
	}
	return count
}

// checkElision looks for a new comment where code has gone. It refuses one that
// starts with an ellipsis, or that no code follows, and warns of the others.
func (d *draft) checkElision() (warnings []string, err error) {
	prose := isProse(d.file.File)
	e := exchangeOf(d.changes, prose)
	for _, c := range d.changes {
		gone, lines := codeLines(c.Old, e.added, prose), workspace.SplitLines(c.New)
		lost := gone - codeLines(c.New, e.removed, prose)
		for i := 0; gone > 0 && i < len(lines); i++ {
			line := strings.TrimSpace(lines[i])
			n, noted := noteIn(line, prose)
			if !noted || e.removed[line] || e.removed[n.words] {
				continue
			}
			// A comment describes the code that follows it. One with none describes what is gone.
			last := i == len(lines)-1 || !leadsInto(lines[i], lines[i+1])
			if i == len(lines)-1 && lost <= fewLines {
				next := d.file.LineAt(c.Start + len(c.Old))
				last = !d.onlyComment && !leadsInto(lines[i], d.file.Lines(next, next+1))
			}
			elided := n.dots && e.netLoss > 0 || last && lost > 1 && !d.quoted && !leftForLater().MatchString(line)
			switch {
			case elided && !d.askedFor(n):
				return nil, fmt.Errorf("the model's answer is elided: it has %q in place of code", display.Line(line, 80))
			case len(warnings) == 0 && (n.dots || lost > 1 || lost > 0 && (last || i == len(lines)-1)):
				warnings = append(warnings, fmt.Sprintf("Code is gone where %q was added. Check that the model did not leave it out.", display.Line(line, 80)))
			}
		}
	}
	return warnings, nil
}

// leadsInto reports whether next continues the block that comment is in.
func leadsInto(comment, next string) bool {
	return len(wordsIn(next)) > 0 && len(indentOf(next)) >= len(indentOf(comment))
}

// askedFor reports whether the user's instruction has the words of a note: all of
// them in a row or, if the answer holds nothing else, half.
func (d *draft) askedFor(n note) bool {
	instruction, words := strings.ToLower(d.instruction), strings.ToLower(n.words)
	if d.onlyComment && !n.dots && len(wordsIn(words)) > 0 && 2*sharedWords(instruction, words) >= sharedWords(words, words) {
		return true
	}
	return words != "" && strings.Contains(instruction, words)
}

// Elides reports whether next has an ellipsis, bare or in a comment, where code of old has gone.
func Elides(old, next string) bool {
	e := exchangeOf([]workspace.Change{{Old: old, New: next}}, false)
	return e.netLoss > 0 && slices.ContainsFunc(trimmedLines(next), func(line string) bool {
		n, _ := noteIn(line, false)
		return n.dots && !e.removed[line]
	})
}
