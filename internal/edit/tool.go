package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sort"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// Replace proposes a replacement in a file, as the guards show it. known is what
// the model has seen.
func Replace(ctx context.Context, w *review.Draft, g *host.Generation, u uri.URI, r Replacement, known *seen.View) (*review.Proposal, error) {
	if r.Old == "" {
		return nil, errors.New("old_string is empty; use write_file to create a file")
	}
	excerpt, err := loadWhole(ctx, w, g, u)
	if err != nil {
		return nil, err
	}
	d, shown, knows := draft{file: excerpt, quoted: true}, workspace.LF(excerpt.Shown), known.Lines(excerpt.File)
	r.Old, r.New = workspace.LF(r.Old), d.withoutNumbers(workspace.LF(r.New))
	if !strings.Contains(shown, r.Old) {
		r.Old = cmp.Or(lineNumber().ReplaceAllString(r.Old, ""), r.Old)
	}
	found, err := r.matches(excerpt.Name, shown)
	if err != nil && !slices.ContainsFunc(nonBlank(workspace.SplitLines(shown)), knows) { // An error is no way to read a file.
		return nil, fmt.Errorf("old_string matches no single place in %s; read the file first", excerpt.Name)
	}
	if err != nil {
		return nil, err
	}
	for _, m := range found { // Otherwise an edit that only inserts could be aimed at a file by guessing.
		if !knows(wholeLines(shown, m.start, m.end)) {
			return nil, fmt.Errorf("no edit was made: old_string lies in line %d of %s, which was never read, or which a guard rewrote",
				strings.Count(shown[:m.start], "\n")+1, excerpt.Name)
		}
	}
	return d.finish("edit_file", known, d.replace(shown, found))
}

func wholeLines(text string, start, end int) string {
	rest, _, _ := strings.Cut(text[end-1:], "\n")
	return text[strings.LastIndexByte(text[:start], '\n')+1 : end-1+len(rest)]
}

// replace adds the changes that matches make. Only the lines that they touch
// are compared, so that the others, masked ones too, stay exactly where they are.
func (d *draft) replace(shown string, found []match) error {
	segments, starts := d.file.Segments(), []int{0} // of each segment, in shown
	for i, seg := range segments {
		starts = append(starts, starts[i]+len(workspace.LF(seg.Shown)))
	}
	lines := workspace.SplitLines(shown)
	for len(found) > 0 {
		first := sort.SearchInts(starts, found[0].start+1) - 1
		next, at, end := "", starts[first], first+1
		for ; len(found) > 0 && found[0].start < starts[end]; found = found[1:] {
			next, at = next+shown[at:found[0].start]+found[0].text, found[0].end
			end = sort.SearchInts(starts, at)
			if at == starts[end] && end < len(segments) && next != "" && !workspace.EndsLine(next) {
				end++ // The next line is joined to this one.
			}
		}
		var above []string
		if slices.ContainsFunc(segments[first:end], isRewritten) {
			above = lines[:strings.Count(shown[:starts[first]], "\n")]
		}
		some, err := changesFor(d.file, above, segments[first:end], next+shown[at:starts[end]])
		if err != nil {
			return err
		}
		d.changes, d.returned = append(d.changes, some...), append(d.returned, segments[first:end]...)
	}
	return nil
}

// Write proposes a file's whole text, and creates the file if there is none.
func Write(ctx context.Context, w *review.Draft, g *host.Generation, u uri.URI, text string, known *seen.View) (*review.Proposal, error) {
	excerpt, err := loadWhole(ctx, w, g, u)
	if errors.Is(err, fs.ErrNotExist) {
		w.NoteSource(ctx, u) // The call holds the file's text.
		root, name := w.RootOf(u)
		return create(&workspace.File{Document: &workspace.Document{URI: u, LanguageID: workspace.LanguageOf(name)}, Name: name, Root: root, Masks: w.Masks(ctx)}, text, known)
	}
	if err != nil {
		return nil, err
	}
	d := draft{file: excerpt}
	text = d.withoutNumbers(d.withoutWrapper(workspace.LF(text)))
	if isBlank(text) && !isBlank(excerpt.Original) {
		return nil, errors.New("the content is empty, which would erase the file")
	}
	if workspace.EndsLine(excerpt.Original) && !workspace.EndsLine(text) {
		text += "\n"
	}
	if bom.Has(excerpt.Shown) && !bom.Has(text) {
		text = bom.Mark + text
	}
	segments := excerpt.Segments()
	if len(segments) == 0 {
		segments = []workspace.Segment{{}}
	}
	d.returned = segments
	d.changes, err = changesFor(excerpt, nil, segments, text)
	p, err := d.finish("write_file", known, err)
	if err != nil {
		return nil, err
	}
	return p, known.CheckWhole(excerpt)
}

func create(file *workspace.File, text string, known *seen.View) (*review.Proposal, error) {
	d := draft{file: &workspace.Excerpt{File: file}}
	text = d.withoutNumbers(d.withoutWrapper(text))
	changes := []workspace.Change{{New: text}}
	if err := checkMasks(d.file, changes); err != nil {
		return nil, fmt.Errorf("no file was made: %w", err)
	}
	if err := known.CheckNew(file); err != nil {
		return nil, err
	}
	known.Plan(file, changes)
	p := review.Create("write_file", file, text)
	p.Warnings = d.warnings
	p.CheckSyntax()
	return p, nil
}

// finish proposes a tool's draft, unless err says that it could not be made.
func (d *draft) finish(title string, known *seen.View, err error) (p *review.Proposal, _ error) {
	if err == nil {
		p, err = d.propose(title, known)
	}
	if err != nil {
		return nil, fmt.Errorf("no edit was made: %w", err)
	}
	known.Plan(d.file.File, d.changes)
	return p, nil
}

func loadWhole(ctx context.Context, w *review.Draft, g *host.Generation, u uri.URI) (*workspace.Excerpt, error) {
	file, err := w.AdmitToChange(ctx, u, workspace.ByServer)
	if err != nil {
		return nil, err
	}
	if err := file.CheckSync(file.Name); err != nil {
		return nil, err
	}
	return file.Load(ctx, g, extension.PurposeTool, file.All())
}
