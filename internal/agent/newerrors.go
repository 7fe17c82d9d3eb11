package agent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/tool"
)

// takeBaseline asks the editor for its errors while the user reviews the batch.
// The batch waits for the answer before it changes a file.
func (b *batch) takeBaseline(ctx context.Context) {
	env, files := b.readEnv(), make([]uri.URI, len(b.files))
	for i, f := range b.files {
		files[i] = cmp.Or(f.From, f.File).URI
	}
	b.baseline = sync.OnceValue(func() tool.Baseline { return env.Baseline(ctx, files) })
	if len(files) > 0 && b.Workspace.Features.Diagnostics != nil {
		go b.baseline()
	}
}

// noteNewErrors has the last call on each file tell of the errors that are new
// there, and the very last also of those elsewhere.
func (b *batch) noteNewErrors(ctx context.Context) {
	made := slices.DeleteFunc(slices.Clone(b.files), func(f *fileChange) bool { return !f.Applied().Made })
	if len(made) == 0 || b.baseline() == nil || ctx.Err() != nil {
		return
	}
	var written []uri.URI
	for _, f := range made {
		if f.From != nil {
			b.baseline().Move(f.From.URI, f.File.URI)
		}
		if result := f.Applied().Result; result != nil {
			written = append(written, result.URI)
		}
	}
	last := made[len(made)-1]
	cfg, _ := b.Config.Current()
	own, elsewhere := b.env(cfg).NewErrors(last.calls[len(last.calls)-1].sourced(ctx), b.baseline(), written)
	for _, f := range made {
		if result := f.Applied().Result; result != nil {
			f.newErrors = own[result.URI]
		}
	}
	last.newErrors = display.Join("\n", last.newErrors, elsewhere)
}
