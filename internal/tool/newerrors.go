package tool

import (
	"context"
	"os"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxOtherFiles is how many files that were not written have their new errors listed.
const maxOtherFiles = 5

// Baseline counts the errors that the editor reported before some writes. It is
// nil where that is not known, and then no error is called new.
type Baseline map[errorKey]int

// errorKey leaves out the position, since an error that has only moved is not new.
type errorKey struct{ path, source, code, message string }

func keyOf(d workspace.Diagnostic) errorKey {
	return errorKey{workspace.RealPath(workspace.PathOf(d.URI)), d.Source, d.Code, d.Message}
}

// Baseline is taken before files are written.
func (e Env) Baseline(ctx context.Context, files []uri.URI) Baseline {
	found, ok := e.errors(ctx, files)
	if !ok {
		return nil
	}
	before := Baseline{}
	for _, d := range found {
		before[keyOf(d)]++
	}
	return before
}

// Move has a file's errors follow it to its new name.
func (b Baseline) Move(from, to uri.URI) {
	fromPath, toPath := workspace.RealPath(workspace.PathOf(from)), workspace.RealPath(workspace.PathOf(to))
	for key, count := range b {
		if key.path == fromPath {
			key.path = toPath
			b[key] = count
		}
	}
}

// NewErrors tells the model of the errors that have come since the baseline:
// those of each file that was written, and apart from them those elsewhere.
func (e Env) NewErrors(ctx context.Context, before Baseline, written []uri.URI) (own map[uri.URI]string, elsewhere string) {
	if before == nil {
		return nil, ""
	}
	found, _ := e.errors(ctx, written)
	byFile, count := map[uri.URI][]workspace.Diagnostic{}, Baseline{}
	for _, d := range found {
		key := keyOf(d)
		count[key]++
		if count[key] <= before[key] {
			continue
		}
		var file uri.URI // stays empty for one that was not written
		if i := slices.IndexFunc(written, func(u uri.URI) bool { return workspace.RealPath(workspace.PathOf(u)) == key.path }); i >= 0 {
			file = written[i]
		}
		byFile[file] = append(byFile[file], d)
	}
	report := func(file uri.URI, heading string) string {
		if list := e.describe(ctx, byFile[file], maxOtherFiles); list != "" {
			return heading + "\n" + list
		}
		return ""
	}
	own = map[uri.URI]string{}
	for _, u := range written {
		own[u] = report(u, "The editor reports new errors in this file:")
	}
	return own, report("", "The editor reports new errors in other files:")
}

// errors returns the errors in every file. It asks about files first, which has
// the editor's servers check them.
func (e Env) errors(ctx context.Context, files []uri.URI) (found []workspace.Diagnostic, ok bool) {
	editor := e.Workspace.Features.Diagnostics
	if editor == nil {
		return nil, false
	}
	files = slices.DeleteFunc(slices.Clone(files), func(u uri.URI) bool {
		_, err := os.Stat(workspace.PathOf(u))
		return err != nil
	})
	if len(files) > 0 {
		if _, err := editor.Diagnostics(ctx, files...); err != nil {
			return nil, false
		}
	}
	found, err := editor.Diagnostics(ctx)
	return slices.DeleteFunc(found, func(d workspace.Diagnostic) bool { return d.Severity > workspace.SeverityError }), err == nil
}
