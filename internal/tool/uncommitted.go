package tool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/git"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxDiffBytes     = 256 << 10
	maxDiffFileBytes = 1 << 20 // of either side of one file
)

var errNotCompared = errors.New("it is not text, or is too large")

// Uncommitted returns, as a unified diff, how the folder differs from its last
// commit. New files and unsaved text count. Both sides pass the loader, and a
// file that is withheld is left out without a word.
func (e Env) Uncommitted(ctx context.Context) (string, error) {
	if e.Root == "" {
		return "", errNoFolder
	}
	ctx, cancel := context.WithTimeout(ctx, usualSearchTime)
	defer cancel()
	files, err := git.Files(ctx, e.Root)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for i, f := range files {
		if out.Len() > maxDiffBytes || ctx.Err() != nil {
			fmt.Fprintf(&out, "[cut before %s; later files may have changed too]\n", entry{name: files[i].Name})
			break
		}
		diff, err := e.diffOf(ctx, f)
		if errors.Is(err, errNotCompared) || len(diff) > maxDiffBytes {
			diff = fmt.Sprintf("[%s has changed, but %v]\n", entry{name: f.Name}, errNotCompared)
		}
		out.WriteString(diff)
	}
	return out.String(), nil
}

func (e Env) diffOf(ctx context.Context, f git.File) (string, error) {
	path := e.path(f.Name)
	u := uri.File(path)
	if e.Workspace.Document(u) == nil && f.SameAs(path) {
		return "", nil
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() || !e.admits(ctx, f.Name) {
		return "", nil
	}
	now, err := e.Workspace.Admit(ctx, u, workspace.ByServer)
	deleted := errors.Is(err, fs.ErrNotExist)
	if deleted {
		now, err = e.Workspace.AdmitAs(ctx, u, &workspace.Document{URI: u}, workspace.ByServer)
	}
	if err != nil || now.Len() > maxDiffFileBytes || f.Size > maxDiffFileBytes {
		return "", errNotCompared
	}
	committed, err := f.Committed(ctx, e.Root)
	if err != nil || strings.ContainsRune(committed, 0) {
		return "", errNotCompared
	}
	old := *now
	old.Document = &workspace.Document{URI: u, LanguageID: now.LanguageID, Text: workspace.NewText(bom.Trim(committed))}
	if old.SameLines(now.Text) {
		return "", nil
	}
	before, err := old.Load(ctx, e.Gen, extension.PurposeChat, old.All())
	if err != nil {
		return "", err
	}
	after, err := now.Load(ctx, e.Gen, extension.PurposeChat, now.All())
	if err != nil {
		return "", err
	}
	from, to := "a/"+entry{name: f.Name}.String(), "b/"+entry{name: f.Name}.String()
	if f.New() {
		from = "/dev/null"
	} else if deleted {
		to = "/dev/null"
	}
	return workspace.UnifiedDiff(from, to, before.Shown, after.Shown, 0), nil
}
