package tool

import (
	"context"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// quotedFile is a file that another language server has said something about.
type quotedFile struct {
	*workspace.File
	*workspace.Quoter
}

// quotedFiles admits each such file once.
type quotedFiles struct {
	env   Env
	known map[uri.URI]*quotedFile
}

func (e Env) quotedFiles() quotedFiles { return quotedFiles{e, map[uri.URI]*quotedFile{}} }

// admit returns nil for a file that is outside the turn's folder, or is kept from the model.
func (all quotedFiles) admit(ctx context.Context, u uri.URI) *quotedFile {
	file, known := all.known[u]
	if known {
		return file
	}
	if _, err := all.env.Resolve(workspace.PathOf(u)); err == nil && !all.env.unreadable(u) {
		file = all.env.quoted(ctx, u, workspace.ByServer)
	}
	all.known[u] = file
	return file
}

func (e Env) quoted(ctx context.Context, u uri.URI, origin workspace.Origin) *quotedFile {
	file, err := e.Workspace.Admit(ctx, u, origin)
	if err != nil {
		return nil
	}
	quoter, err := file.Quoter(ctx, e.Gen, extension.PurposeTool)
	if err != nil {
		return nil
	}
	return &quotedFile{file, quoter}
}

// line returns one line as the guards show it. Loading it also records the file as a source.
func (e Env) line(ctx context.Context, file *workspace.File, number uint32) (string, error) {
	excerpt, err := file.Load(ctx, e.Gen, extension.PurposeTool, workspace.LineSpan{First: int(number), End: int(number) + 1})
	if err != nil {
		return "", err
	}
	return workspace.TrimEnding(excerpt.Shown), nil
}
