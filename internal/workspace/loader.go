package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
)

const maxFileBytes = 16 << 20 // of a file that is read from disk

// Withheld is the error for text that may not go to a model.
type Withheld struct {
	Name  string
	Cause error
}

func (e *Withheld) Error() string { return fmt.Sprintf("%s is withheld: %v", e.Name, e.Cause) }
func (e *Withheld) Unwrap() error { return e.Cause }

var (
	errExcluded = errors.New("it is excluded by the built-in list of secret files or by privacy.exclude")
	errPrivate  = errors.New("it is one of the server's own files")
	errOutside  = errors.New("it is outside the workspace")
)

// Origin says who chose a file.
type Origin bool

// Only the user may name a file outside the workspace.
const (
	ByUser   Origin = true
	ByServer Origin = false // for a model, or as context
)

type folderKey struct{}

// WithFolder returns a context in which the files of one more folder count as
// chosen by the user, who installed a skill there.
func WithFolder(ctx context.Context, dir string) context.Context {
	return context.WithValue(ctx, folderKey{}, locate(dir))
}

// File is a document that has passed the checks on its path. Its text reaches a
// model only through [File.Load].
type File struct {
	*Document
	Name  string // what prompts call it
	Root  string // its workspace folder, or ""
	Masks *Masks // those of the context that it was admitted in

	target uri.URI      // where it leads, if it was reached through a link; or a cell's notebook
	real   uri.URI      // its path with every link resolved, if that differs
	masked *maskedFiles // the workspace's; nil for a file that is yet to be made
}

// Check reports why the file at u may not be read or written for a model,
// whether or not it exists.
func (w *Workspace) Check(ctx context.Context, u uri.URI, origin Origin) error {
	_, err := w.check(ctx, u, locate(PathOf(u)), origin)
	return err
}

// IsExcluded reports whether its path keeps the file at u from every model. Unlike
// [Workspace.Check], it waits for no plugin.
func (w *Workspace) IsExcluded(u uri.URI) bool {
	if notebook := notebookOf(u); notebook != "" && w.IsExcluded(notebook) {
		return true
	}
	return w.checkPath(u, locate(PathOf(u)), ByUser) != nil
}

func (w *Workspace) check(ctx context.Context, u uri.URI, at location, origin Origin) (*Document, error) {
	if notebook := notebookOf(u); notebook != "" {
		if err := w.Check(ctx, notebook, origin); err != nil {
			return nil, err
		}
		origin = ByUser // The cell has no path, and its notebook's has passed.
	}
	if folder, ok := ctx.Value(folderKey{}).(location); ok && at.path != "" {
		if _, inside := under(folder.real, at.real); inside {
			origin = ByUser
		}
	}
	doc, aliases := w.aliases(u, at)
	err := w.checkPath(u, at, origin)
	for i := 0; err == nil && i < len(aliases); i++ {
		err = w.host.FileVerdict(ctx, string(aliases[i]))
	}
	if err == nil || ctx.Err() != nil {
		return doc, ctx.Err()
	}
	_, name := w.RootOf(u)
	return nil, &Withheld{name, err}
}

func (w *Workspace) checkPath(u uri.URI, at location, origin Origin) error {
	inside := slices.ContainsFunc(w.folders(), func(root location) bool {
		_, ok := under(root.real, at.real)
		return ok
	})
	switch {
	case at.path == "" && w.excluded(cleanPath(u.Path())): // such as a git: view of a file
		return errExcluded
	case at.path != "" && (w.excluded(at.path) || at.real != at.path && w.excluded(at.real)):
		return errExcluded
	case w.isPrivate(at.real):
		return errPrivate
	case origin == ByServer && (at.path == "" || !inside):
		return errOutside
	}
	return nil
}

// aliases lists the URIs under which sidecars may know the file at u, and
// returns its buffer if it is open under any of them.
func (w *Workspace) aliases(u uri.URI, at location) (*Document, []uri.URI) {
	doc, aliases := w.Document(u), []uri.URI{u}
	if at.path == "" {
		return doc, aliases
	}
	add := func(alias uri.URI) {
		if !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	add(uri.File(at.real))
	for _, root := range w.folders() {
		if name, ok := under(root.real, at.real); ok && root.path != root.real {
			add(uri.File(cleanPath(root.path + "/" + name)))
		}
	}
	for _, b := range w.buffers() {
		if b.real() == at.real {
			add(b.doc.URI)
			if doc == nil {
				doc = b.doc
			}
		}
	}
	return doc, aliases
}

// Admit returns the file at u as the user sees it: its buffer, or else what is
// on disk. The disk also stands in for a buffer that is behind.
func (w *Workspace) Admit(ctx context.Context, u uri.URI, origin Origin) (*File, error) {
	at := locate(PathOf(u))
	doc, err := w.check(ctx, u, at, origin)
	if err != nil {
		return nil, err
	}
	if doc == nil || w.IsBehind(doc.URI) {
		if doc, err = ReadDisk(u); err != nil {
			return nil, fmt.Errorf("%s can't be read: %w", w.file(ctx, u, at, nil).Name, err)
		}
	}
	return w.file(ctx, u, at, doc), nil
}

func (w *Workspace) file(ctx context.Context, u uri.URI, at location, doc *Document) *File {
	f := &File{Document: doc, Masks: w.MasksFor(ctx), masked: &w.masked}
	f.Root, f.Name = w.RootOf(u)
	if doc == nil {
		return f
	}
	if notebook := notebookOf(u); notebook != "" {
		f.target = uri.File(locate(PathOf(notebook)).real)
	} else if at.real != PathOf(doc.URI) {
		f.target, f.real = uri.File(at.real), uri.File(at.real)
		if _, name := w.RootOf(f.target); name == f.Name {
			f.target = "" // Only the workspace folder is a link.
		}
	}
	if f.target == "" && doc.URI != u {
		f.target = u
	}
	return f
}

// AdmitAs is [Workspace.Admit] for a document as it was when a request came. A
// nil snapshot stands for the file as it is now.
func (w *Workspace) AdmitAs(ctx context.Context, u uri.URI, snapshot *Document, origin Origin) (*File, error) {
	if snapshot == nil {
		return w.Admit(ctx, u, origin)
	}
	at := locate(PathOf(u))
	if _, err := w.check(ctx, u, at, origin); err != nil {
		return nil, err
	}
	return w.file(ctx, u, at, snapshot), nil
}

// ReadDisk reads a file as an editor would show it. It checks nothing on behalf
// of a model.
func ReadDisk(u uri.URI) (*Document, error) {
	path := PathOf(u)
	if path == "" {
		return nil, errors.New("it is not open, and is no file")
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if slices.Contains(data, 0) {
		return nil, errors.New("it is binary, or is not saved as UTF-8")
	}
	return &Document{Text: NewText(bom.Trim(string(data))), URI: u, LanguageID: LanguageOf(path)}, nil
}
