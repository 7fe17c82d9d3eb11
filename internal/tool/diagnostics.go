package tool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxProblemsPerFile = 20
	maxProblemFiles    = 20
	maxProblemBytes    = 1000
	// NoneReported avoids saying that there are none: silence may mean clean, slow or unchecked.
	NoneReported = "[none reported]"
)

var diagnosticsSchema = extension.ToolSchema{
	Name:        "diagnostics",
	Description: "List the errors and warnings that the editor's language servers report, in one file or in all that they have checked.",
	Parameters:  []byte(`{"type":"object","properties":{"path":{"type":"string"}}}`),
}

func (e Env) diagnostics(ctx context.Context, arguments []byte) (string, error) {
	var args struct {
		Path string `json:"path"`
	}
	if err := decode(arguments, &args); err != nil {
		return "", err
	}
	from, err := e.start(ctx, cmp.Or(args.Path, "."))
	if err != nil {
		return "", err
	}
	var files []uri.URI
	if !from.folder {
		files = append(files, uri.File(e.path(from.name)))
	}
	found, err := e.Workspace.Features.Diagnostics.Diagnostics(ctx, files...)
	if err != nil {
		return "", err
	}
	found = slices.DeleteFunc(found, func(d workspace.Diagnostic) bool {
		_, err := workspace.RealName(e.path(from.name), workspace.PathOf(d.URI))
		return err != nil
	})
	return cmp.Or(e.describe(ctx, found, maxProblemFiles), NoneReported), nil
}

// Problems lists the errors and warnings that the editor knows of. One that
// can't be asked has told only those that came with its requests for code actions.
func (e Env) Problems(ctx context.Context) (string, error) {
	if e.Workspace.Features.Diagnostics != nil {
		return e.diagnostics(ctx, nil)
	}
	return cmp.Or(e.describe(ctx, e.Workspace.NotedDiagnostics(), maxProblemFiles), NoneReported), nil
}

// describe lists errors and warnings through the guards, for at most mostFiles
// files. Errors come first, and otherwise the order is kept.
func (e Env) describe(ctx context.Context, found []workspace.Diagnostic, mostFiles int) string {
	found = slices.DeleteFunc(slices.Clone(found), func(d workspace.Diagnostic) bool { return d.Severity > workspace.SeverityWarning })
	slices.SortStableFunc(found, func(a, b workspace.Diagnostic) int { return cmp.Compare(a.Severity, b.Severity) })
	files, shown, more := e.quotedFiles(), map[uri.URI]int{}, 0
	elsewhere := sync.OnceValue(func() workspace.Quoters { return e.Workspace.HiddenSoFar(ctx, e.Gen) })
	var lines []string
	for _, d := range found {
		if shown[d.URI] == maxProblemsPerFile || shown[d.URI] == 0 && len(shown) == mostFiles {
			if e.Workspace.Check(ctx, d.URI, workspace.ByServer) == nil {
				more++
			}
			continue
		}
		file := files.admit(ctx, d.URI)
		if file == nil {
			continue
		}
		if _, err := e.line(ctx, file.File, d.Range.Start.Line); err != nil {
			continue
		}
		shown[d.URI]++
		kind := "error"
		if d.Severity == workspace.SeverityWarning {
			kind = "warning"
		}
		message := elsewhere().Quote(file.Quote(display.Join(": ", display.Join(" ", d.Source, d.Code), d.Message)))
		lines = append(lines, fmt.Sprintf("%s:%d: %s: %s", entry{name: file.Name}, d.Range.Start.Line+1, kind,
			shorten(strings.Join(strings.Fields(message), " "), maxProblemBytes)))
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf("[and %d more]", more))
	}
	return strings.Join(lines, "\n")
}
