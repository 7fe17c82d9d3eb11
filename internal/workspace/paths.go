package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
)

// location is a path as it was given, and with its links resolved.
type location struct{ path, real string }

func cleanPath(path string) string { return filepath.Clean(filepath.FromSlash(path)) }

func locate(path string) location {
	if path == "" {
		return location{}
	}
	return location{path, realpath.Of(path)}
}

// RealPath is an absolute path with its links resolved. The file need not exist.
func RealPath(path string) string { return locate(path).real }

// RealName is where an absolute path leads within the folder root, with forward
// slashes. The file need not exist. An error continues a sentence that starts with the path.
func RealName(root, path string) (string, error) {
	target := realpath.Of(path)
	for existing := target; existing != filepath.Dir(existing); existing = filepath.Dir(existing) {
		if realpath.IsLink(existing) { // a loop
			return "", errors.New("leads through a link that can't be followed")
		}
		if _, err := os.Lstat(existing); err == nil {
			break
		}
	}
	name, inside := under(realpath.Of(root), target)
	if !inside || !filepath.IsLocal(name) {
		return "", fmt.Errorf("is outside the workspace folder %s", root)
	}
	return name, nil
}

// under returns path relative to dir, with forward slashes, if it is inside.
// Both are clean.
func under(dir, path string) (string, bool) {
	dir = strings.TrimSuffix(dir, string(filepath.Separator))
	if len(path) < len(dir) {
		return "", false
	}
	head, rest := path[:len(dir)], filepath.ToSlash(path[len(dir):])
	switch {
	case head != dir && (runtime.GOOS != "windows" || !strings.EqualFold(head, dir)):
		return "", false
	case rest == "" || rest == "/":
		return ".", true
	}
	return strings.CutPrefix(rest, "/")
}

// holds is [under] for either spelling of the folder.
func (p location) holds(path string) (string, bool) {
	if name, ok := under(p.path, path); ok {
		return name, true
	}
	return under(p.real, path)
}

// AddRoot adds a workspace folder.
func (w *Workspace) AddRoot(path string) {
	root := locate(path)
	defer w.rootsChanged()
	w.mu.Lock()
	defer w.mu.Unlock()
	if path != "" && !slices.Contains(w.roots, root) {
		w.roots = append(slices.Clip(w.roots), root)
	}
}

// RemoveRoot removes a workspace folder.
func (w *Workspace) RemoveRoot(path string) {
	defer w.rootsChanged()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.roots = slices.DeleteFunc(slices.Clone(w.roots), func(root location) bool { return root.path == path })
}

func (w *Workspace) rootsChanged() { w.config.SetFolders(w.Roots()) }

func (w *Workspace) folders() []location {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.roots
}

// Roots lists the workspace folders in the editor's order.
func (w *Workspace) Roots() []string {
	var paths []string
	for _, root := range w.folders() {
		paths = append(paths, root.path)
	}
	return paths
}

// RootOf returns the innermost folder that holds u, or "", and what prompts
// call u: its path in that folder, or else its whole path.
func (w *Workspace) RootOf(u uri.URI) (root, name string) {
	if notebook := notebookOf(u); notebook != "" {
		root, name = w.RootOf(notebook)
		return root, name + " (one cell)"
	}
	path := PathOf(u)
	if path == "" {
		name = strings.Trim(u.Path(), "/")
		if name == "" {
			name = "untitled"
		}
		return "", name
	}
	name = filepath.ToSlash(path)
	for _, folder := range w.folders() {
		if inside, ok := folder.holds(path); ok && (root == "" || len(inside) < len(name)) {
			root, name = folder.path, inside
		}
	}
	return root, name
}

// NamesOf joins with commas what prompts call the files.
func (w *Workspace) NamesOf(files []uri.URI) string {
	names := make([]string, len(files))
	for i, u := range files {
		_, names[i] = w.RootOf(u)
	}
	return strings.Join(names, ", ")
}

// BehindNotice warns the user of buffers that did not catch up with their files.
func (w *Workspace) BehindNotice(files []uri.URI) string {
	return "Changed on disk: " + w.NamesOf(files) + ". Reload before you save, or the change is lost."
}

// Nearby is the user's file that was last opened or changed, if any.
func (w *Workspace) Nearby() uri.URI {
	for _, doc := range w.Recent() {
		if root, _ := w.RootOf(doc.URI); root != "" && !w.IsPrivate(doc.URI) {
			return doc.URI
		}
	}
	return ""
}

// IsPrivate reports whether u is one of the server's own files.
func (w *Workspace) IsPrivate(u uri.URI) bool { return w.isPrivate(PathOf(u)) }

func (w *Workspace) isPrivate(path string) bool {
	return path != "" && slices.ContainsFunc(w.private(), func(dir location) bool {
		_, inside := dir.holds(path)
		return inside
	})
}
