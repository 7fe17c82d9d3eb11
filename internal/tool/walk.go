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

	"github.com/git-pkgs/gitignore"
	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

const maxIgnoreBytes = 1 << 20

// entry is a file or folder, named from Root with forward slashes.
type entry struct {
	name   string
	folder bool
}

// walker visits what .gitignore leaves, in order of name. The library's own
// walk is not used: it runs git, and follows an ignore file that is a link.
type walker struct {
	env     Env
	disk    *os.Root
	ignore  *gitignore.Matcher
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
		return entry{name, info.IsDir()}, nil
	}
	if folder, ok := e.openFiles()[path.Dir(name)][path.Base(name)]; ok {
		return entry{name, folder}, nil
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
	disk, err := os.OpenRoot(e.Root)
	if err != nil {
		return fmt.Errorf("the workspace folder can't be read: %w", errors.Unwrap(err))
	}
	defer func() { _ = disk.Close() }()
	w := walker{e, disk, gitignore.New(""), e.openFiles(), visit}
	w.addRules(".git/info/exclude", ".")
	w.addRulesAbove(from.name)
	if from.name != "." && w.ignore.MatchPath(from.name, true) {
		w.ignore = gitignore.New("") // It was asked for by name.
	}
	return w.descend(ctx, from.name)
}

func (w *walker) addRulesAbove(dir string) {
	if parent := path.Dir(dir); dir != "." {
		w.addRulesAbove(parent)
		w.addRules(path.Join(parent, ".gitignore"), parent)
	}
}

func (w *walker) addRules(file, dir string) {
	info, err := w.disk.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreBytes {
		return
	}
	if dir == "." {
		dir = ""
	}
	if rules, err := w.disk.ReadFile(file); err == nil {
		w.ignore.AddPatterns(rules, dir)
	}
}

func (w *walker) descend(ctx context.Context, dir string) error {
	w.addRules(path.Join(dir, ".gitignore"), dir)
	children := w.children(dir)
	for _, base := range slices.Sorted(maps.Keys(children)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		child := entry{path.Join(dir, base), children[base]}
		if base == ".git" || w.ignore.MatchPath(child.name, child.folder) {
			continue
		}
		err := w.visit(child)
		if err == nil && child.folder {
			err = w.descend(ctx, child.name)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return ctx.Err()
}

// children maps the names in dir to whether each is a folder. A link counts as
// a file, so none is descended, and one that leads out of Root is left out.
func (w *walker) children(dir string) map[string]bool {
	children := map[string]bool{}
	maps.Copy(children, w.unsaved[dir])
	found, _ := os.ReadDir(w.env.path(dir)) // What can't be read has nothing to find.
	for _, child := range found {
		if !child.IsDir() && !child.Type().IsRegular() {
			if _, err := w.env.Resolve(path.Join(dir, child.Name())); err != nil {
				continue
			}
		}
		children[child.Name()] = child.IsDir()
	}
	return children
}
