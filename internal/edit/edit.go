// Package edit turns a model's answer into a proposal. It changes only lines
// that the model was shown, and puts back what the guards masked.
//
// It is part of reasonix-ls and not for outside use.
package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxSelection = 256 << 10
	// The surroundings that the model is shown, on each side.
	contextLines = 80
	contextBytes = 16 << 10
)

const byteOrderMark = "\ufeff"

const systemPrompt = `You edit text in the user's editor. You are shown part of a file, and a selection in it.
Answer with only the text that replaces the selection, in one code fence, with no explanation.
Give all of it, including what stays the same; never abbreviate. Keep the indentation. Leave out what surrounds the selection.`

// Service drafts edits of a selection.
type Service struct {
	Workspace *workspace.Workspace
	Models    *inference.Service
}

// Request asks for a selection to be rewritten.
type Request struct {
	Instruction string
	URI         uri.URI
	Snapshot    *workspace.Document // nil reads the file as it is now
	Range       *workspace.Range    // nil selects the whole text
	Model       string
	Fix         bool // the lines around Range may change too
	OnChunk     func(extension.Chunk)
}

// Draft asks the model and makes a proposal of its answer. The result is set
// whenever the model answered.
func (s *Service) Draft(ctx context.Context, g *host.Generation, r Request) (*review.Proposal, *inference.Result, error) {
	input := extension.InputPayload{Text: redact.Known(r.Instruction)}
	if _, err := host.InputReceive.Fire(ctx, g, &input); err != nil {
		return nil, nil, err
	}
	sel, err := s.load(ctx, g, r)
	if err != nil {
		return nil, nil, err
	}
	prompt := sel.prompt(sel.guardInstruction(ctx, g, input.Text))
	approve := func(model *inference.Model, final *extension.Request) error {
		guardQuotes(prompt, final)
		return sel.checkCut(model, final)
	}
	result, err := s.Models.Run(ctx, g, inference.Call{
		Purpose: extension.PurposeEdit, Model: r.Model, URI: string(r.URI), OnChunk: r.OnChunk, Approve: approve,
		Request: extension.Request{Messages: []extension.Message{
			{Role: extension.RoleSystem, Content: systemPrompt},
			{Role: extension.RoleUser, Content: prompt},
		}},
	})
	if err != nil {
		return nil, nil, err
	}
	changes, err := sel.changes(r.Instruction, result)
	if err != nil {
		return nil, result, fmt.Errorf("no edit was made: %w", err)
	}
	return review.Change(display.Line(r.Instruction, 80), sel.File, changes), result, nil
}

func (s *Service) load(ctx context.Context, g *host.Generation, r Request) (*selection, error) {
	file, err := s.Workspace.AdmitToChange(ctx, r.URI, workspace.ByUser)
	if r.Snapshot != nil && (err == nil || errors.Is(err, fs.ErrNotExist)) { // The range is of the text as it was.
		file, err = s.Workspace.AdmitAs(ctx, r.URI, r.Snapshot, workspace.ByUser)
	}
	if err != nil {
		return nil, err
	}
	if err := file.CheckSync(file.Name); err != nil {
		return nil, err
	}
	start, end := 0, file.Len()
	if r.Range != nil {
		start, end = file.Offsets(*r.Range, s.Workspace.Encoding)
	}
	if n := len(byteOrderMark); start == 0 && file.Len() >= n && file.Slice(0, n) == byteOrderMark {
		start, end = n, max(n, end)
	}
	if end-start > maxSelection {
		return nil, fmt.Errorf("the selection is larger than %d KiB; select less", maxSelection>>10)
	}
	span := file.Span(start, end)
	span.First = max(span.First-contextLines, min(span.First, file.LineAt(max(0, start-contextBytes))+1), 0)
	if start <= contextBytes && file.LineAt(start) <= contextLines {
		span.First = 0
	}
	span.End = min(span.End+contextLines, max(span.End, file.LineAt(min(file.Len(), end+contextBytes))+1))
	excerpt, err := file.Load(ctx, g, extension.PurposeEdit, span)
	if err != nil {
		return nil, err
	}
	return newSelection(excerpt, start, end), nil
}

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
	if sel.text, _ = strings.CutSuffix(text, sel.tail); sel.text == text {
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

// changes turns the model's answer into changes to the file.
func (sel *selection) changes(instruction string, result *inference.Result) ([]workspace.Change, error) {
	if result.Usage != nil && result.Usage.FinishReason == extension.FinishLength {
		return nil, errCutOff
	}
	answer, err := extract(workspace.LF(result.Text), sel.text, isProse(sel.LanguageID))
	if errors.Is(err, errEmpty) && result.Reasoning != "" {
		err = errOnlyReasoning
	}
	if err != nil {
		return nil, err
	}
	if lostOwnTag(result.Text, result.Reasoning, sel.text) {
		return nil, errOwnTag
	}
	answer = withoutEcho(strings.TrimPrefix(answer, byteOrderMark), sel.above+sel.head, sel.text, sel.tail+sel.below)
	answer = fit(answer, strings.TrimPrefix(sel.head, byteOrderMark), sel.text, sel.tail, !mentionsIndentation(instruction))
	changes, err := changesFor(sel.Excerpt, sel.segments, sel.head+answer+sel.tail, seen.Request(result.Sent))
	for i, c := range changes { // The rest of a line is not the selection's to guard.
		changes[i] = c.Trim(max(0, sel.start-c.Start), max(0, c.Start+len(c.Old)-sel.end))
	}
	return changes, err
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
