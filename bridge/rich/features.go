package rich

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/bridge/client"
	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	// featureLimit allows for a formatter that runs on save, or a language server that is starting.
	featureLimit = 30 * time.Second
	maxWhyRunes  = 400
)

// Features returns senders for the requests that a client says it answers.
func Features(c *client.Client) (offered workspace.Features) {
	if slices.Contains(c.Features, wire.FeatureFiles) {
		offered.Files = features{c}
	}
	if slices.Contains(c.Features, wire.FeatureDiagnostics) {
		offered.Diagnostics = features{c}
	}
	if slices.Contains(c.Features, wire.FeatureSymbols) {
		offered.Symbols = features{c}
	}
	return offered
}

type features struct{ client *client.Client }

func request[P, R any](ctx context.Context, f features, method wire.Request[P, R], params P) (R, error) {
	timed, cancel := context.WithTimeout(ctx, featureLimit)
	defer cancel()
	result, err := call(timed, f.client, method, params)
	switch {
	case err == nil || ctx.Err() != nil:
		return result, err
	case timed.Err() != nil:
		return result, fmt.Errorf("the editor did not answer within %v", featureLimit)
	}
	return result, fmt.Errorf("the editor failed: %w", err)
}

func (f features) Load(ctx context.Context, files ...uri.URI) map[uri.URI]error {
	return f.files(ctx, wire.FilesLoad, files)
}

func (f features) Save(ctx context.Context, files ...uri.URI) map[uri.URI]error {
	return f.files(ctx, wire.FilesSave, files)
}

func (f features) Reload(ctx context.Context, files ...uri.URI) map[uri.URI]error {
	return f.files(ctx, wire.FilesReload, files)
}

func (f features) files(ctx context.Context, do wire.FilesAction, files []uri.URI) map[uri.URI]error {
	if len(files) == 0 {
		return nil
	}
	failed := map[uri.URI]error{}
	result, err := request(ctx, f, wire.MsgFiles, wire.FilesParams{Do: do, URIs: files})
	if err != nil {
		for _, u := range files {
			failed[u] = err
		}
		return failed
	}
	for _, failure := range result.Failed {
		failed[failure.URI] = errors.New(cmp.Or(display.Line(failure.Why, maxWhyRunes), "the editor refused"))
	}
	return failed
}

func (f features) Diagnostics(ctx context.Context, files ...uri.URI) (found []workspace.Diagnostic, err error) {
	result, err := request(ctx, f, wire.MsgDiagnostics, wire.DiagnosticsParams{URIs: files})
	for _, item := range result.Items {
		d := workspace.Diagnostic{URI: item.URI, Range: *item.Range.Value(), Severity: item.Severity, Message: item.Message, Source: item.Source}
		if item.Code != nil {
			d.Code = fmt.Sprint(item.Code)
		}
		found = append(found, d)
	}
	return found, err
}

func (f features) Lookup(ctx context.Context, kind string, file uri.URI, at workspace.Position) ([]workspace.Symbol, error) {
	return f.symbols(ctx, wire.SymbolsParams{Kind: wire.SymbolsKind(kind), URI: file, Position: new(wire.Position(at))})
}

func (f features) Search(ctx context.Context, query string) ([]workspace.Symbol, error) {
	return f.symbols(ctx, wire.SymbolsParams{Kind: wire.SymbolsSearch, Query: &query})
}

func (f features) symbols(ctx context.Context, params wire.SymbolsParams) (found []workspace.Symbol, err error) {
	result, err := request(ctx, f, wire.MsgSymbols, params)
	for _, item := range result.Items {
		found = append(found, workspace.Symbol{URI: item.URI, Range: *item.Range.Value(), Text: item.Text})
	}
	return found, err
}
