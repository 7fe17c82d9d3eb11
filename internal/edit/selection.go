package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// selection is the text to replace, in terms of what the model is shown.
type selection struct {
	*workspace.Excerpt
	start, end int                 // in the file
	segments   []workspace.Segment // the whole lines that it touches
	head, text string              // shown: what comes before it in those lines, and itself
	tail       string

	above, below string // shown: the other lines
}

// newSelection widens a selection that ends inside text which a guard rewrote.
func newSelection(excerpt *workspace.Excerpt, start, end int) *selection {
	sel := &selection{Excerpt: excerpt, start: start, end: end}
	for _, seg := range excerpt.Segments() {
		segEnd := seg.Start + len(seg.Original)
		atCursor := start == end && seg.Start <= start && (start < segEnd || start == segEnd && !workspace.EndsLine(seg.Original))
		if seg.Start < end && start < segEnd || atCursor && seg.Original != "" || seg.Original == "" && start < seg.Start && seg.Start < end {
			sel.segments = append(sel.segments, seg)
		} else if len(sel.segments) == 0 {
			sel.above += workspace.LF(seg.Shown)
		} else {
			sel.below += workspace.LF(seg.Shown)
		}
	}
	if len(sel.segments) == 0 { // The cursor is on the empty last line.
		sel.segments = []workspace.Segment{{Start: start}}
	}
	first, last := sel.segments[0], sel.segments[len(sel.segments)-1]
	if first.Rewritten {
		sel.start = first.Start
	}
	if last.Rewritten {
		sel.end = max(end, last.Start+len(workspace.TrimEnding(last.Original)))
	}
	var shown strings.Builder
	for _, seg := range sel.segments {
		shown.WriteString(seg.Shown)
	}
	sel.head, sel.tail = workspace.LF(first.Original[:sel.start-first.Start]), workspace.LF(last.Original[sel.end-last.Start:])
	text := strings.TrimPrefix(workspace.LF(shown.String()), sel.head)
	sel.text = strings.TrimSuffix(text, sel.tail)
	if sel.text == text {
		sel.tail = "" // The guard removed the line.
	}
	return sel
}

func (sel *selection) prompt(instruction string) string {
	first, last := sel.LineAt(sel.start)+1, sel.Text.Span(sel.start, sel.end).End
	var p strings.Builder
	fmt.Fprintf(&p, "File %s, from line %d:\n%s\n\n", display.Line(sel.Name, 1024), sel.Span.First+1, display.Fenced(sel.LanguageID, workspace.LF(sel.Shown)))
	if sel.text == "" {
		fmt.Fprintf(&p, "The selection is empty, so your text is inserted in line %d", first)
	} else {
		fmt.Fprintf(&p, "The selection is in lines %d-%d", first, last)
	}
	if strings.TrimSpace(sel.head) != "" {
		fmt.Fprintf(&p, ". It starts at character %d of its line", len([]rune(sel.head))+1)
	}
	if sel.text != "" {
		p.WriteString(":\n" + display.Fenced(sel.LanguageID, sel.text))
	}
	return p.String() + "\n\nInstruction: " + instruction
}

// draft turns the model's answer into changes to the file. With fix, the answer
// may stand for lines around the selection too.
func (sel *selection) draft(result *inference.Result, fix bool) (d draft, err error) {
	if result.Usage != nil && result.Usage.FinishReason == extension.FinishLength {
		return d, errCutOff
	}
	answer, fenced, err := extract(workspace.LF(result.Text), sel.text, isProse(sel.File))
	if errors.Is(err, errEmpty) && result.Reasoning != "" {
		err = errOnlyReasoning
	}
	if err != nil {
		return d, err
	}
	if lostOwnTag(result.Text, result.Reasoning, sel.text) {
		return d, errOwnTag
	}
	if !isProse(sel.File) {
		if isPatch(answer, sel.text) {
			return d, errPatch
		}
		whole := !fenced || answer == workspace.LF(result.Text)
		if answer, d.warnings = sel.undressed(answer); whole && mayHoldTalk(answer, sel.text) {
			d.warnings = append(d.warnings, "The answer is not one code block, so all of it was taken. Check that it holds no talk or markup.")
		}
	}
	d.file, d.onlyComment = sel.Excerpt, isOnlyComment(answer, isProse(sel.File))
	if words := len(wordsIn(sel.text)); !fenced && words > 3 && sharedWords(answer, sel.text)*4 < words && isSentence(strings.TrimSpace(answer)) {
		d.warnings = append(d.warnings, "The answer has no code block and little of the selection. Check that it is not the model talking.")
	}
	wide, answer := sel.coveredBy(d.withoutNumbers(bom.Trim(answer)), fix)
	answer = fit(answer, bom.Trim(wide.head), wide.text, wide.tail)
	d.changes, err = changesFor(sel.Excerpt, workspace.SplitLines(wide.above), wide.segments, wide.head+answer+wide.tail)
	d.returned = wide.segments
	outside := false
	for i, c := range d.changes { // The rest of a line is not the selection's to guard.
		d.changes[i] = c.Trim(max(0, wide.start-c.Start), max(0, c.Start+len(c.Old)-wide.end))
		outside = outside || wide != sel && (c.Start < sel.LineStart(sel.LineAt(sel.start)) || c.Start > sel.end)
	}
	if outside && !fix {
		d.warnings = append(d.warnings, "The model also changed lines outside the selection.")
	}
	return d, err
}

// coveredBy returns what an answer stands for, so that nothing which it repeats
// is doubled: the selection, with the repeats dropped, or a wider one.
func (sel *selection) coveredBy(answer string, fix bool) (*selection, string) {
	if isBlank(answer) {
		return sel, answer
	}
	var lines []string
	segments, selected := sel.Segments(), stretch{-1, 0}
	for i, seg := range segments {
		lines = append(lines, workspace.TrimEnding(bom.Trim(workspace.LF(seg.Shown))))
		if seg == sel.segments[0] {
			selected = stretch{i, i + len(sel.segments)}
		}
	}
	bare := answer
	if selected.first >= 0 {
		answer = inPlace(lines, selected, answer)
	}
	rest := withoutEcho(answer, sel.above+sel.head, sel.text, sel.tail+sel.below)
	if rest != answer {
		bare = rest
	}
	if selected.first < 0 || rest != answer && !fix {
		return sel, bare
	}
	var wide stretch
	var text string
	if fix {
		wide, text = fixed(sel.String(), lines, selected, answer)
	} else {
		wide, text = widen(lines, selected, answer)
	}
	if wide == selected || !fix && !repeatsBothSides(lines, selected, wide, answer) && !repeatsOneSide(lines, selected, wide, answer) {
		return sel, bare
	}
	start, last := segments[wide.first].Start, segments[wide.end-1]
	if start == 0 && bom.Has(sel.Original) {
		start = len(bom.Mark)
	}
	return newSelection(sel.Excerpt, start, last.Start+len(last.Original)), text
}

// checkCut refuses a request in which a guard rewrote a line that the selection
// cuts. The guard may not recognise the piece, which is quoted by itself.
func (sel *selection) checkCut(_ *inference.Model, request *extension.Request) error {
	knows := seen.Request(*request).Lines(sel.File)
	for i, rest := range []string{sel.head, sel.tail} {
		seg := sel.segments[i*(len(sel.segments)-1)]
		if strings.TrimSpace(rest) != "" && !seg.Rewritten && !knows(seg.Shown) {
			return fmt.Errorf("no edit was asked for: a guard rewrote line %d of %s, which the selection cuts; select whole lines",
				sel.LineAt(seg.Start)+1, sel.Name)
		}
	}
	return nil
}
