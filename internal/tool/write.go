package tool

import (
	"context"
	"errors"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// The most of a file that [ChangedLines] shows.
const (
	maxChangedLines = 200
	maxChangedBytes = 64 << 10
)

// NotShown is what [ChangedLines] gives for lines that it can't show.
const NotShown = "(not shown; read the file again)"

func (e Env) planEditFile(ctx context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Path string  `json:"path"`
		Old  string  `json:"old_string"`
		New  *string `json:"new_string"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	u, err := e.Resolve(args.Path)
	if err != nil {
		return Plan{}, err
	}
	if args.New == nil {
		return Plan{}, errors.New("new_string is missing")
	}
	p, err := edit.Replace(ctx, e.Workspace, e.Gen, u, args.Old, *args.New, e.Sent)
	if err != nil {
		return Plan{}, err
	}
	// The model is told how the changed lines now read, so that it may change them again.
	return Plan{Paths: []string{workspace.PathOf(u)}, Change: p, Run: func(ctx context.Context, applied review.Applied) (string, error) {
		text := e.wrote(p, applied.Result)
		if file, err := e.Workspace.AdmitAs(ctx, applied.Result.URI, applied.Result, workspace.ByServer); err == nil {
			text += "\n" + ChangedLines(ctx, e.Gen, p.File.Document, file, extension.PurposeTool)
		}
		return text, nil
	}}, nil
}

func (e Env) planWriteFile(ctx context.Context, arguments []byte) (Plan, error) {
	var args struct {
		Path    string  `json:"path"`
		Content *string `json:"content"`
	}
	if err := decode(arguments, &args); err != nil {
		return Plan{}, err
	}
	u, err := e.Resolve(args.Path)
	if err != nil {
		return Plan{}, err
	}
	if args.Content == nil {
		return Plan{}, errors.New("content is missing")
	}
	p, err := edit.Write(ctx, e.Workspace, e.Gen, u, *args.Content, e.Sent)
	if err != nil {
		return Plan{}, err
	}
	// A whole text from an older reading would undo what the user did since.
	if !p.Create && e.Seen.stale(p.File.Document) {
		return Plan{}, errors.New(p.File.Name + " has changed since you read it; read it again")
	}
	return Plan{Paths: []string{workspace.PathOf(u)}, Change: p, Run: func(_ context.Context, applied review.Applied) (string, error) {
		return e.wrote(p, applied.Result), nil
	}}, nil
}

// wrote records that the model knows a file as its change left it, and returns what it is told.
func (e Env) wrote(p *review.Proposal, result *workspace.Document) string {
	e.Seen.watch(result)
	if p.Create || !e.Seen.stale(p.File.Document) {
		e.Seen.Read(&workspace.Document{URI: result.URI, Text: workspace.NewText(p.Proposed())})
	}
	return "The user's editor has applied the change to " + p.File.Name + "; the user saves it."
}

// ChangedLines returns, numbered and through the loader, the lines of file from
// the first to the last that differs from before.
func ChangedLines(ctx context.Context, g *host.Generation, before *workspace.Document, file *workspace.File, purpose string) string {
	hunks := workspace.DiffLines(workspace.SplitLines(before.String()), workspace.SplitLines(file.String()))
	if len(hunks) == 0 {
		return ""
	}
	span := workspace.LineSpan{First: max(0, hunks[0].ReplStart-1), End: hunks[len(hunks)-1].ReplEnd + 1}
	if span.End-span.First > maxChangedLines || file.LineStart(span.End)-file.LineStart(span.First) > maxChangedBytes {
		return NotShown
	}
	excerpt, err := file.Load(ctx, g, purpose, span)
	if err != nil {
		return NotShown
	}
	return numbered(span.First, excerpt.Shown)
}
