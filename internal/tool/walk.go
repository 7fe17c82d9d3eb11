package tool

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// entry is a file or folder, named from Root with forward slashes.
type entry struct {
	name   string
	folder bool
	// onDiskOnly is set for a regular file that the editor does not have open.
	onDiskOnly bool
}

// walker visits what .gitignore leaves, in order of name. The library's own
// walk is not used: it runs git, and follows an ignore file that is a link.
type walker struct {
	env     Env
	unsaved map[string]map[string]bool // by folder: the names that lead to open files, true for a folder
	visit   func(entry) error          // fs.SkipDir keeps the walk out of a folder
}

// start checks the path at which a search begins.
func (e Env) start(ctx context.Context, given string) (entry, error) {
	u, err := e.Resolve(given)
	if err != nil {
		return entry{}, err
	}
	if err := e.Workspace.Check(ctx, u, workspace.ByServer); err != nil {
		return entry{}, err
	}
	name, err := workspace.RealName(e.Root, workspace.PathOf(u))
	if err != nil {
		return entry{}, fmt.Errorf("%s %w", given, err)
	}
	if info, err := os.Stat(e.path(name)); err == nil {
		return entry{name: name, folder: info.IsDir()}, nil
	}
	if folder, ok := e.openFiles()[path.Dir(name)][path.Base(name)]; ok {
		return entry{name: name, folder: folder}, nil
	}
	return entry{}, fmt.Errorf("%s does not exist", given)
}

// openFiles arranges the editor's documents as a tree, since some may not be on
// disk yet.
func (e Env) openFiles() map[string]map[string]bool {
	tree := map[string]map[string]bool{}
	for _, doc := range e.Workspace.Recent() {
		file := workspace.PathOf(doc.URI)
		if file == "" || e.Workspace.IsBehind(doc.URI) {
			continue
		}
		name, err := workspace.RealName(e.Root, file)
		for folder := false; err == nil && name != "."; name, folder = path.Dir(name), true {
			dir := path.Dir(name)
			if tree[dir] == nil {
				tree[dir] = map[string]bool{}
			}
			tree[dir][path.Base(name)] = folder
		}
	}
	return tree
}

// admits reports whether a model may know of an entry.
func (e Env) admits(ctx context.Context, name string) bool {
	return e.Workspace.Check(ctx, uri.File(e.path(name)), workspace.ByServer) == nil
}

// walk visits from if it is a file, or else what is under it.
func (e Env) walk(ctx context.Context, from entry, visit func(entry) error) error {
	if !from.folder {
		return visit(from)
	}
	rules, err := e.rulesAbove(from.name)
	if err != nil {
		return err
	}
	defer func() { _ = rules.top.Close() }()
	w := walker{e, e.openFiles(), visit}
	return w.descend(ctx, from.name, &rules)
}

func (w *walker) descend(ctx context.Context, dir string, rules *ignoreRules) error {
	children := w.children(dir)
	if children[".gitignore"].name != "" || children[".git"].name != "" {
		rules = rules.within(dir)
	}
	for _, base := range slices.Sorted(maps.Keys(children)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		child := children[base]
		if base == ".git" || rules.ignores(child) {
			continue
		}
		err := w.visit(child)
		if err == nil && child.folder {
			err = w.descend(ctx, child.name, rules)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return ctx.Err()
}

// children returns the entries of dir by their last name. A link counts as a
// file, so none is descended, and one that leads out of Root is left out.
func (w *walker) children(dir string) map[string]entry {
	found, _ := os.ReadDir(w.env.path(dir)) // What can't be read has nothing to find.
	children := make(map[string]entry, len(found))
	for base, folder := range w.unsaved[dir] {
		children[base] = entry{name: path.Join(dir, base), folder: folder}
	}
	for _, child := range found {
		name, regular := path.Join(dir, child.Name()), child.Type().IsRegular()
		if !child.IsDir() && !regular {
			if _, err := w.env.Resolve(name); err != nil {
				continue
			}
		}
		_, open := children[child.Name()]
		children[child.Name()] = entry{name, child.IsDir(), regular && !open}
	}
	return children
}
