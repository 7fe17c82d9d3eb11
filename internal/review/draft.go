package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// maxSetFiles is how many files one set holds.
const maxSetFiles = 64

// ErrNextSet means that a change must wait until the draft has been reviewed.
var ErrNextSet = errors.New("the change belongs in the next set")

// Draft gathers changes into one proposal for each file, and shows the files as
// those changes would leave them.
type Draft struct {
	Proposals []*Proposal

	workspace *workspace.Workspace
	present   map[string]*Proposal // by the real path that each would leave a file at
	vacated   map[string]*Proposal // and that each would take one from
}

// NewDraft returns a draft with no changes.
func NewDraft(w *workspace.Workspace) *Draft {
	return &Draft{workspace: w, present: map[string]*Proposal{}, vacated: map[string]*Proposal{}}
}

func keyOf(u uri.URI) string { return realpath.Of(workspace.PathOf(u)) }

// RootOf is [workspace.Workspace.RootOf].
func (d *Draft) RootOf(u uri.URI) (root, name string) { return d.workspace.RootOf(u) }

// NoteSource is [workspace.Workspace.NoteSource].
func (d *Draft) NoteSource(ctx context.Context, u uri.URI) { d.workspace.NoteSource(ctx, u) }

// Masks is what guards have put in place of hidden text.
func (d *Draft) Masks(ctx context.Context) *workspace.Masks { return d.workspace.MasksFor(ctx) }

// AdmitToChange is [workspace.Workspace.AdmitToChange] for a file as the draft would leave it.
func (d *Draft) AdmitToChange(ctx context.Context, u uri.URI, origin workspace.Origin) (*workspace.File, error) {
	_, name := d.RootOf(u)
	switch p := d.present[keyOf(u)]; {
	case p != nil && p.opaque:
		return nil, fmt.Errorf("%s can't be read as text", name)
	case p != nil:
		return d.workspace.AdmitAs(ctx, u, withText(p.File, p.proposed()).Document, origin)
	case d.vacated[keyOf(u)] != nil:
		return nil, fmt.Errorf("%s can't be read: %w", name, fs.ErrNotExist)
	}
	return d.workspace.AdmitToChange(ctx, u, origin)
}

// Delete proposes to delete a file.
func (d *Draft) Delete(ctx context.Context, title string, u uri.URI) (*Proposal, error) {
	p, err := d.whole(ctx, title, u)
	if err != nil {
		return nil, err
	}
	if d.present[keyOf(u)] == nil && d.workspace.HoldsUnsaved(p.File.URI) {
		return nil, unsavedText(p.File.Name)
	}
	p.Delete = true
	return p, nil
}

// Move proposes to give a file a name that nothing has.
func (d *Draft) Move(ctx context.Context, title string, from, to uri.URI) (*Proposal, error) {
	p, err := d.whole(ctx, title, from)
	if err != nil {
		return nil, err
	}
	p.From = p.File
	p.File, err = d.workspace.AdmitAs(ctx, to, &workspace.Document{Text: p.From.Text, URI: to, LanguageID: p.From.LanguageID}, workspace.ByServer)
	switch {
	case err != nil:
		return nil, err
	case d.present[keyOf(to)] != nil || d.vacated[keyOf(to)] == nil && occupied(d.workspace, to):
		return nil, fmt.Errorf("%s already exists, and a move never overwrites", p.File.Name)
	case d.workspace.HoldsUserText(p.From.URI):
		return nil, unsavedText(p.From.Name)
	}
	return p, nil
}

// whole returns a proposal that does nothing yet to a file, which need not be text.
func (d *Draft) whole(ctx context.Context, title string, u uri.URI) (*Proposal, error) {
	empty, err := d.workspace.AdmitAs(ctx, u, &workspace.Document{URI: u}, workspace.ByServer)
	if err != nil {
		return nil, err
	}
	var file *workspace.File
	info, missing := os.Lstat(workspace.PathOf(u))
	drafted := d.present[keyOf(u)] != nil
	switch {
	case missing == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is a folder or a link; only one plain file at a time can be moved or deleted", empty.Name)
	case drafted:
		file, _ = d.AdmitToChange(ctx, u, workspace.ByServer)
	case missing != nil || d.vacated[keyOf(u)] != nil:
		return nil, fmt.Errorf("%s does not exist on disk", empty.Name)
	default:
		file, _ = d.workspace.Admit(ctx, u, workspace.ByServer)
	}
	p := Change(title, cmp.Or(file, empty), nil)
	p.entry, p.opaque = u, file == nil
	return p, ctx.Err()
}

// Add takes in a change that was worked out from the draft, and returns the
// proposal for its file, which holds the earlier changes to that file too.
func (d *Draft) Add(change *Proposal) (*Proposal, error) {
	target := keyOf(change.File.URI)
	source := target
	if change.From != nil {
		source = keyOf(change.From.URI)
	}
	p, inTheWay := d.present[source], d.vacated[target]
	switch {
	case p != nil && inTheWay != nil && source != target:
		return nil, ErrNextSet // The two might each have to wait for the other.
	case p == nil && change.Create && inTheWay != nil && inTheWay.Delete && !inTheWay.opaque && keyOf(inTheWay.File.URI) == target:
		p, inTheWay.Delete = inTheWay, false
		p.merge(change)
	case p != nil:
		p.merge(change)
	case len(d.Proposals) == maxSetFiles:
		return nil, ErrNextSet
	default:
		first := *change
		p, first.after = &first, inTheWay
		d.Proposals = append(d.Proposals, p)
	}
	if change.Delete || change.From != nil {
		delete(d.present, source)
		d.vacated[source] = p
	}
	if !change.Delete {
		delete(d.vacated, target)
		d.present[target] = p
	}
	return p, nil
}

// merge adds a later change to the same file.
func (p *Proposal) merge(later *Proposal) {
	if !slices.Contains(strings.Split(p.Title, ", "), later.Title) {
		p.Title += ", " + later.Title
	}
	p.Warnings, p.entry = slices.Concat(p.Warnings, later.Warnings), cmp.Or(p.entry, later.entry)
	switch {
	case later.Delete:
		if p.From != nil {
			p.File, p.From = p.From, nil
		}
		p.Create, p.Delete, p.hunks = false, !p.Create, nil
	case later.From != nil:
		if p.From == nil && !p.Create {
			p.From = p.File
		}
		p.File = withText(later.File, p.File.Text)
	case later.Create: // in place of the file that was to be deleted
		p.setText(workspace.WithEndings(later.Proposed(), p.File.LineEnding()))
	default:
		p.setText(later.Proposed())
	}
	p.CheckSyntax()
	p.applied.Proposed = p.proposed()
}
