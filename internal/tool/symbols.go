package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const (
	maxSymbols    = 100
	maxHoverBytes = 8 << 10
)

// The kinds of find_symbol.
const (
	kindDefinition = "definition"
	kindReferences = "references"
	kindHover      = "hover"
	kindSearch     = "search"
)

var findSymbolSchema = extension.ToolSchema{
	Name:        "find_symbol",
	Description: "Ask the editor's language servers for a symbol's definition, its references, or its type and docs (hover), or search the symbols' names. Give path and line to say which use of the name is meant.",
	Parameters:  []byte(`{"type":"object","properties":{"kind":{"type":"string","enum":["definition","references","hover","search"]},"name":{"type":"string"},"path":{"type":"string","description":"A file that holds the name"},"line":{"type":"integer","description":"Its line there, from 1"}},"required":["kind","name"]}`),
}

type symbolArguments struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
	Line int    `json:"line"`
}

func (e Env) findSymbol(ctx context.Context, arguments []byte) (string, error) {
	var args symbolArguments
	switch err := decode(arguments, &args); {
	case err != nil:
		return "", err
	case !slices.Contains([]string{kindDefinition, kindReferences, kindHover, kindSearch}, args.Kind):
		return "", errors.New("kind is definition, references, hover or search")
	case strings.TrimSpace(args.Name) == "":
		return "", errors.New("name is required")
	}
	editor := e.Workspace.Features.Symbols
	if args.Kind == kindSearch || args.Kind == kindDefinition && args.Path == "" {
		found, err := editor.Search(ctx, args.Name)
		if exact := named(found, args.Name); args.Kind == kindDefinition && len(exact) > 0 {
			found = exact
		}
		return e.listPlaces(ctx, found), err
	}
	file, at, err := e.locateSymbol(ctx, args)
	if err != nil {
		return "", err
	}
	if args.Kind == kindHover {
		return e.hover(ctx, file, at)
	}
	found, err := editor.Lookup(ctx, args.Kind, file.URI, at)
	return e.listPlaces(ctx, found), err
}

// named keeps the symbols of that name. A server may qualify one, as pkg.Name, or end it with ().
func named(found []workspace.Symbol, name string) []workspace.Symbol {
	return slices.DeleteFunc(slices.Clone(found), func(s workspace.Symbol) bool {
		return !strings.HasSuffix("."+strings.TrimSuffix(s.Text, "()"), "."+name)
	})
}

// locateSymbol finds a use of the name: in the file given, or else where a search puts it.
func (e Env) locateSymbol(ctx context.Context, args symbolArguments) (*workspace.File, workspace.Position, error) {
	if args.Path != "" {
		u, err := e.Resolve(args.Path)
		if err != nil {
			return nil, workspace.Position{}, err
		}
		file, err := e.Workspace.Admit(ctx, u, workspace.ByServer)
		if err != nil {
			return nil, workspace.Position{}, err
		}
		at, err := e.findName(ctx, file, args.Name, args.Line-1)
		return file, at, err
	}
	found, err := e.Workspace.Features.Symbols.Search(ctx, args.Name)
	files := e.quotedFiles()
	for _, symbol := range named(found, args.Name) {
		if file := files.admit(ctx, symbol.URI); file != nil {
			at, err := e.findName(ctx, file.File, args.Name, int(symbol.Range.Start.Line))
			return file.File, at, err
		}
	}
	return nil, workspace.Position{}, cmp.Or(err, fmt.Errorf("no symbol %.80q was reported; give the path of a file that uses it", args.Name))
}

// findName returns the position of the name's last part, nearest to a line. Only
// lines that the guards left alone count, so nothing masked can be guessed.
func (e Env) findName(ctx context.Context, file *workspace.File, name string, near int) (workspace.Position, error) {
	excerpt, err := file.Load(ctx, e.Gen, extension.PurposeTool, file.All())
	if err != nil {
		return workspace.Position{}, err
	}
	last := name[strings.LastIndexAny(name, ".:")+1:]
	word, err := regexp.Compile(`(?:^|[^\pL\pN_])(` + regexp.QuoteMeta(last) + `)(?:$|[^\pL\pN_])`)
	if err != nil {
		return workspace.Position{}, err
	}
	best, distance := -1, func(offset int) int { return max(file.LineAt(offset)-near, near-file.LineAt(offset)) }
	for _, segment := range excerpt.Segments() {
		match := word.FindStringSubmatchIndex(segment.Original)
		if match != nil && !segment.Rewritten && (best < 0 || distance(segment.Start) < distance(best)) {
			best = segment.Start + match[2]
		}
	}
	if best < 0 {
		return workspace.Position{}, fmt.Errorf("%s does not hold the name %.80q", file.Name, last)
	}
	return file.Position(best, e.Workspace.Encoding), nil
}

// hover quotes the symbol's definition, so it passes the guards of that file too.
func (e Env) hover(ctx context.Context, file *workspace.File, at workspace.Position) (string, error) {
	editor := e.Workspace.Features.Symbols
	found, err := editor.Lookup(ctx, kindHover, file.URI, at)
	if err != nil {
		return "", err
	}
	defined, err := editor.Lookup(ctx, kindDefinition, file.URI, at)
	if err != nil {
		return "", err
	}
	var text string
	for _, symbol := range found {
		text += symbol.Text + "\n"
	}
	for _, symbol := range append(defined, workspace.Symbol{URI: file.URI}) {
		source := e.quoted(ctx, symbol.URI, workspace.ByUser) // It may be a library's.
		if source == nil || e.unreadable(symbol.URI) {
			return "", errors.New("the symbol is defined in a file that can't be shown")
		}
		if _, err := e.line(ctx, source.File, symbol.Range.Start.Line); err != nil {
			return "", err
		}
		text = source.Quote(text)
	}
	text = e.Workspace.HiddenSoFar(ctx, e.Gen).Quote(text)
	return cmp.Or(shorten(strings.TrimSpace(text), maxHoverBytes), NoneReported), nil
}

// listPlaces lists the places in the turn's folder as grep does, and counts those outside it.
func (e Env) listPlaces(ctx context.Context, found []workspace.Symbol) string {
	files, outside := e.quotedFiles(), 0
	var lines []string
	for _, symbol := range found {
		if len(lines) == maxSymbols {
			lines = append(lines, fmt.Sprintf("[cut at %d results]", maxSymbols))
			break
		}
		if _, err := e.Resolve(workspace.PathOf(symbol.URI)); err != nil {
			outside++
		} else if file := files.admit(ctx, symbol.URI); file != nil {
			if text, err := e.line(ctx, file.File, symbol.Range.Start.Line); err == nil {
				lines = append(lines, fmt.Sprintf("%s:%d:%s", entry{name: file.Name}, symbol.Range.Start.Line+1, shorten(text, maxMatchLineBytes)))
			}
		}
	}
	if outside > 0 {
		lines = append(lines, fmt.Sprintf("[%d outside the workspace folder; hover describes a library's symbol]", outside))
	}
	return cmp.Or(strings.Join(slices.Compact(lines), "\n"), NoneReported)
}
