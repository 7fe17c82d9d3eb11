package tool

import (
	"context"
	"errors"
	"fmt"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/edit"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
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
		All  bool    `json:"replace_all"`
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
	p, err := edit.Replace(ctx, e.Draft, e.Gen, u, edit.Replacement{Old: args.Old, New: *args.New, All: args.All}, e.Seen)
	if err != nil && e.unreadable(u) { // The error may quote the file.
		_, name := e.Workspace.RootOf(u)
		return Plan{}, fmt.Errorf("no edit was made, and the user's permissions restrict reading %s, so only read_file can show why", name)
	}
	if err != nil {
		return Plan{}, err
	}
	// The model is told how the changed lines now read, so that it may change them again.
	return Plan{Paths: []string{workspace.PathOf(u)}, Change: p, Run: func(ctx context.Context, applied review.Applied) (string, error) {
		return "Changed " + p.File.Name + "." + e.outcome(ctx, applied, true), nil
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
	p, err := edit.Write(ctx, e.Draft, e.Gen, u, *args.Content, e.Seen)
	if err != nil {
		return Plan{}, err
	}
	return Plan{Paths: []string{workspace.PathOf(u)}, Change: p, Run: func(ctx context.Context, applied review.Applied) (string, error) {
		return "Wrote " + p.File.Name + "." + e.outcome(ctx, applied, false), nil
	}}, nil
}

// outcome tells the model what really became of a file, in sentences that follow
// one about the call. It shows the changed lines if showLines is set, and always
// where they are not what the model wrote.
func (e Env) outcome(ctx context.Context, applied review.Applied, showLines bool) (text string) {
	if applied.Altered {
		text = " The user took only some of the change, or corrected it."
	}
	result := applied.Result
	if result == nil {
		return text
	}
	e.Workspace.NoteSource(ctx, result.URI)
	switch {
	case applied.Saved:
		text += " It is saved."
	case applied.NotSaved != nil:
		text += " It is not saved: " + applied.NotSaved.Error() + "."
	default:
		text += " The user's editor has applied the change; the user saves it."
	}
	file, err := e.Workspace.AdmitAs(ctx, result.URI, result, workspace.ByServer)
	if err != nil || e.unreadable(result.URI) {
		return text
	}
	e.Seen.Wrote(file)
	switch {
	case applied.Altered || !showLines && !result.SameLines(applied.Proposed):
		proposed := &workspace.Document{Text: applied.Proposed}
		text += " Where it differs from what you wrote, it now has:\n" + ChangedLines(ctx, e.Gen, e.Seen.Record, proposed, file, extension.PurposeTool)
	case showLines:
		text += "\n" + ChangedLines(ctx, e.Gen, e.Seen.Record, applied.Before, file, extension.PurposeTool)
	}
	return text
}

// ChangedLines returns, numbered and through the loader, the lines of file from
// the first to the last that differs from before.
func ChangedLines(ctx context.Context, g *host.Generation, record *seen.Record, before *workspace.Document, file *workspace.File, purpose string) string {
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
	record.ReadChanges(before.Text, excerpt)
	return numbered(span.First, excerpt.Shown)
}
