package plain

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"go.lsp.dev/uri"

	"github.com/reasonix-ls/reasonix-ls/internal/display"
	"github.com/reasonix-ls/reasonix-ls/internal/lazy"
	"github.com/reasonix-ls/reasonix-ls/internal/proc"
	"github.com/reasonix-ls/reasonix-ls/internal/realpath"
	"github.com/reasonix-ls/reasonix-ls/internal/workspace"
)

// views keeps the Markdown files that stand in for UI, in a folder of this
// process that only the user can read. A real file is the one thing that every
// editor can show.
type views struct {
	parent    string
	dirLocals string // the folder's settings for Emacs, if that is the editor

	mu  sync.Mutex
	dir string // empty until the first file
}

// write stores a view under name, which needs no extension.
func (v *views) write(name, text string) (uri.URI, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.dir == "" {
		if err := v.create(); err != nil {
			return "", fmt.Errorf("the folder for views can't be made: %w", err)
		}
	}
	path := filepath.Join(v.dir, name+".md")
	if err := os.WriteFile(path+".new", []byte(withoutModelines(display.Plain(text))), 0o600); err != nil {
		return "", err
	}
	return uri.File(path), os.Rename(path+".new", path) // An editor never reads half of it.
}

// nameOf returns the name of a view's file, or "" for any other document.
func (v *views) nameOf(u uri.URI) string {
	v.mu.Lock()
	defer v.mu.Unlock()
	if path := workspace.PathOf(u); v.dir != "" && filepath.Dir(path) == workspace.PathOf(uri.File(v.dir)) {
		return filepath.Base(path)
	}
	return ""
}

func (v *views) create() error {
	entries, _ := os.ReadDir(v.parent)
	for _, entry := range entries { // left by servers that were killed
		if pid, err := strconv.Atoi(entry.Name()); err == nil && !proc.Alive(pid) {
			_ = os.RemoveAll(filepath.Join(v.parent, entry.Name()))
		}
	}
	dir := filepath.Join(v.parent, strconv.Itoa(os.Getpid()))
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		v.dir, err = realpath.Existing(dir) // Some editors report only the real path.
	}
	if err == nil && v.dirLocals != "" {
		err = os.WriteFile(filepath.Join(dir, ".dir-locals.el"), []byte(v.dirLocals), 0o600)
	}
	return err
}

func (v *views) removeAll() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.dir != "" {
		_ = os.RemoveAll(v.dir)
	}
}

var modeline = lazy.Regexp(`(^|\s)(vi|[vV]im[<=>]?\d*|ex):`)

var localVariables = lazy.Regexp(`(?i)(local variables):`)

// withoutModelines puts a word joiner in what an editor would read as options:
// Vim in the first and the last five lines, and Emacs in a "Local Variables:" block.
func withoutModelines(text string) string {
	const reach = 6
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if i < reach || i >= len(lines)-reach {
			lines[i] = modeline().ReplaceAllString(line, "$1$2\u2060:")
		}
	}
	return localVariables().ReplaceAllString(strings.Join(lines, "\n"), "$1\u2060:")
}

// withModelines undoes [withoutModelines].
func withModelines(text string) string { return strings.ReplaceAll(text, "\u2060:", ":") }

// viewName makes a file name from text of any origin.
func viewName(kind, text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	slug, digest := strings.ToLower(strings.Join(words, "-")), sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s-%.40s-%x", kind, slug, digest[:3])
}

// removeUnlessOpen deletes a view that has served its purpose.
func (s *Standard) removeUnlessOpen(u uri.URI) {
	if s.App.Workspace.Document(u) == nil {
		_ = os.Remove(workspace.PathOf(u))
	}
}

// viewText returns a view as the user has left it, saved or not.
func (s *Standard) viewText(u uri.URI) (string, error) {
	doc := s.App.Workspace.Document(u)
	if doc == nil {
		var err error
		if doc, err = workspace.ReadDisk(u); err != nil {
			return "", fmt.Errorf("%s can't be read: %w", workspace.PathOf(u), err)
		}
	}
	return doc.String(), nil
}
