package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/extension"
	"github.com/reasonix-ls/reasonix-ls/extension/host"
	"github.com/reasonix-ls/reasonix-ls/internal/review"
	"github.com/reasonix-ls/reasonix-ls/internal/seen"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxPlaces is how many matches of an ambiguous text the model is told of.
const maxPlaces = 20

// Replace proposes to put text in place of the one occurrence of old in a file,
// as the guards show it. known is what the model has seen.
func Replace(ctx context.Context, w *review.Draft, g *host.Generation, u uri.URI, old, text string, known *seen.View) (*review.Proposal, error) {
	if old == "" {
		return nil, errors.New("old_string is empty; use write_file to create a file")
	}
	excerpt, err := loadWhole(ctx, w, g, u)
	if err != nil {
		return nil, err
	}
	shown, old := workspace.LF(excerpt.Shown), workspace.LF(old)
	var places []string
	for at := 0; len(places) < maxPlaces; at++ {
		found := strings.Index(shown[at:], old)
		if found < 0 {
			break
		}
		at += found
		places = append(places, "line "+strconv.Itoa(strings.Count(shown[:at], "\n")+1))
	}
	switch len(places) {
	case 0:
		return nil, fmt.Errorf("old_string was not found in %s, which may have changed; read it again", excerpt.Name)
	case 1:
		if !quotesSeenLines(excerpt.File, shown, old, known) {
			return nil, fmt.Errorf("no edit was made: old_string lies in a line of %s that was never read, or that a guard rewrote", excerpt.Name)
		}
		return rewrite("edit_file", excerpt, strings.Replace(shown, old, workspace.LF(text), 1), known)
	}
	return nil, fmt.Errorf("old_string occurs more than once in %s, at %s; include more of its surroundings", excerpt.Name, strings.Join(places, ", "))
}

// Write proposes a file's whole text, and creates the file if there is none.
func Write(ctx context.Context, w *review.Draft, g *host.Generation, u uri.URI, text string, known *seen.View) (*review.Proposal, error) {
	excerpt, err := loadWhole(ctx, w, g, u)
	if errors.Is(err, fs.ErrNotExist) {
		workspace.NoteSource(ctx, u) // The call holds the file's text.
		root, name := w.RootOf(u)
		file := &workspace.File{Document: &workspace.Document{URI: u}, Name: name, Root: root}
		known.Plan(file, []workspace.Change{{New: text}})
		return review.Create("write_file", file, text), nil
	}
	if err != nil {
		return nil, err
	}
	if text = workspace.LF(text); strings.TrimSpace(text) == "" && strings.TrimSpace(excerpt.Original) != "" {
		return nil, errors.New("the content is empty, which would erase the file")
	}
	if workspace.EndsLine(excerpt.Original) && !workspace.EndsLine(text) {
		text += "\n"
	}
	if strings.HasPrefix(excerpt.Shown, byteOrderMark) && !strings.HasPrefix(text, byteOrderMark) {
		text = byteOrderMark + text
	}
	p, err := rewrite("write_file", excerpt, text, known)
	if err != nil {
		return nil, err
	}
	return p, known.CheckWhole(excerpt)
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

func rewrite(title string, excerpt *workspace.Excerpt, next string, known *seen.View) (*review.Proposal, error) {
	segments := excerpt.Segments()
	if len(segments) == 0 {
		segments = []workspace.Segment{{}}
	}
	changes, err := changesFor(excerpt, segments, next, known)
	if err != nil {
		return nil, fmt.Errorf("no edit was made: %w", err)
	}
	known.Plan(excerpt.File, changes)
	return review.Change(title, excerpt.File, changes), nil
}
