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

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/inference"
	"github.com/reasonix-ls/reasonix-ls/internal/redact"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/sources"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	maxSelection = 256 << 10
	// The surroundings that the model is shown, on each side.
	contextLines = 80
	contextBytes = 16 << 10
)

const systemPrompt = `You edit text in the user's editor. You are shown part of a file, and a selection in it.
Answer with only the text that replaces the selection, in one code fence, with no explanation.
Give all of it, including what stays the same; never abbreviate. Keep the indentation.
To delete the selection, answer with an empty fence. `

// The two endings of the system prompt.
const (
	onlySelection = `Leave out what surrounds the selection.`
	roomToFix     = `If the fix needs a change elsewhere in the part shown, such as an import, widen your answer:
give every line from there through the selection, and start and end with a line that stays the same.`
)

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
	OnRetry     func(providers.Retry)
}

// Draft asks the model and makes a proposal of its answer. The result is set
// whenever the model answered.
func (s *Service) Draft(ctx context.Context, g *host.Generation, r Request) (*review.Proposal, *inference.Result, error) {
	ctx, _ = sources.Gather(ctx)
	input := extension.InputPayload{Text: redact.Known(r.Instruction)}
	if _, err := host.InputReceive.Fire(ctx, g, &input); err != nil {
		return nil, nil, err
	}
	masks := s.Workspace.Masks.Within(nil, r.Instruction)
	masks.LearnMarked(r.Instruction, input.Text)
	sel, err := s.load(workspace.WithMasks(ctx, masks), g, r)
	if err != nil {
		return nil, nil, err
	}
	prompt := sel.prompt(sel.maskInstruction(ctx, g, input.Text))
	approve := func(model *inference.Model, final *extension.Request) error {
		maskQuotes(prompt, final)
		return sel.checkCut(model, final)
	}
	system := systemPrompt + onlySelection
	if r.Fix {
		system = systemPrompt + roomToFix
	}
	result, err := s.Models.Run(ctx, g, inference.Call{
		Purpose: extension.PurposeEdit, Model: r.Model, URI: string(r.URI), OnChunk: r.OnChunk, OnRetry: r.OnRetry, Approve: approve,
		Request: extension.Request{Messages: []extension.Message{
			{Role: extension.RoleSystem, Content: system},
			{Role: extension.RoleUser, Content: prompt},
		}},
	})
	if err != nil {
		return nil, nil, err
	}
	for _, sent := range result.Sent.Messages {
		if sent.Role == extension.RoleUser { // A guard at a later point may have masked more.
			sel.Masks.LearnMarked(prompt, sent.Content)
		}
	}
	d, err := sel.draft(result, r.Fix)
	d.instruction = r.Instruction
	var proposal *review.Proposal
	if err == nil {
		proposal, err = d.propose(display.Line(r.Instruction, 80), seen.Request(result.Sent))
	}
	if err != nil {
		return nil, result, fmt.Errorf("no edit was made: %w", err)
	}
	return proposal, result, nil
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
	if start == 0 && file.HasBOM() {
		start, end = len(bom.Mark), max(len(bom.Mark), end)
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
