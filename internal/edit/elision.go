package edit

import (
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

var (
	// The groups of each comment hold its words.
	lineComment   = pattern(`^(?://+|#+(?:\s|$)|#+\.\.|--\s|/\*+|\{/\*|<!--|;+\s|%\s|\(\*|\*(?:\s|/|$))\s*(.*)`)
	proseComment  = pattern(`^(?:<!--(.*)|[*_]*[\[(（]([^\[\]()]*)[\])）][*_]*$)`)
	innerComment  = pattern(`/\*(.*?)\*/|<!--(.*?)-->|\s(?://|#)(.*)`)
	leadingDots   = pattern(`^[\[(]?\s*(\.{3,}($|[\s\])*/-])|…)`)
	dotsInComment = pattern(`^\s*(\.\.|…)`)
	leftForLater  = pattern(`\b(TODO|FIXME)\b`)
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

// checkElision looks for a new comment where code has gone. It refuses one that
// starts with an ellipsis, or that no code follows, and warns of the others.
// If quoted is set, the model spelled out what it removes, so only an ellipsis is refused.
func checkElision(changes []workspace.Change, prose, quoted bool) (warnings []string, err error) {
	removed, added, netLoss := map[string]bool{}, map[string]bool{}, 0
	isCode := func(line string) bool {
		n, noted := noteIn(line, prose)
		return line != "" && (!noted || !n.alone)
	}
	for _, c := range changes {
		for _, line := range trimmedLines(c.Old) {
			removed[line] = true
			if isCode(line) {
				netLoss++
			}
		}
		for _, line := range trimmedLines(c.New) {
			n, _ := noteIn(line, prose)
			added[line], added[n.words] = true, true // Code that is commented out is not lost.
			if isCode(line) {
				netLoss--
			}
		}
	}
	for _, c := range changes {
		gone, fresh, lines := 0, 0, workspace.SplitLines(c.New)
		for _, line := range trimmedLines(c.Old) {
			if isCode(line) && !added[line] {
				gone++
			}
		}
		for _, line := range trimmedLines(c.New) {
			if isCode(line) && !removed[line] {
				fresh++
			}
		}
		for i := 0; gone > 0 && i < len(lines); i++ {
			line := strings.TrimSpace(lines[i])
			n, noted := noteIn(line, prose)
			if !noted || removed[line] || removed[n.words] {
				continue
			}
			// A comment describes the code that follows it. One with none describes what is gone.
			last := i == len(lines)-1 || isBlank(lines[i+1]) || len(indentOf(lines[i+1])) < len(indentOf(lines[i]))
			switch {
			case n.dots && netLoss > 0, last && gone-fresh > 1 && !quoted && !leftForLater().MatchString(line):
				return nil, fmt.Errorf("the model's answer is elided: it has %q in place of code", display.Line(line, 80))
			case len(warnings) == 0 && (n.dots || gone-fresh > 1 || last && gone > fresh):
				warnings = append(warnings, fmt.Sprintf("Code is gone where %q was added. Check that the model did not leave it out.", display.Line(line, 80)))
			}
		}
	}
	return warnings, nil
}

func trimmedLines(text string) []string {
	lines := workspace.SplitLines(text)
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return lines
}
